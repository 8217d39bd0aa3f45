// The upload page: a fresh preview after each change, and progress while the import is written.
import { clearTrouble, csrfToken, showTrouble } from "./requests.js";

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

  function show({ text, done, total }) {
    const [label, bar] = progress.querySelectorAll("strong, progress");
    label.textContent = text ?? label.dataset.first;
    if (total) Object.assign(bar, { max: total, value: done });
    else bar.removeAttribute("value");
  }

  async function send(signal) {
    const body = new FormData(form);
    body.set("confirm", "1");
    body.set("csrfmiddlewaretoken", csrfToken());
    const response = await fetch(location.pathname, { method: "POST", body, signal, headers: { "HX-Request": "true" } });
    if (!response.ok) return showTrouble(response.status);
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
      const lines = (rest + part.value).split("\n");
      rest = lines.pop();
      for (const state of lines.map((line) => JSON.parse(line))) {
        if (state.html) return state.html;
        show(state);
      }
    }
    return showTrouble(500);
  }

  async function confirm() {
    const request = new AbortController();
    const cancel = progress.querySelector("button");
    cancel.onclick = () => request.abort();
    clearTrouble();
    show({});
    const sending = send(request.signal);
    busy(true);
    cancel.focus();
    const html = await sending.catch(() => request.signal.aborted || showTrouble(0));
    busy(false);
    if (request.signal.aborted) return refresh();
    if (!html) return;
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

  const isTyped = (field) => field.matches("textarea, [type=text]");
  form.addEventListener("input", ({ target }) => isTyped(target) && refresh(TYPING_PAUSE));
  form.addEventListener("change", async ({ target }) => {
    if (target === picker) await hold([...picker.files]);
    if (!isTyped(target)) refresh();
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
