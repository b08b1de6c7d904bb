// What the last run printed, and a >>> prompt in its namespace.
import { html } from "lit";
import { define, Part } from "./part.js";

/** @param {Picture} picture */
function drawn(picture) {
  import("./picture.js").catch(() => {});
  return html`<forward-lab-picture .picture=${picture}></forward-lab-picture>`;
}

/** @param {TranscriptEntry[]} entries */
export const transcript = (entries) =>
  entries.map(({ kind, text, picture }) =>
    picture ? drawn(picture) : html`<pre class=${kind}>${text}</pre>`,
  );

/** @param {string} typed @returns {string} the start of its next line */
function nextLine(typed) {
  const last = typed.slice(typed.lastIndexOf("\n") + 1);
  return `\n${last.match(/^\s*/)?.[0]}${/:\s*$/.test(last) ? "    " : ""}`;
}

class Console extends Part {
  /** @type {import("../state/session.js").Session} */
  session = /** @type {any} */ (null);
  /** @type {string[]} */
  #history = [];
  #back = 0;
  /** A block that is typed line by line goes on until an empty one. A paste runs at once. */
  #inBlock = false;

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
    this.#back = 0;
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
    if (this.querySelector("forward-lab-picture")) await import("./picture.js").catch(() => {});
    requestAnimationFrame(() => field.scrollIntoView({ block: "nearest" }));
  }

  /** @param {HTMLTextAreaElement} field */
  #fit(field) {
    field.rows = field.value.split("\n").length;
    this.#inBlock &&= field.rows > 1;
    if (!field.value) this.#back = 0;
  }

  render() {
    return html`<div class="transcript" role="log" aria-label="Console output">
        ${transcript(this.session.transcript)}
      </div>
      <label class="prompt"
        ><span aria-hidden="true">&gt;&gt;&gt;</span>
        <textarea
          rows="1"
          aria-label="Python prompt"
          placeholder="try np.eye(2) or plot([3, 1, 2])"
          spellcheck="false"
          autocapitalize="off"
          @keydown=${this.#onKey}
          @input=${(/** @type {any} */ { currentTarget }) => this.#fit(currentTarget)}
        ></textarea>
      </label>`;
  }
}

define("forward-lab-console", Console);
