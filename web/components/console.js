// What the last run printed, and a >>> prompt in its namespace.
import { html } from "lit";
import { python } from "../runtime/python.js";
import { latestOnly } from "../state/latest.js";
import { say } from "../words.js";
import { define, Part } from "./part.js";
import { transcript } from "./transcript.js";

/** @param {string} typed @returns {string} the start of its next line */
function nextLine(typed) {
  const last = typed.slice(typed.lastIndexOf("\n") + 1);
  return `\n${last.match(/^\s*/)?.[0]}${/:\s*$/.test(last) ? "    " : ""}`;
}

class Console extends Part {
  /**
   * It may have been set before this class was loaded.
   * @type {import("../state/session.js").Session}
   */
  session = Reflect.get(this, "session");
  /** @type {string[]} */
  #history = [];
  #back = 0;
  /** A block that is typed line by line goes on until an empty one. A paste runs at once. */
  #inBlock = false;
  /** @type {string[]} what the word at the cursor could become */
  #offers = [];
  /** The end of the output was in view before it grew. */
  #follows = false;

  get #field() {
    return /** @type {HTMLTextAreaElement} */ (this.querySelector("textarea"));
  }

  #lookUp = latestOnly(async () => {
    const { value, selectionStart } = this.#field;
    const before = value.slice(0, selectionStart);
    const isWanted = /[\p{L}\p{N}_.]$/u.test(before) && !/^\w/.test(value.slice(selectionStart));
    const asks = isWanted && python.status.state === "ready" && !this.session.running;
    const offers = asks ? await this.session.assist({ op: "prompt", before }).catch(() => []) : [];
    this.#offer(this.#field.value === value ? offers : []);
  });

  /** @param {string[]} offers */
  #offer(offers) {
    this.#offers = offers;
    this.requestUpdate();
  }

  /** @param {string} name */
  #complete(name) {
    const field = this.#field;
    const end = field.selectionStart;
    const start = field.value.slice(0, end).search(/[\p{L}\p{N}_]*$/u);
    field.setRangeText(name, start, end, "end");
    field.focus();
    this.#offer([]);
  }

  #typed() {
    const word = this.#field.value
      .slice(0, this.#field.selectionStart)
      .match(/[\p{L}\p{N}_]*$/u)?.[0];
    this.#offer(word ? this.#offers.filter((name) => name.startsWith(word)) : []);
    this.#fit(this.#field);
    this.#lookUp();
  }

  willUpdate() {
    const pane = this.parentElement;
    this.#follows = !!pane && pane.scrollHeight - pane.scrollTop - pane.clientHeight < 60;
  }

  updated() {
    const pane = this.parentElement;
    if (this.session.live && this.#follows)
      requestAnimationFrame(() => pane?.scrollTo(0, pane.scrollHeight));
  }

  /** @param {AbortSignal} signal */
  connected(signal) {
    this.redrawOn(this.session, "change", signal);
  }

  /** @param {HTMLTextAreaElement} field */
  async #enter(field) {
    const typed = field.value;
    if (!typed.trim()) return;
    if (this.#inBlock && /\n[ \t]+\S.*$/.test(typed)) {
      field.value += nextLine(typed);
      return;
    }
    field.value = "";
    this.#fit(field);
    this.#inBlock = !(await this.session.evaluate(typed));
    if (this.#inBlock) field.value = typed + nextLine(typed) + field.value;
    else this.#history.push(typed.trimEnd());
  }

  /** @param {KeyboardEvent} event */
  async #onKey(event) {
    const field = /** @type {HTMLTextAreaElement} */ (event.currentTarget);
    const direction = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    const recalled = this.#back ? this.#history.at(-this.#back) : "";
    const plain = !(event.shiftKey || event.isComposing);
    const [first] = this.#offers;
    if (event.key === "Tab" && first && !event.shiftKey) {
      event.preventDefault();
      return this.#complete(first);
    }
    if (/^(Escape|Enter|Arrow|Home|End)/.test(event.key)) this.#offer([]);
    if (direction && field.value === recalled) {
      event.preventDefault();
      this.#back = Math.max(0, Math.min(this.#back + direction, this.#history.length));
      field.value = this.#back ? (this.#history.at(-this.#back) ?? "") : "";
    } else if (event.key === "Enter" && plain) {
      event.preventDefault();
      event.stopPropagation(); // with Ctrl it would run the editor, which clears the console
      await this.#enter(field);
    } else return;
    this.#fit(field);
    await this.updateComplete;
    if (this.querySelector("forward-lab-picture"))
      await import("../views/picture.js").catch(() => {});
    requestAnimationFrame(() => field.scrollIntoView({ block: "nearest" }));
  }

  /** @param {HTMLTextAreaElement} field */
  #fit(field) {
    field.rows = field.value.split("\n").length;
    this.#inBlock &&= field.rows > 1;
    if (!field.value) this.#back = 0;
  }

  render() {
    return html`<div
        class="transcript"
        role="log"
        aria-label=${say("Console output")}
        aria-busy=${!!this.session.live}
      >
        ${transcript(this.session.live ?? this.session.transcript)}
      </div>
      <label class="prompt"
        ><span aria-hidden="true">&gt;&gt;&gt;</span>
        <textarea
          rows="1"
          aria-label=${say("Python prompt")}
          placeholder=${say("try {code} or {other}", { code: "np.eye(2)", other: "plot([3, 1, 2])" })}
          spellcheck="false"
          autocapitalize="off"
          @keydown=${this.#onKey}
          @input=${this.#typed}
        ></textarea>
      </label>
      <div class="completions" role="group" aria-label=${say("Completions. Tab takes the first.")}>
        ${this.#offers.map((name) => html`<button tabindex="-1" @click=${() => this.#complete(name)}>${name}</button>`)}
        <span class="hidden" role="status">${this.#offers[0]}</span>
      </div>`;
  }
}

define("forward-lab-console", Console);
