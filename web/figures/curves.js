// Each activation's curve, with the learner's over the reference.
import { html } from "lit";
import { slider } from "../components/controls.js";
import { define } from "../components/part.js";
import { format } from "../components/text.js";
import { Figure } from "./figure.js";
import { dot, plot } from "./plot.js";

/**
 * @typedef {{name: string, input: string, reference: number[], yours?: Cell[], right?: boolean,
 *   problem?: string}} Curve
 */

class Curves extends Figure {
  /**
   * The last point of each list is the one under the slider.
   * @param {Curve} curve
   * @param {number} width
   */
  #curve({ name, input, reference, yours, right, problem }, width) {
    const [xs, z] = [this.model.view.z.slice(0, -1), this.model.view.z.at(-1)];
    const [low, high] = [Math.floor(Math.min(...reference)), Math.ceil(Math.max(...reference))];
    const margin = (high - low) * 0.15;
    const lines = [{ xs, ys: /** @type {Cell[]} */ (reference.slice(0, -1)), kind: "reference" }];
    if (yours) lines.push({ xs, ys: yours.slice(0, -1), kind: right ? "yours" : "yours wrong" });
    return html`<div>
      <p>
        <code>${name}(${input})${input === "z" ? "" : "[0]"}</code> = ${format(reference.at(-1))}
      </p>
      ${plot({
        width,
        height: 116,
        label: `The curve of ${name}`,
        x: { low: xs[0], high: xs.at(-1), ticks: [xs[0], 0, xs.at(-1)] },
        y: { low: low - margin, high: high + margin, ticks: [...new Set([low, 0, high])] },
        lines,
        extra: (place) => dot(place(z, reference.at(-1) ?? 0)),
      })}
      <p class="remark ${yours ? (right ? this.sameness.kind : "wrong") : ""}">
        ${problem ?? (yours && (right ? this.sameness.text : `Your curve differs. Here it gives ${format(yours.at(-1))}.`))}
      </p>
    </div>`;
  }

  render() {
    const { z, curves } = this.model.view;
    const chosen = Number(this.model.state.z ?? z.at(-1));
    return html`<div class="curves">
        ${curves.map((/** @type {Curve} */ curve) => this.#curve(curve, (this.width - 36) / 2))}
      </div>
      <div class="inputs">
        <div>
          <span>z = ${format(chosen)}</span
          >${slider("z", chosen, { min: z[0], max: -z[0], step: 0.1 }, (value) => this.model.set({ z: value }))}
        </div>
      </div>
      ${this.caption(curves.some((/** @type {Curve} */ curve) => curve.yours) ? "Your curves are the thin ones, over the broad grey reference." : "These are the reference curves. Run your code to draw your own over them.")}`;
  }
}

define("forward-lab-curves", Curves);
