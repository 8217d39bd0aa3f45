// What ties the editor, the proof and the freeze bar together.

const forgetRefusal = () => document.getElementById("problems")?.remove();

// The first replay starts by itself, once the checks reject the recorded reply. A probe's do from the start.
let replayed = false;

function replayOnce() {
  const form = document.querySelector("#proof[data-state=rejected] #replay[data-first]");
  if (!form || replayed) return;
  replayed = true;
  htmx.ajax("POST", form.getAttribute("hx-post"), { source: form });
}

addEventListener("load", replayOnce);
document.addEventListener("htmx:afterSettle", ({ target }) => {
  if (!target.matches("#proof[data-state=rejected]")) return;
  forgetRefusal();
  replayOnce();
});

document.addEventListener("editor:saved", forgetRefusal);

const finish = document.getElementById("finish");
// A refusal is the answer to a POST. Reloading it, as shortening the draft does, must not freeze the case.
history.replaceState(null, "", finish.dataset.page);
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || event.target.closest("case-editor")) return;
  event.preventDefault();
  finish.requestSubmit();
});

const reading = document.querySelector(".recorded .reading");
const wrong = reading.querySelector(".turn.focus");
if (wrong) reading.scrollTop = wrong.offsetTop - 8;
