// Picking the first wrong turn, and keeping the claim while someone is at work.

import { shortcut } from "./review-keys.js";

const RENEW_AFTER = 60_000;

const form = document.getElementById("decide");
const radios = [...(form?.querySelectorAll("[name=turn]") ?? [])];
const picked = () => radios.findIndex((radio) => radio.checked);

function show({ scroll }) {
  const number = radios[picked()]?.value;
  for (const turn of document.querySelectorAll(".picking .turn")) {
    const chosen = turn.classList.toggle("focus", turn.dataset.turn === number);
    if (chosen && scroll) turn.scrollIntoView({ block: "nearest" });
  }
}

function pick(index, options) {
  radios[Math.max(0, Math.min(index, radios.length - 1))].checked = true;
  show(options);
}

if (radios.length) {
  show({ scroll: false });
  form.addEventListener("change", ({ target }) => target.name === "turn" && show({ scroll: true }));

  document.addEventListener("keydown", (event) => {
    const step = { j: 1, k: -1 }[shortcut(event)];
    if (!step || document.querySelector("dialog[open]")) return;
    pick(picked() < 0 && step < 0 ? radios.length - 1 : picked() + step, { scroll: true });
  });

  document.querySelector(".picking").addEventListener("click", ({ target }) => {
    const turn = target.closest(".turn");
    if (turn && !target.closest("details, a") && getSelection().isCollapsed) {
      pick(turn.dataset.turn - 1, { scroll: false });
    }
  });

  // A tab that was left open must let its claim expire.
  let renewed = Date.now();
  for (const name of ["keydown", "pointermove", "scroll"]) {
    document.addEventListener(name, () => {
      if (Date.now() - renewed < RENEW_AFTER) return;
      renewed = Date.now();
      document.getElementById("claim").dispatchEvent(new Event("review:active"));
    });
  }
}
