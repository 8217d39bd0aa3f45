// The case editor. The server renders it and decides everything; this sends it what is typed and clicked.
//
// For a page that embeds it: `await editor.settled()` saves all typing, a form with `data-after-editor` waits
// for that by itself, and "editor:saved" bubbles after each change of the saved draft.

import { listen, take } from "./controls.js";
import { keep, recall, refill } from "./keeping.js";
import { boxesOf, fit, merge } from "./merge.js";
import { Outbox } from "./outbox.js";
import "./selection.js";
import { Trial } from "./trial.js";

const PAUSE_MS = 500;

class CaseEditor extends HTMLElement {
  #pause = null;
  #conflicted = false;
  merges = 0; // How often a save has met with someone else's changes.

  connectedCallback() {
    boxesOf(this).forEach(fit);
    if (!this.dataset.url || this.outbox) return;
    this.outbox = new Outbox(this.dataset.url, this);
    this.trial = new Trial(this, () => this.act({ do: "save", quiet: true }));
    listen(this);
    this.addEventListener("input", ({ target }) => this.#onInput(target));
    this.#recover();
    this.#focus(this.dataset.focus);
  }

  get revision() {
    return JSON.parse(this.dataset.held).revision;
  }

  get unsaved() {
    return "unsaved" in this.dataset || this.#typed().length > 0 || this.#pending().some((request) => !request.quiet);
  }

  act(action) {
    if (action.do === "freeze") this.#takeMentions();
    return this.outbox.add(action);
  }

  // Whether the draft is now saved as it is shown.
  async settled({ mentions = true } = {}) {
    if (mentions) this.#takeMentions();
    if (this.#typed().length) this.act({ do: "save" });
    await this.outbox.idle();
    const saved = !("unsaved" in this.dataset || (this.outbox.failed && this.unsaved));
    if (!saved) this.#focus("editor-conflict");
    return saved;
  }

  request(action) {
    const { do: what, at = "", value = "", answers = [] } = action;
    const held = Object.entries({ ...JSON.parse(this.dataset.held), trial_replies: this.trial.replies, do: what, at, value });
    return { action, shown: this.#shown(), fields: [...held, ...this.#typed(), ...answers] };
  }

  answered({ action, shown }, html) {
    if (!this.isConnected) return;
    if (html !== null) this.#show(html, action, shown);
    if (html === null || "refused" in this.dataset) {
      const box = document.getElementById(action.box);
      if (box) box.value = `${action.value} ${box.value}`.trim();
    } else if (action.do === "say" && !("unsaved" in this.dataset)) {
      this.trial.ask();
    }
  }

  // Says how things stand, and keeps in the browser whatever the server does not have yet.
  changed() {
    if (!this.isConnected) return;
    const stuck = this.outbox.stalled || this.outbox.failed || "unsaved" in this.dataset;
    const state = stuck && this.unsaved ? "unsaved" : this.unsaved ? "saving" : "saved";
    for (const label of this.querySelectorAll("#editor-saving > *")) label.hidden = label.dataset.state !== state;

    const waiting = this.querySelector("#editor-waiting");
    const texts = this.outbox.stalled ? this.#pending().filter((request) => request.box) : [];
    const item = ({ value }) => Object.assign(document.createElement("li"), { textContent: value });
    waiting.querySelector("ul").replaceChildren(...texts.map(item));
    waiting.hidden = !texts.length;
    if (this.inert) return; // What was kept is being recovered.
    keep(this, this.unsaved ? (this.outbox.sending ?? this.request({ do: "save" })) : null, this.outbox.actions);
  }

  #show(html, action, shown) {
    const fresh = new DOMParser().parseFromString(html, "text/html").querySelector("case-editor");
    const asks = fresh.querySelector("#editor-asks");
    asks?.remove();
    const unmerged = fresh.dataset.heldUnmerged;
    if (unmerged) this.merges += 1;
    if (unmerged && this.#isInUse(asks, action, shown)) return this.#goOnUnmerged(unmerged, asks, action, shown);

    const notices = fresh.querySelector("#editor-notices");
    if (!notices) return; // A late answer, for a case that this person can no longer edit.
    const lasting = this.querySelectorAll(action.quiet ? "#editor-notices > *" : "#editor-merged");
    if (!notices.children.length) notices.append(...[...lasting].map((notice) => notice.cloneNode(true)));

    const revision = this.revision;
    merge(this, fresh, shown);
    htmx.process(this);
    this.#ask(asks, action);
    if (document.activeElement.id === "composer") this.querySelector("#editor-end").scrollIntoView({ block: "nearest" });
    this.#focus(this.dataset.focus);

    const conflict = this.querySelector("#editor-conflict");
    if (conflict && (!this.#conflicted || action.do === "freeze")) conflict.scrollIntoView({ block: "nearest" });
    this.#conflicted = Boolean(conflict);
    if (this.revision !== revision) {
      this.dispatchEvent(new CustomEvent("editor:saved", { bubbles: true, detail: { revision: this.revision } }));
    }
    this.dispatchEvent(new Event("editor:shown", { bubbles: true })); // Freezing makes no new revision.
  }

  // Whatever was typed, clicked or opened since the request left was meant for the draft without their changes.
  #isInUse(asks, action, shown) {
    const typed = [...this.querySelectorAll("[data-typed]")].some((box) => box.value !== shown[box.id]);
    const asking = asks || (this.querySelector("#editor-dialog").open && !action.answers);
    return !this.inert && (typed || asking || this.outbox.actions.length > 0);
  }

  // The page stays as it is, and its next save is merged again.
  #goOnUnmerged(held, asks, action, shown) {
    this.dataset.held = held;
    delete this.dataset.unsaved;
    delete this.dataset.refused;
    for (const box of this.querySelectorAll("[data-typed]")) {
      const typed = box.value;
      box.defaultValue = shown[box.id];
      if (box.value !== typed) box.value = typed;
    }
    this.#ask(asks, action);
    if (this.#typed().length) this.act({ do: "save" });
  }

  #ask(asks, action) {
    const dialog = this.querySelector("#editor-dialog");
    if (asks) {
      dialog.replaceChildren(document.importNode(asks.content, true));
      if (!dialog.open) dialog.showModal();
      dialog.querySelector("[aria-invalid=true]")?.focus();
    } else if (action.answers) {
      dialog.close();
    }
  }

  #onInput(box) {
    if (!box.matches("[data-typed], [data-box]")) return;
    fit(box);
    this.changed();
    if (!box.matches("[data-typed]")) return;
    this.querySelector("#editor-undo")?.closest(".notice").remove(); // It would take this typing back too.
    // Someone who never pauses is saved all the same.
    this.#pause ??= setTimeout(() => {
      this.#pause = null;
      if (this.isConnected && this.#typed().length) this.act({ do: "save" });
    }, PAUSE_MS);
  }

  #shown() {
    return Object.fromEntries(boxesOf(this).map((box) => [box.id, box.value]));
  }

  #typed() {
    const changed = [...this.querySelectorAll("[data-typed]")].filter((box) => box.value !== box.defaultValue);
    return changed.map((box) => [box.id, box.value]);
  }

  #pending() {
    return [this.outbox.sending?.action, ...this.outbox.actions].filter(Boolean);
  }

  #takeMentions() {
    for (const box of this.querySelectorAll("[data-box=mention]")) take(this, box);
  }

  #focus(id) {
    if (id) document.getElementById(id)?.focus();
  }

  // What an earlier page could not save is sent now. Like any save, it is merged with what came since.
  async #recover() {
    const kept = recall(this);
    if (!kept) return;
    if (kept.request) {
      this.inert = true;
      await this.outbox.resend({ ...kept.request, fields: [...kept.request.fields, ...kept.texts], shown: this.#shown() });
      this.inert = false;
    }
    refill(this, kept);
    kept.actions.forEach((action) => this.act(action));
    if (this.#typed().length) this.act({ do: "save" });
    this.changed();
  }
}

customElements.define("case-editor", CaseEditor);

addEventListener("beforeunload", (event) => {
  const editor = document.querySelector("case-editor[data-url]");
  if (editor?.unsaved) event.preventDefault();
});

// A link that is followed right after typing waits the moment that saving takes.
document.addEventListener("click", async (event) => {
  const editor = document.querySelector("case-editor[data-url]");
  const link = event.target.closest("a[href]:not([target], [hx-get], [href^='#'])");
  if (!link || !editor?.unsaved || editor.outbox.stalled || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  await editor.settled({ mentions: false });
  location.assign(link.href);
});
