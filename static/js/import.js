// The upload page: a fresh preview after each change, and progress while the import is written.
const TYPING_PAUSE = 500;

function setUp(form) {
  const [preview, progress, chosen, removeFiles, tooMuch] = ["preview", "progress", "chosen", "remove-files", "too-much"]
    .map((id) => document.getElementById(id));
  const picker = form.elements.files;
  let timer;

  function refresh(delay = 0) {
    // What is imported must be what the preview showed.
    document.getElementById("confirm")?.toggleAttribute("disabled", true);
    htmx.trigger(form, "htmx:abort");
    clearTimeout(timer);
    timer = setTimeout(() => htmx.trigger(form, "preview"), delay);
  }

  // Copies in memory: a browser refuses to send a file again once it was mended on disk.
  async function hold(files) {
    const size = files.reduce((sum, file) => sum + file.size, 0);
    tooMuch.hidden = size <= picker.dataset.maxBytes && files.length <= picker.dataset.maxFiles;
    const held = new DataTransfer();
    for (const file of tooMuch.hidden ? files : []) {
      held.items.add(new File([await file.arrayBuffer().catch(() => "")], file.name));
    }
    picker.files = held.files;
    chosen.textContent = [...held.files].map((file) => file.name).join(", ");
    chosen.hidden = removeFiles.hidden = !held.files.length;
  }

  // The answer is a job that polls, and in the end gives way to its result.
  async function confirm() {
    busy(true);
    progress.textContent = progress.dataset.sending;
    await htmx.ajax("POST", location.pathname, { source: form, target: progress, values: { confirm: "1" } }).catch(() => {});
    if (progress.textContent === progress.dataset.sending) busy(false);
    progress.querySelector(".job > button")?.focus();
  }

  async function finish() {
    if (progress.hidden || progress.querySelector(".job")) return;
    const [html, failure] = [progress.innerHTML.trim(), progress.querySelector(".job-failed")];
    busy(false);
    progress.replaceChildren();
    preview.querySelector(".job-failed")?.remove();
    if (failure) return preview.prepend(failure);
    if (!html) return refresh(); // It was cancelled.
    preview.innerHTML = html;
    const done = document.getElementById("done");
    if (!done) return;
    done.focus();
    const { waiting } = done.dataset;
    Object.assign(document.getElementById("review-count"), { textContent: waiting, hidden: waiting === "0" });
    // The next file goes to the same suite, even if that was new.
    const { suite } = form.elements;
    if (![...suite.options].some((option) => option.value === done.dataset.suite)) suite.add(new Option(done.dataset.name, done.dataset.suite));
    suite.value = done.dataset.suite;
    for (const name of ["pasted", "name", "outside_id", "date"]) if (form.elements[name]) form.elements[name].value = "";
    await hold([]);
  }

  function busy(on) {
    progress.hidden = !on;
    preview.hidden = form.querySelector(".card").inert = on;
  }

  new MutationObserver(() => progress.textContent === progress.dataset.sending || finish()).observe(progress, { childList: true });
  const isTyped = (field) => field.matches("textarea, [type=text]");
  form.addEventListener("input", ({ target }) => isTyped(target) && refresh(TYPING_PAUSE));
  form.addEventListener("change", async ({ target }) => {
    if (target === picker) await hold([...picker.files]);
    if (!isTyped(target)) refresh();
  });
  form.addEventListener("click", ({ target }) => {
    if (target.id !== "word-for-word") return;
    form.elements.expected_as_mentions.value = "on";
    refresh();
  });
  removeFiles.addEventListener("click", () => hold([]).then(() => refresh()));
  // Enter in a field must not import.
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target.matches("input:not([type=file])")) event.preventDefault();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    confirm();
  });
  // Without this, a preview that could not be fetched would leave no way to go on.
  form.addEventListener("htmx:sendError", () => refresh(10 * TYPING_PAUSE));
}

const form = document.getElementById("upload");
if (form) setUp(form);
