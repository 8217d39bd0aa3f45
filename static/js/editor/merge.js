// Brings the editor on the page in line with the server's, without disturbing what is being typed.

import { Idiomorph } from "../../vendor/idiomorph.js";

export const boxesOf = (root) => [...root.querySelectorAll("[data-typed], [data-box]")];

// What the person has opened or closed stays so, and where a script has placed it: the server sends no inline styles.
const isTheirs = (attribute, element) =>
  attribute === "open" || attribute === "style" || (attribute === "aria-expanded" && element.toggled);

// `sent` has what each box held when the request left.
export function merge(editor, fresh, sent) {
  const served = new Map();
  for (const box of boxesOf(fresh)) {
    const shown = document.getElementById(box.id);
    if (shown && ("box" in box.dataset || shown.value !== sent[box.id])) {
      served.set(box.id, box.defaultValue);
      box.defaultValue = shown.value;
    }
  }
  const kept = (node) => node.dataset && "keep" in node.dataset;
  Idiomorph.morph(editor, fresh, {
    callbacks: {
      beforeNodeMorphed: (node) => !kept(node),
      beforeAttributeUpdated: (name, element) => !isTheirs(name, element),
    },
  });
  for (const [id, text] of served) {
    const box = document.getElementById(id);
    const typed = box.value;
    box.defaultValue = text; // So that it counts as unsaved.
    if (box.value !== typed) box.value = typed;
  }
  boxesOf(editor).forEach(fit);
}

export function fit(box) {
  if (CSS.supports("field-sizing", "content")) return;
  box.style.height = "auto";
  box.style.height = `${box.scrollHeight + 2}px`;
}
