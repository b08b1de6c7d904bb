// The learner's loop, training on points in a plane.

import { html } from "lit";
import { define } from "../../components/part.js";
import { format, range } from "../../components/text.js";
import { say, sayCount } from "../../words.js";
import { plane } from "../plane.js";
import { history } from "../training/history.js";
import { percent, TrainingFigure } from "../training/training-figure.js";

const SIDE_BY_SIDE = 480;
const ROUNDING = 1e-3; // of the losses, on their way here

class Descent extends TrainingFigure {
  /** The points never change, so they are painted once. */
  #points = null;

  render() {
    const { view } = this.model;
    const { run, side } = this.trainer;
    const { at = [], loss = [], reported = [], training = [] } = run?.curves ?? {};
    const misreported = at.some(
      (step, index) => Math.abs(reported[step] - loss[index]) > ROUNDING * loss[index] + 1e-9,
    );
    const size =
      this.width < SIDE_BY_SIDE ? Math.min(this.width - 32, 280) : Math.round(this.width * 0.4);
    const curves = history({
      width: this.width - 32 - (this.width < SIDE_BY_SIDE ? 0 : size + 16),
      height: this.width < SIDE_BY_SIDE ? 150 : size - 22,
      title: say("Loss by step"),
      until: run?.diverged ? 1 : view.length,
      series: misreported
        ? [
            { name: say("true"), xs: at, ys: loss, kind: "reference" },
            { name: say("yours"), xs: range(reported.length), ys: reported, kind: "yours wrong" },
          ]
        : [
            {
              xs: [...range(reported.length), ...at.slice(-1)],
              ys: [...reported, ...loss.slice(-1)],
              kind: "yours",
            },
          ],
    });
    const progress = sayCount(
      at.at(-1) ?? 0,
      "After {count} step the loss is {loss}, and {share} of the points are classed rightly.",
      "After {count} steps the loss is {loss}, and {share} of the points are classed rightly.",
      { loss: format(loss.at(-1), 3), share: percent(training.at(-1) ?? 0) },
    );
    const invitation =
      side === "yours"
        ? say(
            "Press Train, and your loop bends the boundary round the spirals. Then try a rate of 0.01, and of 30.",
          )
        : say(
            "Press Train, and the reference bends the boundary round the spirals. Then try a rate of 0.01, and of 30.",
          );
    const text = !run
      ? invitation
      : misreported
        ? `${progress} ${say("The losses that your code returns are not the true ones.")}`
        : progress;
    this.#points ??= view.points;
    return html`${this.buttons()}
      <div class="descent">
        <div
          class="plane"
          .style=${`width:${size}px`}
          role="img"
          aria-label=${say("Three spirals of points, on a map of the class that the network gives each place")}
        >
          ${plane({ ...view, points: this.#points })}
        </div>
        ${curves}
      </div>
      ${this.settings()}${this.report(text)}`;
  }
}

define("forward-lab-descent", Descent);
