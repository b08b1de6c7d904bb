// The output as a surface over both inputs, with a switch for the activation.

import { html, svg } from "lit";
import { segments } from "../../components/controls.js";
import { define } from "../../components/part.js";
import { range } from "../../components/text.js";
import { say } from "../../words.js";
import { Figure } from "../figure.js";
import { largest } from "../heat-map.js";

const HEIGHT = 300;

class Surface extends Figure {
  render() {
    const flat = this.model.state.flat === true;
    /** @type {number[][]} */
    const heights = this.model.view[flat ? "flat" : "bent"];
    const reach = Math.max(largest(this.model.view.flat), largest(this.model.view.bent));
    const [last, span] = [heights.length - 1, Math.min(this.width, 460) * 0.46];
    const place = (/** @type {number} */ i, /** @type {number} */ j, z = heights[i][j]) => [
      this.width / 2 + ((1.3 * i - 0.7 * (last - j)) / last - 0.3) * span,
      HEIGHT * 0.55 + (0.25 * i - 0.75 * j + 0.25 * last) * (96 / last) - (z / reach) * 88,
    ];
    // Far tiles first, so that near ones cover them.
    const tiles = range(last)
      .reverse()
      .flatMap((j) =>
        range(last).map(
          (i) =>
            svg`<path class=${heights[i][j] < 0 ? "negative" : "positive"} d="M${place(i, j)}L${place(i + 1, j)}L${place(i + 1, j + 1)}L${place(i, j + 1)}z" />`,
        ),
      );
    // Both surfaces came with the page, so the switch does not wait for Python.
    const choose = (/** @type {boolean} */ value) => {
      this.model.state = { flat: value };
      this.model.changed();
    };
    return html`<div class="toolbar">
        ${segments(
          say("Activation"),
          [
            [false, say("ReLU on")],
            [true, say("ReLU off")],
          ],
          flat,
          choose,
        )}
      </div>
      <svg
        class="surface"
        width=${this.width}
        height=${HEIGHT}
        role="img"
        aria-label=${flat ? say("A flat plane") : say("A surface of flat pieces joined at creases")}
      >
        <path
          class="rule"
          d="M${place(0, 0, 0)}L${place(last, 0, 0)}L${place(last, last, 0)}L${place(0, last, 0)}z"
        />
        ${tiles}
      </svg>
      <p class="remark padded">
        ${say("x₁ runs to the right, x₂ away from you, and height is the output.")}
      </p>
      <p class="caption" aria-live="polite">
        ${flat ? say("Without ReLU the output is one flat plane: a single layer could do the same.") : say("Each hidden unit adds a crease, along the line where it switches off.")}
      </p>`;
  }
}

define("forward-lab-surface", Surface);
