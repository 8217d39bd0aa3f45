// A form is sent once. The second half of a double click would make two of a thing, or find a sign-in link spent.

const RESEND_AFTER = 5000; // The page stays if the answer is a download, or if loading was stopped.
const sentAt = new WeakMap();
addEventListener("submit", (event) => {
  if (event.defaultPrevented || event.target.getAttribute("method") !== "post") return;
  if (Date.now() - sentAt.get(event.target) < RESEND_AFTER) event.preventDefault();
  else sentAt.set(event.target, Date.now());
});
addEventListener("pageshow", () => [...document.forms].forEach((form) => sentAt.delete(form)));

// The page that shows a secret answers a form. Reloading it would send that again, and make another.
const shownOnce = document.querySelector("[data-reloads-as]");
if (shownOnce) history.replaceState(null, "", shownOnce.dataset.reloadsAs);
