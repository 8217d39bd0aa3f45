// Words that are selected in the reply go into the box of the chosen change, or of the first that takes words.

import { selected } from "./editor/selection.js";

function take(event) {
  const words = event.target.closest("[data-selectable] .bubble.assistant") && selected(event).words?.trim();
  const boxes = [...document.querySelectorAll("[data-words]")];
  const radioOf = (box) => box.closest(".option").querySelector("[type=radio]");
  const open = boxes.filter((box) => radioOf(box).checked);
  const box = open.find(({ value }) => !value) ?? open[0] ?? boxes[0];
  if (!words || !box) return;
  box.value = words;
  radioOf(box).checked = true;
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

// The selection is final only after the event.
document.addEventListener("pointerup", (event) => setTimeout(take, 0, event));

// What was shown for the last choice must not be saved for this one.
document.getElementById("correction").addEventListener("input", () => {
  for (const button of document.querySelectorAll("#preview .row > button")) button.disabled = true;
});
