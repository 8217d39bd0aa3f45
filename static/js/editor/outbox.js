// Sends the editor's actions one at a time, and keeps trying while the server is away or the sign-in has lapsed.

import { clearTrouble, csrfToken, showTrouble } from "../requests.js";

const PASSING = [0, 401, 408, 429, 502, 503, 504];
const RETRY_MS = 2000;
const PATIENCE_MS = 30_000;

export class Outbox {
  actions = [];
  sending = null; // The request under way. It is repeated unchanged, which the server takes for the same save.
  stalled = false;
  #done = Promise.resolve();

  // The page makes each request only when its turn comes, so that it builds on the answer before it.
  constructor(url, page) {
    this.url = url;
    this.page = page;
  }

  add(action) {
    const redundant = action.do === "save" && this.actions.length;
    if (!redundant) {
      this.actions.push(action);
      this.#then(() => this.#send(this.page.request(this.actions.shift())));
    }
    return this.#done;
  }

  resend(request) {
    return this.#then(() => this.#send(request));
  }

  get busy() {
    return Boolean(this.sending || this.actions.length);
  }

  async idle() {
    while (this.busy) await this.#done;
  }

  #then(step) {
    this.#done = this.#done.then(step).catch(reportError);
    this.page.changed();
    return this.#done;
  }

  async #send(request) {
    this.sending = request;
    this.page.changed();
    let answer;
    while (PASSING.includes((answer = await this.#post(request.fields)).status)) {
      this.stalled = true;
      showTrouble(answer.status === 401 ? 401 : 0);
      this.page.changed();
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
    if (this.stalled || this.failed) clearTrouble();
    this.sending = null;
    this.stalled = false;
    this.failed = answer.status !== 200;
    if (this.failed) showTrouble(answer.status);
    this.page.answered(request, this.failed ? null : answer.text);
    this.page.changed();
  }

  async #post(fields) {
    try {
      const response = await fetch(this.url, {
        method: "POST",
        headers: { "HX-Request": "true", "X-CSRFToken": csrfToken() },
        body: new URLSearchParams(fields),
        signal: AbortSignal.timeout(PATIENCE_MS),
      });
      return { status: response.status, text: await response.text() };
    } catch {
      return { status: 0 };
    }
  }
}
