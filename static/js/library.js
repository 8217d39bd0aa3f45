// Selecting cases in the list, and sending the selection with whichever action is chosen.

const byId = (id) => document.getElementById(id);
const boxes = () => [...document.querySelectorAll("input[name=case]")];
const ticked = () => boxes().filter((box) => box.checked);

function showSelection() {
  const count = ticked().length;
  const whole = count === boxes().length;
  const all = byId("tick-all");
  if (all && !whole) all.checked = false;
  Object.assign(byId("tick-page"), { checked: whole, indeterminate: count > 0 && !whole });
  byId("bulk-bar").hidden = !count;
  byId("library-count").hidden = count > 0;
  document.querySelector("[data-selected]").textContent = all?.checked ? all.dataset.count : count;
}

let lastTicked = null;
document.addEventListener("click", ({ target, shiftKey }) => {
  if (target.matches("#tick-page, #tick-all")) {
    for (const box of boxes()) box.checked = target.checked;
  } else if (target.matches("input[name=case]")) {
    const [from, to] = [lastTicked, target].map((box) => boxes().indexOf(box)).sort((a, b) => a - b);
    if (shiftKey && from >= 0) for (const box of boxes().slice(from, to + 1)) box.checked = target.checked;
    lastTicked = target;
  } else {
    return;
  }
  showSelection();
});

document.addEventListener("formdata", ({ target, formData }) => {
  if (!target.matches("[data-bulk]")) return;
  if (byId("tick-all")?.checked) formData.set("all", "1");
  else for (const box of ticked()) formData.append("case", box.value);
}, true);

// Thousands of cases take a few seconds, and a second click must not duplicate them twice.
document.addEventListener("submit", (event) => {
  if (!event.target.matches("[data-bulk]")) return;
  if (document.querySelector("[data-bulk] .htmx-request")) event.preventDefault();
  else event.submitter.classList.add("htmx-request");
});
addEventListener("pageshow", () => document.querySelector("[data-bulk] .htmx-request")?.classList.remove("htmx-request"));

// Filters that are not set stay out of the address.
byId("library-filters")?.addEventListener("htmx:configRequest", ({ detail: { formData } }) => {
  for (const [name, value] of [...formData]) if (!value) formData.delete(name);
});
