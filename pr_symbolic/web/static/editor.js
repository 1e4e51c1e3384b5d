// Working on one side, and its verdicts on the other.

import { ask, say } from "./server.js";

// An edit waits this long for the check before it. Stopping a check costs a new worker, so a quick one may finish.
const PATIENCE = 500;
// A line that is half typed is unreadable or wrong, and is left in peace for this long.
const PAUSE = 450;

export class Editor {
  #running = null;
  #edits = 0;
  #patience = 0;
  #pause = 0;

  /** `request` gives the name and the fields of the request for the text as it stands. */
  constructor(view, request) {
    this.request = request;
    this.text = view.querySelector(".editor textarea");
    this.gutter = view.querySelector(".gutter");
    this.outputs = view.querySelector(".outputs");
    this.lines = view.querySelector(".lines");
    view.addEventListener("input", () => this.refresh(true));
    this.lines.addEventListener("click", (event) => this.#goTo(event.target.closest(".pr-number")?.parentElement));
  }

  reset() {
    this.lines.replaceChildren();
    say(this.outputs.querySelector(".status"), {});
    this.refresh();
  }

  refresh(typing = false) {
    this.typing = typing;
    this.#edits += 1;
    clearTimeout(this.#pause);
    this.#number();
    this.outputs.setAttribute("aria-busy", "true");
    if (this.#running) this.#patience ||= setTimeout(() => this.#running?.abort(), PATIENCE);
    else this.#check(false);
  }

  async #check(explain) {
    const edits = this.#edits;
    const [name, fields] = this.request();
    this.#running = new AbortController();
    const reply = await ask(name, { ...fields, explain }, this.#running.signal);
    clearTimeout(this.#patience);
    this.#running = null;
    this.#patience = 0;
    if (edits !== this.#edits) return this.#check(false);
    const fresh = Object.assign(document.createElement("div"), { innerHTML: reply.html ?? "" });
    const halfTyped = this.typing && fresh.querySelector(`.pr-unreadable[data-line="${this.#caretLine()}"]`);
    if (halfTyped) this.#pause = setTimeout(() => this.#show(reply, fresh), PAUSE);
    else this.#show(reply, fresh);
  }

  #show(reply, fresh) {
    const old = new Map([...this.lines.querySelectorAll("li[data-line]")].map((line) => [line.dataset.line, line]));
    for (const line of fresh.querySelectorAll("li[data-line]")) {
      // A line that has not changed keeps its explanation, and a mended line that was asked for stays open.
      const before = old.get(line.dataset.line);
      if (before && gist(before, !reply.more) === gist(line, !reply.more)) line.replaceWith(before);
    }
    this.lines.replaceChildren(...fresh.childNodes);
    const givens = this.outputs.querySelector(".givens");
    if (givens) givens.innerHTML = reply.givens ?? "";
    say(this.outputs.querySelector(".status"), reply);
    this.#number();
    this.outputs.setAttribute("aria-busy", "false");
    if (reply.more) this.#pause = setTimeout(() => this.#check(true), this.typing ? PAUSE / 3 : 0);
  }

  /** The gutter holds an unseen copy of each line, so that its numbers follow the text where it wraps. */
  #number() {
    const rows = this.text.value.split("\n").map((text, k) => {
      const row = Object.assign(document.createElement("div"), { textContent: text || " " });
      const verdict = this.lines.querySelector(`li[data-line="${k + 1}"]`)?.className ?? "";
      row.dataset.mark = { "pr-wrong": "✗", "pr-unreadable": "!" }[verdict] ?? "";
      return row;
    });
    this.gutter.replaceChildren(...rows);
  }

  #caretLine() {
    return this.text.value.slice(0, this.text.selectionStart).split("\n").length;
  }

  #goTo(line) {
    if (!line) return;
    const end = this.text.value.split("\n").slice(0, Number(line.dataset.line)).join("\n").length;
    this.text.focus();
    this.text.setSelectionRange(end, end);
  }
}

function gist(line, withRemarks) {
  const remarks = withRemarks ? line.querySelector(".pr-remarks").textContent : "";
  return line.className + line.querySelector(".pr-formula").innerHTML + remarks;
}
