// The controls and the views of an exercise's own figure. Python has declared them all.

import { html } from "lit";
import { live } from "lit/directives/live.js";
import { repeat } from "lit/directives/repeat.js";
import { fieldOf, segments, select, slider } from "../components/controls.js";
import { numberField } from "../components/number-field.js";
import { format } from "../components/text.js";
import { say } from "../words.js";
import "../views/picture.js";
import { fileControl } from "./opened-files.js";

const MAX_SEGMENTS = 28; // letters in all of a choice's options, or it becomes a list

/** @typedef {import("./figure.js").Figure} Figure */

/** @param {Figure} figure @param {OwnControl} control */
function field({ model }, control) {
  const { key, label, options = [], min = 0, max = 0, step = 1 } = control;
  // What has been set shows at once, though Python has yet to check it.
  const value =
    model.waiting || model.failure ? (model.state[key] ?? control.value) : control.value;
  const change = (/** @type {unknown} */ to) => model.set({ [key]: to });
  if (control.kind === "slider") {
    const text = control.reading ?? format(value);
    return html`<div class="slid">
      <span class="reading-of" aria-hidden="true">${label}: <b>${text}</b></span>
      ${slider(label, Number(value), { min, max, step, text }, change)}
    </div>`;
  }
  if (control.kind === "choice") {
    const isShort = options.map(([, text]) => text).join("").length <= MAX_SEGMENTS;
    const choose = isShort && options.length < 5 ? segments : select;
    return html`<div>
      <span aria-hidden="true">${label}</span>${choose(label, options, value, change)}
    </div>`;
  }
  if (control.kind === "text")
    return html`<label class="typed ${(control.longest ?? 0) > 100 ? "long" : ""}"
      >${label}<input
        type="text"
        dir="auto"
        maxlength=${control.longest ?? 0}
        spellcheck="false"
        .value=${live(String(model.state[key] ?? value))}
        @input=${(/** @type {Event} */ event) => change(fieldOf(event).value)}
    /></label>`;
  if (control.kind === "number")
    return html`<div>
      <span aria-hidden="true">${label}</span>${numberField(label, control.value, change)}
    </div>`;
  if (control.kind === "file") return fileControl(model, control);
  const work = model.state[key];
  const pressed = work?.going
    ? { ...work, going: false }
    : { going: true, presses: (work?.presses ?? 0) + 1 };
  return html`<button class="primary play" @click=${() => change(pressed)}>
    ${work?.going ? say("Stop") : label}
  </button>`;
}

/** @param {Figure} figure */
export function ownControls(figure) {
  /** @type {OwnControl[]} */
  const controls = figure.model.view.controls;
  if (!controls.length) return null;
  return html`<div class="inputs own">
    ${repeat(
      controls,
      ({ key }) => key,
      (each) => field(figure, each),
    )}
  </div>`;
}

/** @param {Picture} view @returns {boolean} */
const showsAFault = ({ right, views = [] }) => right === false || views.some(showsAFault);

/** @param {Figure} figure */
export function ownViews({ model, sameness }) {
  /** @type {Picture[]} */
  const views = model.view.views;
  const said = views.some(showsAFault) ? { kind: "", text: "" } : sameness;
  return html`<div class="views">
    ${views.map((view) => html`<forward-lab-picture .picture=${view} .sameness=${said}></forward-lab-picture>`)}
  </div>`;
}
