// Turns clicks and keys in the editor into its actions.

const atOf = (element) => element.closest("[data-at]")?.dataset.at ?? "";
const focus = (id) => document.getElementById(id)?.focus();

// Empties a box whose text becomes something on Enter.
export function take(editor, box, action = box.dataset.box) {
  const value = box.value.trim();
  box.value = "";
  if (value) editor.act({ do: action, at: atOf(box), value, box: box.id });
}

export function listen(editor) {
  editor.addEventListener("click", (event) => onClick(editor, event));
  editor.addEventListener("keydown", (event) => onKey(editor, event));
  editor.addEventListener("toggle", ({ target }) => reveal(target), true);
  editor.addEventListener("submit", (event) => onAnswers(editor, event));
}

function reveal(menu) {
  if (menu.open) menu.querySelector(":scope > .menu-items")?.scrollIntoView({ block: "nearest" });
}

function onClick(editor, { target, detail }) {
  if (detail > 1) return; // The second half of a double click would hit whatever has moved under the pointer.
  const toggle = target.closest("[data-toggle]");
  if (toggle) Object.assign(toggle, { toggled: true, ariaExpanded: String(toggle.ariaExpanded !== "true") });
  const asker = target.closest("[data-suggest]");
  if (asker) editor.settled().then(() => editor.trial.suggest(asker));

  const button = target.closest("button[data-do]");
  if (!button) return;
  const { do: action, value = "", from } = button.dataset;
  if (from) {
    take(editor, document.getElementById(from), action);
    return focus(from);
  }
  const at = atOf(button);
  button.closest(".menu")?.querySelector("summary").focus(); // The item is about to be hidden.
  editor.act({ do: action, at, value });
  if (button.matches(".offer, .selection-bar *")) {
    // The offer goes away. Someone who chats by mouse types on; by keyboard, they stay with the turn.
    const chatting = detail > 0 && editor.matches(`:not(.embedded):has(#editor-turns > #${at}:last-child)`);
    document.getElementById(chatting ? "composer" : `${at}-mention`)?.focus({ preventScroll: true });
    if (button.closest("[data-keep].suggested")) button.remove();
  }
}

function onKey(editor, event) {
  const { target, key } = event;
  if (event.isComposing || target.closest("aside [data-keep]")) return; // Comments have keys of their own.
  if (event.altKey && ["ArrowUp", "ArrowDown"].includes(key) && target.closest(".turn")) {
    event.preventDefault();
    editor.act({ do: "move", at: target.closest(".turn").id, value: key === "ArrowUp" ? "up" : "down" });
  }
  if (key !== "Enter" || event.shiftKey) return;
  const { box, then, oneLine } = target.dataset;
  if (event.ctrlKey || event.metaKey) {
    finish(editor, target);
  } else if (box) {
    take(editor, target, box === "say" && event.altKey ? "add" : box);
  } else if (then) {
    focus(then);
  } else if (oneLine === undefined) {
    return;
  }
  event.preventDefault();
  event.stopPropagation();
}

function finish(editor, target) {
  if (target.closest("dialog")) return target.closest("form")?.requestSubmit();
  const waiting = document.querySelectorAll("form[data-after-editor]:not([hx-get], [hx-post])");
  const outer = [...waiting].find((form) => !editor.contains(form));
  if (outer) outer.requestSubmit(outer.querySelector("button:not([type=button])"));
  else editor.querySelector("[data-do=freeze]")?.click();
}

function onAnswers(editor, event) {
  const form = event.target;
  if (!form.dataset.do) return;
  event.preventDefault();
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  const { do: action, at, value } = form.dataset;
  editor.act({ do: action, at, value, answers: [["answered", "yes"], ...new FormData(form)] }).then(() => (form.ariaBusy = null));
}

// A form that acts on the saved draft is held back until everything that was typed is saved.
let released = null;
document.addEventListener(
  "submit",
  async (event) => {
    const { target: form, submitter } = event;
    const editor = document.querySelector("case-editor[data-url]");
    if (!editor || !form.matches("[data-after-editor]") || form === released) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    const merges = editor.merges;
    if (!(await editor.settled({ mentions: !form.matches("[data-chat]") }))) return;
    // Changes that only this save has brought in were not there when the button was pressed.
    if (form.elements.revision) form.elements.revision.value = editor.merges === merges ? editor.revision : 0;
    // A form cannot be submitted again from within its own submit event.
    setTimeout(() => {
      released = form;
      form.requestSubmit(submitter?.form === form ? submitter : null);
      released = null;
    });
  },
  true,
);
