// The editor's side of the trial bar, which the runs' side renders: replies come in, requests for them go out.

export class Trial {
  replies = "";
  #wanted = false;

  constructor(editor, onNews) {
    this.editor = editor;
    editor.addEventListener("htmx:afterSettle", () => {
      const replies = editor.querySelector("[data-replies]")?.dataset.replies ?? "";
      if (replies !== this.replies) {
        this.replies = replies;
        onNews();
      }
      this.#askIfIdle();
    });
    editor.addEventListener("htmx:afterRequest", () => this.#askIfIdle()); // The form is busy until then.
  }

  // A message that is sent while the assistant still answers the last one waits for that answer.
  ask() {
    this.#wanted = true;
    this.#askIfIdle();
  }

  suggest(button) {
    const turn = button.closest("[data-at]");
    const reply = turn.querySelector(`#${turn.id}-reply [data-selectable]`)?.textContent ?? "";
    const values = { place: button.dataset.place, reply };
    htmx.ajax("POST", button.dataset.suggest, { source: button, target: `#${turn.id}-suggested`, values });
  }

  #askIfIdle() {
    const form = this.editor.querySelector("[data-chat]:not(.htmx-request)");
    if (this.#wanted && form && this.replies && !JSON.parse(this.replies).waiting) {
      this.#wanted = false;
      form.requestSubmit();
    }
  }
}
