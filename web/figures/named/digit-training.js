// The learner's epoch, training on real digits. Its network then reads one that they draw.

import { html } from "lit";
import { select } from "../../components/controls.js";
import { define } from "../../components/part.js";
import { format } from "../../components/text.js";
import { openInPlayground } from "../../playground/handover.js";
import { fromBase64 } from "../../state/base64.js";
import { say, sayCount } from "../../words.js";
import { pad, reading } from "../digit-pad.js";
import { pixels } from "../pixels.js";
import { history } from "../training/history.js";
import { percent, TrainingFigure } from "../training/training-figure.js";

const [ALL, FEW, TEST_DIGITS] = [20_000, 100, 1000];
const OVERFIT = 0.1; // the gap between the two accuracies

/** The network in the playground's JSON. @param {string} parameters @param {number[]} sizes */
function networkOf(parameters, sizes) {
  const numbers = new Float64Array(fromBase64(parameters).buffer);
  let taken = 0;
  const take = (/** @type {number} */ count) => {
    taken += count;
    return [...numbers.subarray(taken - count, taken)];
  };
  const layers = ["relu", "softmax"].map((activation, layer) => ({
    weights: Array.from({ length: sizes[layer] }, () => take(sizes[layer + 1])),
    bias: take(sizes[layer + 1]),
    activation,
  }));
  return { convention: "rows", layers };
}

const digitsText = (/** @type {number} */ count) =>
  sayCount(count, "{count} digit", "{count} digits");

class DigitTraining extends TrainingFigure {
  #text() {
    const { run, side } = this.trainer;
    if (!run)
      return side === "yours"
        ? say(
            "These weights are random, so they guess. Press Train, and your code teaches them to read.",
          )
        : say(
            "These weights are random, so they guess. Press Train, and the reference teaches them to read.",
          );
    const [at, training, test] = ["at", "training", "test"].map(
      (name) => run.curves[name].at(-1) ?? 0,
    );
    const epochs = at / run.settings.digits;
    const blanks = { count: format(epochs, 3), share: percent(test) };
    const result =
      side === "yours"
        ? sayCount(
            epochs,
            "After {count} epoch of your code, it reads {share} of the 1,000 test digits.",
            "After {count} epochs of your code, it reads {share} of the 1,000 test digits.",
            blanks,
          )
        : sayCount(
            epochs,
            "After {count} epoch of the reference, it reads {share} of the 1,000 test digits.",
            "After {count} epochs of the reference, it reads {share} of the 1,000 test digits.",
            blanks,
          );
    if (run.settings.digits === FEW && training - test > OVERFIT)
      return `${result} ${say("It gets {share} of the {digits} that it trains on: it has learnt those by heart. That is overfitting.", { share: percent(training), digits: FEW })}`;
    return `${result} ${run.over ? say("Draw one for it.") : say("The rate halves after each third of the run, so that the weights settle.")}`;
  }

  /** @param {import("../training/trainer.js").Run} run */
  facts({ curves, settings: { digits, seed } }) {
    const [at, test] = [curves.at, curves.test].map((curve) => curve?.at(-1) ?? 0);
    return [
      say("Reads {share}", { share: percent(test) }),
      digitsText(Number(digits)),
      say("Epoch {epoch}", { epoch: format(at / digits, 3) }),
      say("Seed {seed}", { seed }),
    ];
  }

  #open() {
    const { run } = this.trainer;
    if (!run || run.diverged) return;
    this.trainer.pause();
    const digits = this.model.compute({ handOver: true }).then(
      (view) => new Blob([fromBase64(view.testDigits)]),
      () => null,
    );
    if (openInPlayground(networkOf(run.parameters, this.model.view.sizes), digits)) return;
    this.trainer.problem = () =>
      say("The browser blocked the playground's tab. Allow pop-ups for this page.");
    this.model.changed();
  }

  render() {
    const { model } = this;
    const { run } = this.trainer;
    const { at = [], training = [], test = [] } = run?.curves ?? {};
    const { digits } = run?.settings ?? model.view;
    const xs = at.map((position) => position / digits);
    const choices = html`<div>
      ${select(
        say("Training digits"),
        [ALL, FEW].map((count) => [count, digitsText(count)]),
        this.setting("digits"),
        (value) => this.restartWith({ digits: value }),
      )}
      ${select(
        say("Batch size"),
        [8, 32, 128].map((size) => [size, say("Batches of {size}", { size })]),
        this.setting("batch"),
        (batch) => model.set({ batch }),
      )}
    </div>`;
    const another = () =>
      model.set({ strokes: [], picked: ((Number(model.state.picked) || 0) + 1) % TEST_DIGITS });
    return html`${this.buttons()}
      <div class="padded">
        ${history({
          width: this.width - 32,
          height: 170,
          title: say("Accuracy by epoch"),
          until: (run ?? model.view).length / digits,
          between: [0, 1],
          text: percent,
          series: [
            { name: say("training"), xs, ys: training, kind: "yours" },
            { name: say("test"), xs, ys: test, kind: "test" },
          ],
        })}
      </div>
      ${this.settings(choices)}${this.report(this.#text())}
      <div class="drawing">
        ${pad(model, html`<button @click=${another}>${say("A test digit")}</button>`)}${reading(model.view.current, !this.trainer.playing)}
      </div>
      <div class="learnt">
        <div>
          <div
            class="small-maps"
            role="img"
            aria-label=${say("The weights of eight hidden units, as pictures")}
          >
            ${model.view.units.map((/** @type {string} */ unit) => pixels(unit, "centred"))}
          </div>
          <p class="remark">${say("The weights of 8 of the 64 hidden units")}</p>
        </div>
        <button aria-disabled=${!run || run.diverged} @click=${this.#open}>
          ${say("Open in the playground")}
        </button>
      </div>`;
  }
}

define("forward-lab-digit-training", DigitTraining);
