// The size of the weights' gradient down ten layers, for sigmoid beside ReLU.
import { html } from "lit";
import { slider } from "../../components/controls.js";
import { define } from "../../components/part.js";
import { format, range } from "../../components/text.js";
import { Figure } from "../figure.js";
import { activationName } from "../network/scene.js";
import { plot, powerOfTen } from "../plot.js";

/** @typedef {{name: string, reference: number[], yours?: Cell[], firstWrong?: number | null}} Series */

class Depth extends Figure {
  /** @param {Series} series @param {number} width */
  #series({ name, reference, yours, firstWrong }, width) {
    const xs = range(reference.length).map((layer) => layer + 1);
    const line = (/** @type {Cell[]} */ sizes, /** @type {string} */ kind) => ({
      xs,
      ys: sizes.map((size) => Math.log10(Number(size))),
      kind,
    });
    const [first, last] = [reference[0], reference[reference.length - 1]].map((size) =>
      size.toExponential(1),
    );
    return html`<div>
      <p><strong>${activationName(name)}</strong></p>
      ${plot({
        width,
        height: 220,
        left: 40,
        label: `With ${name}, the gradient's size is ${last} in layer 10 and ${first} in layer 1`,
        x: { low: 1, high: 10, ticks: width > 220 ? xs : [1, 4, 7, 10] },
        y: { low: -10, high: 6, ticks: [-9, -6, -3, 0, 3, 6], label: powerOfTen },
        lines: [
          line(reference, yours ? "reference" : "yours"),
          ...(yours ? [line(yours, firstWrong ? "yours wrong" : "yours")] : []),
        ],
      })}
      <p class="remark ${yours ? (firstWrong ? "wrong" : this.sameness.kind) : ""}">
        ${yours && (firstWrong ? `Yours first differs at dW${firstWrong}.` : this.sameness.text)}
      </p>
    </div>`;
  }

  render() {
    /** @type {Series[]} */
    const series = this.model.view.series;
    const scale = Number(this.model.state.scale) || 1;
    const kept = series.map(({ name, reference }) => {
      const share = reference[0] / reference[reference.length - 1];
      return `${share < 0.1 ? `1/${Number((1 / share).toPrecision(2)).toLocaleString("en")}` : `${format(share, 2)} times`} with ${activationName(name)}`;
    });
    return html`<p class="remark axis">
        The mean size of dW in each layer. The gradient travels from right to left.
      </p>
      <div class="curves">${series.map((each) => this.#series(each, (this.width - 36) / 2))}</div>
      <div class="inputs">
        <div>
          <span class="reading-of">Weights × ${format(scale)}</span
          >${slider("Scale of the weights", scale, { min: 0.25, max: 4, step: 0.25 }, (value) => this.model.set({ scale: value }))}
        </div>
      </div>
      ${this.caption(`Layer 1's gradient, beside layer 10's: ${kept.join(", and ")}. The sigmoid's slope is never above 0.25, and each layer multiplies by it.`)}`;
  }
}

define("forward-lab-depth", Depth);
