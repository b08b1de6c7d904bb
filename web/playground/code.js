// The two files behind every number, in editors, with what is wrong in them.
import { html } from "lit";
import { guard } from "lit/directives/guard.js";
import { segments } from "../components/controls.js";
import { transcript } from "../components/transcript.js";
import "../components/editor.js";
import { define, Part } from "../components/part.js";
import { rich, sayRich } from "../components/text.js";
import { onRunKey, toolbar } from "../components/toolbar.js";
import { say } from "../words.js";
import { FILES } from "./edits.js";

const OPENS_AT = { forward: "def relu", backward: "def relu_slope" };

class CodePane extends Part {
  static properties = { file: { state: true } };

  /** @type {import("./model.js").PlaygroundModel} */
  model = Reflect.get(this, "model");
  /** @type {import("./edits.js").Edits} */
  edits = Reflect.get(this, "edits");
  /** @type {import("../state/progress.js").Progress} */
  progress = Reflect.get(this, "progress");

  constructor() {
    super();
    /** @type {CodeFile} */
    this.file = "forward";
  }

  /** @param {AbortSignal} signal */
  connected(signal) {
    this.redrawOn(this.model, "change", signal);
  }

  /** @param {CodeFault["places"][number]} place */
  async #goTo({ file, line }) {
    this.file = file;
    const editor = /** @type {any} */ (this.querySelector(`[label="${file}.py"]`));
    // An editor is made when it is first shown.
    for (let frames = 0; frames < 120 && (!editor.view || editor.hidden); frames++)
      await new Promise(requestAnimationFrame);
    requestAnimationFrame(() => editor.view?.goToLine(line));
  }

  /** @returns {CodeFault[]} */
  get #faults() {
    const { error, view } = this.model;
    return error ? [error] : (view?.faults ?? []);
  }

  /** @param {CodeFile} file */
  #editor(file) {
    const draft = this.edits.drafts[file];
    const current = this.edits.describes(file);
    const marks = () => {
      const notes = this.#faults.flatMap(({ message, places }) =>
        places
          .filter((place) => place.file === file)
          .map(({ line }) => ({ line, text: message.replaceAll("`", "") })),
      );
      const errorLines = notes.map(({ line }) => line);
      return current ? { notes: this.model.error ? [] : notes, errorLines } : null;
    };
    return html`<forward-lab-editor
      part="editor"
      label="${file}.py"
      opens-at=${OPENS_AT[file]}
      ?hidden=${file !== this.file}
      .code=${draft.code}
      .marks=${guard([JSON.stringify(this.#faults), current], marks)}
      @edit=${(/** @type {CustomEvent} */ { detail }) => (draft.code = detail)}
    ></forward-lab-editor>`;
  }

  /** @param {CodeFault} fault */
  #fault({ message, places, matters = true }) {
    const link = (/** @type {CodeFault["places"][number]} */ place) =>
      html`<button @click=${() => this.#goTo(place)}>
        ${say("{file}, line {line}", { file: `${place.file}.py`, line: place.line })}
      </button>`;
    return html`<p class=${matters ? "wrong" : ""}>
        ${rich(message)} ${matters ? null : say("This network does not use it.")}
      </p>
      <div class="offers">${places.toReversed().slice(0, 4).map(link)}</div>`;
  }

  #outcome() {
    const { view, kept } = this.model;
    const [faults, edited] = [this.#faults, kept?.code.forward || kept?.code.backward];
    const hasRelu = view?.activations.includes("relu");
    const advice = edited
      ? this.edits.unrun ||
        html`<p class="right">${say("Every slope agrees with the numerical one.")}</p>`
      : html`<p class="soft">
          ${say("These two files make every number here, and do the training.")}
          ${hasRelu ? sayRich("Try making `relu` leaky, and press Run.") : sayRich("Choose relu for a layer, then try making `relu` leaky, and press Run.")}
          ${say("Grading is not affected.")}
        </p>`;
    return html`${faults.length ? faults.map((fault) => this.#fault(fault)) : advice === true ? null : advice}
    ${view?.printed ? transcript([{ kind: "out", text: view.printed }]) : null}`;
  }

  render() {
    const { edits, model, file } = this;
    const run = () => edits.run();
    const tabs = segments(
      say("File"),
      FILES.map((each) => [each, `${each}.py`]),
      file,
      (chosen) => (this.file = chosen),
    );
    return html`<div class="workbench" @keydown=${onRunKey(run)}>
      ${tabs}
      ${toolbar({ name: `${file}.py`, draft: edits.drafts[file], progress: this.progress, running: edits.running, run, stop: () => model.stop() })}
      ${FILES.map((each) => this.#editor(each))}
      <div class="report transcript" tabindex="0" role="log" aria-label=${say("Output")}>
        ${this.#outcome()}
      </div>
    </div>`;
  }
}

define("forward-lab-code", CodePane);
