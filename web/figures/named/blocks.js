// One layer's arrays as blocks, to show which sizes have to agree.
import { html } from "lit";
import { segments, slider } from "../../components/controls.js";
import { define } from "../../components/part.js";
import { block } from "../../components/shape-picture.js";
import { Figure } from "../figure.js";

const SIZES = ["inputs", "units", "examples"];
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
    const size = (/** @type {string} */ name) => Number(state[name] ?? view[name]);
    return html`<div class="toolbar">
        ${segments(
          "Convention",
          [
            ["columns", "Examples in columns"],
            ["rows", "In rows"],
          ],
          view.convention,
          (convention) => this.model.set({ convention }),
        )}
      </div>
      <div class="blocks tall">
        ${array(rows ? "A_prev" : "W")}${term("@", rows ? "W" : "A_prev")}${term("+", "b")}${term("=", "Z")}
      </div>
      <div class="inputs">
        ${SIZES.map((name) => html`<div><span class="wide">${size(name)} ${name}</span>${slider(name, size(name), { min: 1, max: 10, step: 1 }, (value) => this.model.set({ [name]: value }))}</div>`)}
      </div>
      ${this.caption(`The two inner sizes, both ${view.inputs}, have to agree, and the product uses them up. The outer two give the shape of Z.`)}`;
  }
}

define("forward-lab-blocks", Blocks);
