// What every htmx request shares: the CSRF token, a word when it fails, and focus that survives the swap.

// Read from the cookie each time, since signing in again in another tab changes it.
export const csrfToken = () => document.cookie.match(/(?:^|; )convlab_csrf=([^;]+)/)?.[1] ?? "";

export function showTrouble(status) {
  const kind = { 0: "offline", 401: "signed-out", 403: "forbidden" }[status] ?? "failed";
  for (const toast of document.querySelectorAll("[data-trouble]")) toast.hidden = toast.dataset.trouble !== kind;
}

export function clearTrouble() {
  for (const toast of document.querySelectorAll("[data-trouble]")) toast.hidden = true;
}

document.addEventListener("htmx:configRequest", ({ detail }) => {
  detail.headers["X-CSRFToken"] = csrfToken();
  if (detail.formData.has("csrfmiddlewaretoken")) detail.formData.set("csrfmiddlewaretoken", csrfToken());
});
document.addEventListener("submit", ({ target }) => {
  const field = target.elements.csrfmiddlewaretoken;
  if (field && csrfToken()) field.value = csrfToken();
});

let failed = null;
document.addEventListener("htmx:afterRequest", ({ detail }) => {
  // Another element's polling must not wipe the message away.
  if (detail.successful && (detail.elt === failed || detail.requestConfig.verb !== "get")) clearTrouble();
});
for (const name of ["htmx:responseError", "htmx:sendError", "htmx:timeout"]) {
  document.addEventListener(name, ({ detail }) => {
    failed = detail.elt;
    showTrouble(detail.xhr.status);
  });
}

// htmx restores focus to an element with an id; any other is found again by its place among its kind.
const FOCUSABLE = "a[href], button, input, select, textarea, summary";
let focusWas = null;
document.addEventListener("htmx:beforeSwap", ({ detail: { target } }) => {
  const index = [...target.querySelectorAll(FOCUSABLE)].indexOf(document.activeElement);
  if (index >= 0) focusWas = { index, id: target.id, parent: target.parentElement };
});
document.addEventListener("htmx:afterSettle", () => {
  if (focusWas && document.activeElement === document.body) {
    const candidates = (document.getElementById(focusWas.id) ?? focusWas.parent).querySelectorAll(FOCUSABLE);
    candidates[Math.min(focusWas.index, candidates.length - 1)]?.focus({ preventScroll: true });
  }
  focusWas = null;
});
