// What the server does not have yet is kept in the browser, so that even a closed tab loses nothing.

import { boxesOf } from "./merge.js";

// Each page has a key of its own, or a second tab on the same case would wipe what the first has kept.
const PAGE = Math.random().toString(36).slice(2);
const prefixOf = (editor) => `convlab:${editor.dataset.owner}:${editor.dataset.url}`;
const keyOf = (editor) => prefixOf(editor) + PAGE;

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

// Takes over what one earlier page has kept, unsaved changes first. The rest waits for the next visit.
export function recall(editor) {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(prefixOf(editor)));
    const key = keys.find((name) => JSON.parse(localStorage[name]).request) ?? keys[0];
    if (!key) return null;
    const kept = localStorage[key];
    localStorage.removeItem(key);
    localStorage.setItem(keyOf(editor), kept);
    return JSON.parse(kept);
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
