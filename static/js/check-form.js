// A check's form shows only the help and the fields of the kind that is chosen.

document.addEventListener("change", ({ target }) => {
  const form = target.closest("[data-check-form]");
  if (!form || !target.name.endsWith("kind")) return;
  for (const part of form.querySelectorAll("[data-kinds]")) {
    part.hidden = !part.dataset.kinds.split(" ").includes(target.value);
  }
});

// Another possibility gets its fields when it is first ticked.
document.addEventListener("change", ({ target }) => {
  const fields = target.closest(".alternative")?.querySelector("template");
  fields?.replaceWith(fields.content);
});
