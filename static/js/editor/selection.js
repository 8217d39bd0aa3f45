// Selecting words in a reply or an example brings up a bar that makes a check of them.

const GAP = 8;

const WORD = /[\p{L}\p{M}\p{N}]+(?:(?:(?<=\p{N})[-‑.,]|[-‑](?=\p{N}))[\p{L}\p{M}\p{N}]+)*/gu;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;

// Checks match whole words, so a double click on the 110 of "S-110" means all of it.
function wholeWords(text, start, end) {
  if (start === end) return "";
  for (const { 0: word, index } of text.matchAll(WORD)) {
    if (index >= end || index + word.length <= start || UNSPACED.test(word)) continue;
    [start, end] = [Math.min(start, index), Math.max(end, index + word.length)];
  }
  return text.slice(start, end);
}

export function selected(event) {
  const box = document.activeElement;
  if (box?.matches("textarea[data-selectable]")) {
    const { left, top } = box.getBoundingClientRect();
    const spot = event.clientX ? { x: event.clientX, y: event.clientY - 12 } : { x: left + 160, y: top };
    return { within: box, words: wholeWords(box.value, box.selectionStart, box.selectionEnd), ...spot };
  }
  const selection = getSelection();
  const within = selection.anchorNode?.parentElement?.closest("[data-selectable]");
  if (!within) return {};
  // A triple click reaches into whatever follows the reply.
  const range = selection.getRangeAt(0).cloneRange();
  if (!within.contains(range.startContainer)) range.setStart(within, 0);
  if (!within.contains(range.endContainer)) range.setEnd(within, within.childNodes.length);
  const { left, width, top } = range.getBoundingClientRect();
  const { length } = range.toString();
  range.setStart(within, 0);
  const end = range.toString().length;
  return { within, words: wholeWords(within.textContent, end - length, end), x: left + width / 2, y: top };
}

function show(event) {
  const bar = document.getElementById("editor-selection");
  if (!bar || (bar.contains(event.target) && event.key !== "Escape")) return;
  const { within, words, x, y } = selected(event);
  bar.hidden = !words?.trim() || event.key === "Escape";
  if (bar.hidden) return;
  bar.dataset.at = within.closest("[data-at]").dataset.at;
  for (const button of bar.children) button.dataset.value = words.trim();
  const left = Math.min(x - bar.offsetWidth / 2, innerWidth - bar.offsetWidth - GAP);
  bar.style.left = `${Math.max(GAP, left)}px`;
  bar.style.top = `${Math.max(GAP, y - bar.offsetHeight - GAP)}px`;
}

const hide = () => document.getElementById("editor-selection")?.toggleAttribute("hidden", true);

// The selection is final only after the event.
for (const name of ["pointerup", "keyup"]) document.addEventListener(name, (event) => setTimeout(show, 0, event));
document.addEventListener("scroll", hide, true);
document.addEventListener("click", ({ target }) => {
  if (!target.closest("#editor-selection button")) return;
  getSelection().removeAllRanges();
  hide();
});
document.addEventListener("keydown", (event) => {
  const bar = document.getElementById("editor-selection");
  if (event.key === "Tab" && !event.shiftKey && bar && !bar.hidden && !bar.contains(event.target)) {
    event.preventDefault();
    bar.firstElementChild.focus();
  }
});
