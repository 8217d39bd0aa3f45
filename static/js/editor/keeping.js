// What the server does not have yet is kept in the browser, so that even a closed tab loses nothing.

import { boxesOf } from "./merge.js";

const keyOf = (editor) => `convlab:${editor.dataset.owner}:${editor.dataset.url}`;

// A turn's id lasts only as long as its page, unless a kept request brings it back.
const nameOf = (box) => (box.dataset.box ? box.ariaLabel : box.id);

export function keep(editor, request, actions) {
  const texts = boxesOf(editor).filter((box) => box.value !== box.defaultValue).map((box) => [nameOf(box), box.value]);
  try {
    if (request || texts.length) localStorage.setItem(keyOf(editor), JSON.stringify({ request, actions, texts }));
    else localStorage.removeItem(keyOf(editor));
  } catch {
    // Storage is full or forbidden. The page still has the text, and warns before it is left.
  }
}

export function recall(editor) {
  try {
    return JSON.parse(localStorage.getItem(keyOf(editor)));
  } catch {
    return null;
  }
}

export function refill(editor, kept) {
  const texts = new Map(kept.texts);
  for (const box of boxesOf(editor)) {
    if (texts.has(nameOf(box))) box.value = texts.get(nameOf(box));
  }
}
