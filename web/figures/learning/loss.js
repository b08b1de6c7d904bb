// The cross-entropy as one logit slides, the learner's over the reference.
import { html } from "lit";
import { segments, slider } from "../../components/controls.js";
import { define } from "../../components/part.js";
import { format } from "../../components/text.js";
import { Figure } from "../figure.js";
import { dot, nearest, plot } from "../plot.js";

class Loss extends Figure {
  render() {
    const { logits, rival, label, chances, reference, yours, right } = this.model.view;
    const at = nearest(logits, this.model.state.logit ?? 1);
    const [low, high, logit] = [logits[0], logits.at(-1), logits[at]];
    const lines = [{ xs: logits, ys: reference, kind: yours ? "reference" : "yours" }];
    if (yours) lines.push({ xs: logits, ys: yours, kind: right ? "yours" : "yours wrong" });
    // A lost minus sign should look like the mirror image that it is.
    const negative = yours?.some((/** @type {Cell} */ loss) => Number(loss) < -1);
    const theirs = right
      ? ` ${this.sameness.text}`
      : html` Your curve differs. Here it gives
          <span class="wrong">${format(yours?.[at], 6)}</span>.`;
    return html`<div class="toolbar">
        ${segments(
          "The right class",
          [
            [0, "Label 0"],
            [1, "Label 1"],
          ],
          label,
          (value) => this.model.set({ label: value }),
        )}
        <span class="accuracy sum">logits [${format(logit)}, ${rival}]</span>
      </div>
      <p class="remark axis">The loss, as the logit of class 0 changes</p>
      ${plot({
        width: this.width,
        height: 230,
        right: 16,
        label: `The cross-entropy, which ${label ? "rises" : "falls"} as the logit of class 0 grows`,
        x: { low, high, ticks: [-4, -2, 0, 2, 4, 6, 8] },
        y: negative
          ? { low: -7.5, high: 7.5, ticks: [-6, -3, 0, 3, 6] }
          : { low: -1, high: 7.5, ticks: [0, 2, 4, 6] },
        lines,
        extra: (place) => dot(place(logit, reference[at])),
      })}
      <div class="inputs">
        <div>
          <span aria-hidden="true">Logit of class 0</span
          >${slider("Logit of class 0", logit, { min: low, max: high, step: 0.2 }, (value) => this.model.set({ logit: value }))}
        </div>
      </div>
      ${this.caption(
        html`Softmax gives class ${label} a chance of ${format(chances[at], 5)}, so the loss is
          <span class="sum">−log ${format(chances[at], 5)} = ${format(reference[at], 6)}</span
          >.${yours ? theirs : ""}`,
      )}`;
  }
}

define("forward-lab-loss", Loss);
