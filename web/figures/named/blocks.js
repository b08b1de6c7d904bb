// One layer's arrays as blocks, to show which sizes have to agree.

import { html } from "lit";
import { segments, slider } from "../../components/controls.js";
import { define } from "../../components/part.js";
import { block } from "../../components/shape-picture.js";
import { say, sayCount } from "../../words.js";
import { Figure } from "../figure.js";

/** @type {Record<string, (size: number) => string[]>} a slider's name, and its reading */
const SIZES = {
  inputs: (size) => [say("inputs"), sayCount(size, "{count} input", "{count} inputs")],
  units: (size) => [say("units"), sayCount(size, "{count} unit", "{count} units")],
  examples: (size) => [say("examples"), sayCount(size, "{count} example", "{count} examples")],
};
/**
 * What each array's axes count, in rows.
 * @type {Record<string, string[]>}
 */
const AXES = {
  A_prev: ["examples", "inputs"],
  W: ["inputs", "units"],
  b: ["", "units"],
  Z: ["examples", "units"],
};

class Blocks extends Figure {
  render() {
    const { view, state } = this.model;
    const rows = view.convention === "rows";
    const array = (/** @type {string} */ name) =>
      block(name, view.shapes[name], (axis) =>
        AXES[name][rows ? axis : 1 - axis] === "inputs" ? "shared" : "",
      );
    const term = (/** @type {string} */ sign, /** @type {string} */ name) =>
      html`<span class="term"><code class="operator">${sign}</code>${array(name)}</span>`;
    const field = (/** @type {string} */ name) => {
      const size = Number(state[name] ?? view[name]);
      const [label, reading] = SIZES[name](size);
      return html`<div>
        <span class="wide">${reading}</span
        >${slider(label, size, { min: 1, max: 10, step: 1 }, (value) => this.model.set({ [name]: value }))}
      </div>`;
    };
    return html`<div class="toolbar">
        ${segments(
          say("Convention"),
          [
            ["columns", say("Examples in columns")],
            ["rows", say("In rows")],
          ],
          view.convention,
          (convention) => this.model.set({ convention }),
        )}
      </div>
      <div class="blocks tall">
        ${array(rows ? "A_prev" : "W")}${term("@", rows ? "W" : "A_prev")}${term("+", "b")}${term("=", "Z")}
      </div>
      <div class="inputs">${Object.keys(SIZES).map(field)}</div>
      ${this.caption(say("The two inner sizes, both {size}, have to agree, and the product uses them up. The outer two give the shape of Z.", { size: view.inputs }))}`;
  }
}

define("forward-lab-blocks", Blocks);
