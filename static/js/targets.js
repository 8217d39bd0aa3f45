// The target form: pasted commands, examples that follow a choice, and ways from an answer to the fields.

const form = () => document.getElementById("target-form");
const named = (name) => form().elements.namedItem(name);
const press = (id) => document.getElementById(id).click();

let lastTry = "send-message";

function show(field) {
  for (const fold of form().querySelectorAll("details")) if (fold.contains(field)) fold.open = true;
  field.focus();
}

function fill(values) {
  for (const [name, value] of Object.entries(values)) {
    const field = named(name);
    if (field.type === "checkbox") field.checked = value;
    else field.value = value;
    const badge = (field.closest ? field : field[0]).closest(".fold")?.querySelector("summary .badge");
    if (badge && value) badge.hidden = false;
  }
}

// Some fields hold several paths, one on each line with its name.
const linesOf = (field) => named(field).value.split("\n").filter((line) => line.trim());
const pathIn = (line) => line.slice(line.indexOf("=") + 1).trim();

function isTaken({ field, path, name }) {
  return name ? linesOf(field).some((line) => pathIn(line) === path) : named(field).value.trim() === path;
}

function markOffers() {
  for (const offer of form().querySelectorAll("[data-use]")) {
    offer.setAttribute("aria-pressed", isTaken(offer.dataset));
  }
}

function take(offer) {
  const { use, field, path, name, also } = offer;
  const essential = use === "reply" || use === "session";
  const undo = isTaken(offer) && !essential;
  if (name) {
    const others = linesOf(field).filter((line) => pathIn(line) !== path);
    fill({ [field]: (undo ? others : [...others, `${name} = ${path}`]).join("\n") });
  } else {
    fill({ [field]: undo ? "" : path, ...JSON.parse(also) });
  }
  markOffers();
  if (use === "reply" || (essential && document.querySelector("#findings[data-stuck]"))) tryAgain();
}

function tryAgain() {
  document.getElementById(lastTry).focus();
  press(lastTry);
}

document.addEventListener("change", ({ target }) => {
  for (const field of form().querySelectorAll("[data-follows]")) {
    const examples = JSON.parse(field.dataset.follows)[target.name];
    // What someone wrote themselves stays.
    if (examples && Object.values(examples).includes(field.value)) field.value = examples[target.value];
  }
  markOffers();
});

document.addEventListener("click", (event) => {
  const clicked = event.target.closest("a, button");
  if (!clicked) return;
  const { show: name, use, sets } = clicked.dataset;
  if (clicked.matches("#send-message, #test-connection")) lastTry = clicked.id;
  if (clicked.matches(".job button")) document.getElementById(lastTry).focus(); // Cancel is about to go.
  if (name) {
    event.preventDefault();
    show(form().querySelector(`[name="${name}"]`));
  } else if (use) {
    take(clicked.dataset);
  } else if (sets) {
    fill(JSON.parse(sets));
    tryAgain();
  }
});

document.addEventListener("input", ({ target, inputType }) => {
  if (target.id === "curl" && inputType === "insertFromPaste") press("read-curl");
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches(".trying input")) return;
  event.preventDefault(); // It would save the target.
  press("send-message");
});

// A secret's field is kept across swaps with what was typed, and so misses that a paste has filled it.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.target !== form()) return;
  for (const field of form().querySelectorAll("[hx-preserve]")) if (!field.value) field.removeAttribute("id");
});

// One try at a time: a second click would send the messages twice.
document.addEventListener("htmx:beforeRequest", (event) => {
  if (event.detail.target.matches("#connection:has(.job)")) event.preventDefault();
});

document.addEventListener("htmx:afterSettle", ({ target }) => {
  if (target.matches("#connection, #findings")) {
    fill(JSON.parse(document.getElementById("findings")?.dataset.found ?? "{}"));
    markOffers();
  } else if (target === form()) {
    const mistake = target.querySelector(".field:has(.errorlist) :is(input, textarea)");
    if (mistake) show(mistake);
    else document.getElementById("understood")?.focus();
  }
});
