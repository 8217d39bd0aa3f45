// The first replay starts by itself, once an edit has made the checks reject the recorded reply.

let replayed = false;

document.addEventListener("htmx:afterSettle", ({ target }) => {
  const form = target.matches("#proof[data-state=rejected]") && target.querySelector("#replay[data-first]");
  if (!form || replayed) return;
  replayed = true;
  htmx.ajax("POST", form.getAttribute("hx-post"), { source: form });
});

document.addEventListener("editor:saved", () => document.getElementById("problems")?.remove());

const reading = document.querySelector(".recorded .reading");
const wrong = reading.querySelector(".turn.focus");
if (wrong) reading.scrollTop = wrong.offsetTop + wrong.offsetHeight - reading.clientHeight + 40;
