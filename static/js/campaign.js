// Says how many conversations the form would start, before anything is spent.

const form = document.getElementById("campaign");
const boxes = (name) => [...form.querySelectorAll(`input[name="${name}"]`)];
const ticked = (name) => boxes(name).filter((box) => box.checked).length;

function showSize() {
  const factors = ["scenarios", "personas", "assistants", "simulators"].map(ticked);
  const size = factors.reduce((product, factor) => product * factor, form.elements.count.valueAsNumber || 0);
  form.elements.size.value = size.toLocaleString(document.documentElement.lang);
}

if (form) {
  showSize();
  form.addEventListener("input", showSize);
  form.addEventListener("click", ({ target }) => {
    const name = target.dataset.toggleAll;
    if (!name) return;
    const all = ticked(name) < boxes(name).length;
    for (const box of boxes(name)) box.checked = all;
    form.dispatchEvent(new Event("input"));
  });
}
