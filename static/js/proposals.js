// The page of proposals: editing in place, and taking over a model's wording.

import "./review-keys.js";

const form = document.getElementById("proposal");

form?.addEventListener("click", (event) => {
  if (event.target.closest("#proposal-edit")) {
    const last = [...form.querySelectorAll("textarea")].at(-1);
    last.focus();
    last.setSelectionRange(last.value.length, last.value.length);
  }
  const offer = event.target.closest("[data-turn-box]");
  if (offer) {
    const box = document.getElementById(offer.dataset.turnBox);
    box.value = offer.dataset.words;
    box.focus();
    offer.parentElement.remove();
  }
});

form?.addEventListener("keydown", (event) => {
  const accept = form.querySelector("[value=accept]");
  if (accept && event.key === "Enter" && !event.shiftKey && !event.isComposing && event.target.matches("textarea")) {
    event.preventDefault();
    if (!event.repeat) form.requestSubmit(accept);
  }
});
