// The code editor. Until CodeMirror has arrived, a plain text area does the job.
import { html } from "lit";
import { live } from "lit/directives/live.js";
import { python } from "../runtime/python.js";
import { placeToWrite } from "../state/place-to-write.js";
import { say, speaking, spoken } from "../words.js";
import { fieldOf } from "./controls.js";
import { define, Part } from "./part.js";
import { whenNear } from "./when-near.js";

export class Editor extends Part {
  static properties = {
    code: {},
    label: {},
    marks: {},
    view: { state: true },
    note: { state: true },
  };
  /** The editor opens where this is to be filled in, or at the text of `opens-at`. */
  starter = "";
  /** @type {(request: object) => Promise<any>} how the editor's help reaches Python */
  ask = (request) => python.call(request, { seconds: 5 });

  constructor() {
    super();
    this.code = "";
    this.label = "";
    /**
     * `null` leaves the marks as they are.
     * @type {import("./codemirror.js").Marks | null}
     */
    this.marks = null;
    /** @type {ReturnType<typeof import("./codemirror.js").createEditor> | null} */
    this.view = null;
    /** @type {unknown} a signature or a syntax error, for the line underneath */
    this.note = null;
  }

  /** @param {AbortSignal} signal */
  async connected(signal) {
    const catalogue = spoken(); // by the time it is near, another element may have drawn
    this.style.setProperty("--tab-key", JSON.stringify(say("Tab")));
    await whenNear(this, signal);
    const module = await import("./codemirror.js").catch(() => null);
    await this.updateComplete;
    if (!module || signal.aborted) return;
    const typing = this.querySelector("textarea:focus");
    const view = speaking(catalogue, () =>
      module.createEditor(
        /** @type {HTMLElement} */ (this.querySelector("div")),
        this.code,
        this.label,
        (code) => this.#edited(code),
      ),
    );
    const named = this.getAttribute("opens-at");
    const at = Math.max(this.code.indexOf(named ?? ""), 0);
    const { top, anchor, cursor } = named
      ? { top: at, anchor: at, cursor: at }
      : placeToWrite(this.code, this.starter);
    if (typing instanceof HTMLTextAreaElement) {
      view.select(typing.selectionStart, typing.selectionEnd);
      view.focus();
    } else {
      view.select(anchor, cursor);
      view.reveal(cursor, top);
    }
    // Reading a lesson costs nothing: the help comes when the learner turns to the code.
    const assist = async () => {
      const help = await import("./assistance.js").catch(() => null);
      const show = (/** @type {unknown} */ note) => (this.note = note);
      if (help && !signal.aborted) view.extend(help.assistance((each) => this.ask(each), show));
    };
    if (typing) assist();
    else this.addEventListener("focusin", assist, { once: true, signal });
    this.view = view;
    signal.addEventListener("abort", () => {
      view.destroy();
      this.view = null;
    });
  }

  focus() {
    if (this.view) return this.view.focus();
    const { anchor, cursor } = placeToWrite(this.code, this.starter);
    this.querySelector("textarea")?.setSelectionRange(anchor, cursor);
    this.querySelector("textarea")?.focus();
  }

  /** @param {string} code */
  #edited(code) {
    this.code = code;
    this.emit("edit", code);
  }

  /** @param {Map<string, unknown>} changed */
  updated(changed) {
    this.view?.setCode(this.code);
    if (this.marks && (changed.has("marks") || changed.has("view"))) this.view?.mark(this.marks);
  }

  render() {
    const standIn = html`<textarea
      aria-label=${this.label}
      spellcheck="false"
      autocapitalize="off"
      wrap="off"
      .value=${live(this.code)}
      @input=${(/** @type {Event} */ event) => this.#edited(fieldOf(event).value)}
    ></textarea>`;
    return html`${this.view ? null : standIn}
      <div></div>
      <p class="editor-note">
        ${this.note ?? html`<span class="way-out">${say("Press Esc, then Tab, to leave the editor")}</span>`}
      </p>`;
  }
}

define("forward-lab-editor", Editor);
