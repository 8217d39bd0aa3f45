// What a reader had hold of survives an htmx swap: the focus, and on a page that polls, folds and scroll positions.

const FOCUSABLE = "a[href], button, input, select, textarea, summary";
const before = new WeakMap(); // By request, since several can be on their way.

const all = (root, selector) => [...root.querySelectorAll(selector)];

document.addEventListener("htmx:beforeSwap", ({ detail: { target, xhr, requestConfig } }) => {
  const focused = document.activeElement;
  const polled = requestConfig.elt === target && target.matches("[hx-trigger*='every']");
  before.set(xhr, {
    id: target.id,
    parent: target.parentElement,
    focused,
    index: all(target, FOCUSABLE).indexOf(focused),
    folds: polled ? all(target, "details").map((element) => element.open) : [],
    scrolls: polled ? all(target, ".scroll").map((element) => [element.scrollLeft, element.scrollTop]) : [],
  });
});

// htmx itself restores focus to an element with an id. Rows come and go, so a link is known by where it leads.
function refocus(root, { focused, index }) {
  const candidates = all(root, FOCUSABLE);
  const inPlace = candidates[Math.min(index, candidates.length - 1)];
  const isSame = (element) => focused.href && element?.href === focused.href && element.className === focused.className;
  ([inPlace, ...candidates].find(isSame) ?? inPlace)?.focus({ preventScroll: true });
}

function restore({ detail: { xhr } }) {
  const was = before.get(xhr);
  const root = was && (document.getElementById(was.id) ?? was.parent);
  if (!root) return;
  const [folds, scrolls] = [all(root, "details"), all(root, ".scroll")];
  if (folds.length === was.folds.length) folds.forEach((it, at) => (it.open = was.folds[at]));
  if (scrolls.length === was.scrolls.length) scrolls.forEach((it, at) => it.scrollTo(...was.scrolls[at]));
  if (was.index >= 0 && document.activeElement === document.body) refocus(root, was);
}

document.addEventListener("htmx:afterSettle", restore); // What is hidden until then cannot take the focus.

// The queue moves on while a page lies in the history or in another tab, so its counts are asked for again.
const countAgain = () => document.body.dispatchEvent(new Event("counts:stale"));
addEventListener("pageshow", ({ persisted }) => {
  if (persisted || performance.getEntriesByType("navigation")[0]?.type === "back_forward") countAgain();
});
document.addEventListener("visibilitychange", () => document.hidden || countAgain());
