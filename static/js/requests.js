// What every request shares: the CSRF token, and a word when it fails.

// Read from the cookie each time, since signing in again in another tab changes it.
export const csrfToken = () => document.cookie.match(/(?:^|; )convlab_csrf=([^;]+)/)?.[1] ?? "";

export function showTrouble(status) {
  const kind = { 0: "offline", 401: "signed-out", 403: "forbidden", 507: "disk-full" }[status] ?? "failed";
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
document.addEventListener("htmx:afterRequest", ({ detail: { successful, requestConfig } }) => {
  // Another element's polling must not wipe the message away.
  if (successful && (requestConfig.elt === failed || requestConfig.verb !== "get")) clearTrouble();
});
for (const name of ["htmx:responseError", "htmx:sendError", "htmx:timeout"]) {
  document.addEventListener(name, ({ detail }) => {
    failed = detail.requestConfig.elt;
    showTrouble(detail.xhr.status);
  });
}
