// A check's form shows only the help and the fields of the kind that is chosen.

document.addEventListener("change", ({ target }) => {
  const form = target.closest("[data-check-form]");
  if (!form || !target.name.endsWith("kind")) return;
  for (const part of form.querySelectorAll("[data-kinds]")) {
    part.hidden = !part.dataset.kinds.split(" ").includes(target.value);
  }
});
