// A form is sent once. The second half of a double click would make two of a thing, or find a sign-in link spent.

const RESEND_AFTER = 5000; // The page stays if the answer is a download, or if loading was stopped.
const sentAt = new WeakMap();
addEventListener("submit", (event) => {
  if (event.defaultPrevented || event.target.getAttribute("method") !== "post") return;
  if (Date.now() - sentAt.get(event.target) < RESEND_AFTER) event.preventDefault();
  else sentAt.set(event.target, Date.now());
});
addEventListener("pageshow", () => [...document.forms].forEach((form) => sentAt.delete(form)));

// Back may fetch a start form anew. It keeps the key that it had, so that sending it again joins the first run.
const requestKey = document.querySelector("input[name=request_key]");
if (requestKey) {
  const cameBack = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  if (cameBack && history.state?.requestKey) requestKey.value = history.state.requestKey;
  history.replaceState({ ...history.state, requestKey: requestKey.value }, "");
}

// The page that shows a secret answers a form. Reloading it would send that again, and make another.
const shownOnce = document.querySelector("[data-reloads-as]");
if (shownOnce) history.replaceState(null, "", shownOnce.dataset.reloadsAs);
