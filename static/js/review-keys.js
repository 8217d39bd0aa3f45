// Single-key shortcuts: a key presses or focuses the element whose data-key it is.

const STORED = "convlab-single-keys";
const TYPING = "textarea, select, input:not([type=radio], [type=checkbox])";

const enabled = () => localStorage.getItem(STORED) !== "off";

// The key of an event, unless it is meant for something else. Holding a key down must not decide twice.
export function shortcut(event) {
  const taken = event.ctrlKey || event.metaKey || event.altKey || event.repeat || event.target.matches(TYPING);
  return enabled() && !taken ? event.key.toLowerCase() : null;
}

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && event.target.matches(TYPING)) event.target.blur();
  const key = shortcut(event);
  const dialog = document.querySelector("dialog[open]");
  const element = [...document.querySelectorAll("[data-key]")].find(
    (element) => element.dataset.key === key && element.closest("dialog") === dialog,
  );
  if (!element) return;
  event.preventDefault();
  element.focus({ preventScroll: true });
  element.click();
});

const toggle = document.getElementById("single-keys");
if (toggle) {
  toggle.checked = enabled();
  toggle.addEventListener("change", () => localStorage.setItem(STORED, toggle.checked ? "on" : "off"));
}
for (const element of document.querySelectorAll("[data-key]")) element.ariaKeyShortcuts = element.dataset.key;
