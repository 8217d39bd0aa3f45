// Selecting words in the transcript brings up a button that masks them.

const GAP = 8;
const button = document.getElementById("mask-selection");
const field = document.getElementById("mask-words");

function follow() {
  if (document.querySelector("dialog[open]")) return;
  const selection = getSelection();
  const words = selection.anchorNode?.parentElement?.closest(".reading, .why") ? `${selection}`.trim() : "";
  field.value = words.replace(/\s+/g, " ");
  button.hidden = !words;
  if (!words) return;
  // Below the words, since a phone puts its own menu above them.
  const { left, bottom } = selection.getRangeAt(0).getBoundingClientRect();
  button.style.left = `${Math.max(GAP, Math.min(left, innerWidth - button.offsetWidth - GAP))}px`;
  button.style.top = `${bottom + GAP}px`;
}

document.addEventListener("selectionchange", follow);
document.addEventListener("scroll", follow, true);
// Pressing a button would drop the selection before its click.
for (const opener of document.querySelectorAll("[data-open=mask]")) {
  opener.addEventListener("mousedown", (event) => event.preventDefault());
}
