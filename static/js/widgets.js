// Small behaviours that a template asks for with a data attribute.

const openMenus = () => document.querySelectorAll("details.menu[open]");

async function copy(button) {
  const field = document.getElementById(button.dataset.copy);
  field.select();
  // Browsers keep the clipboard from a page that comes over plain HTTP, as on a team's own network.
  if (navigator.clipboard) await navigator.clipboard.writeText(field.value);
  else if (!document.execCommand("copy")) return;
  for (const label of button.children) label.hidden = !label.matches("[data-copied]");
}

document.addEventListener("click", ({ target }) => {
  for (const menu of openMenus()) {
    if (!menu.contains(target) || target.closest(".menu-items :is(a, button)")) menu.open = false;
  }
  const opener = target.closest("[data-open]");
  if (opener) document.getElementById(opener.dataset.open).showModal();
  target.closest("[data-close]")?.closest("dialog").close();
  target.closest("[data-dismiss]")?.closest(".notice").toggleAttribute("hidden", true);
  if (target.closest("[data-print]")) print();

  const copier = target.closest("[data-copy]");
  if (copier) copy(copier);
});

// Where a menu's button ends up depends on how its row wraps, so no stylesheet can keep the menu on screen.
function keepOnScreen({ target }) {
  const items = target.matches("details.menu[open]") && target.querySelector(".menu-items");
  if (!items) return;
  items.style.translate = "";
  const { left, right } = items.getBoundingClientRect();
  const [margin, width] = [8, document.body.clientWidth];
  const shift = Math.max(margin - left, Math.min(0, width - margin - right));
  if (shift) items.style.translate = `${shift}px`;
}
document.addEventListener("toggle", keepOnScreen, { capture: true });

document.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  for (const menu of openMenus()) {
    menu.open = false;
    menu.querySelector("summary").focus();
  }
});

document.addEventListener("change", ({ target }) => {
  if (target.closest("[data-submit-on-change]")) target.form.requestSubmit();
});
