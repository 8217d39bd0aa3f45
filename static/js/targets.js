// The target form: examples that follow a choice, and ways from the test's findings to the fields.

const form = () => document.getElementById("target-form");

function show(field) {
  field.closest("details")?.toggleAttribute("open", true);
  field.focus();
}

document.addEventListener("change", ({ target }) => {
  for (const field of form().querySelectorAll("[data-follows]")) {
    const examples = JSON.parse(field.dataset.follows)[target.name];
    // What someone wrote themselves stays.
    if (examples && Object.values(examples).includes(field.value)) field.value = examples[target.value];
  }
});

document.addEventListener("click", (event) => {
  const { show: name, replyPath } = event.target.dataset;
  if (name) {
    event.preventDefault();
    show(form().querySelector(`[name="${name}"]`));
  } else if (replyPath) {
    form().elements.reply_path.value = replyPath;
    const test = document.getElementById("test-connection");
    test.focus();
    test.click();
  }
});

document.addEventListener("htmx:afterSettle", ({ target }) => {
  const mistake = target === form() && target.querySelector(".field:has(.errorlist) :is(input, textarea)");
  if (mistake) show(mistake);
});
