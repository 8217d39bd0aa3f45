// Loaded before the page is drawn, so that a chosen theme does not flash.
(() => {
  const root = document.documentElement;
  root.dataset.theme = localStorage.getItem("theme") ?? "system";

  const showChoice = () => {
    for (const button of document.querySelectorAll("[data-set-theme]")) {
      button.setAttribute("aria-pressed", button.dataset.setTheme === root.dataset.theme);
    }
  };
  document.addEventListener("DOMContentLoaded", showChoice);
  document.addEventListener("click", (event) => {
    const theme = event.target.closest("[data-set-theme]")?.dataset.setTheme;
    if (!theme) return;
    localStorage.setItem("theme", theme);
    root.dataset.theme = theme;
    showChoice();
    document.dispatchEvent(new Event("themechange"));
  });
})();
