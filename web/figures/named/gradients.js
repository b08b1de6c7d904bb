// The network figure, run forwards to the loss and then back.

import { html } from "lit";
import { define } from "../../components/part.js";
import { sayRich } from "../../components/text.js";
import css from "../../styles/gradients.css";
import { addStyles } from "../../styles/sheet.js";
import { sayCount } from "../../words.js";
import { backwardMatrices } from "../learning/backward-matrices.js";
import { BackwardScene } from "../learning/backward-scene.js";
import { describeBackwardStep, describeGradient, describeLoss } from "../learning/chain-rule.js";
import { BACKWARDS, CHIP_WIDTH } from "../learning/chips.js";
import { NetworkFigure } from "../network/network.js";
import { drawn } from "../network/words.js";

/** @typedef {import("../network/scene.js").Pick} Pick */

addStyles(css);

class GradientFigure extends NetworkFigure {
  writing = BACKWARDS;
  /** @type {import("../network/layout.js").Room} */
  room = {
    under: { pill: 18, stack: 46, circle: 36 },
    labels: [
      [CHIP_WIDTH, 30],
      [CHIP_WIDTH, 16],
      [CHIP_WIDTH - 12, 16],
    ],
  };
  /** @type {NetworkFigure["matrices"]} */
  matrices = (scene, picked) => backwardMatrices(scene, picked, (pick) => (this.picked = pick));

  /** @type {NetworkFigure["sceneOf"]} */
  sceneOf(theirs, inputs, example, step) {
    return new BackwardScene(this.model.view, theirs, inputs, example, step);
  }

  /** @param {BackwardScene} scene @param {Pick | null} active */
  sentence(scene, active) {
    if (active) return describeGradient(scene, active);
    const stepped = !scene.finished || (this.step === scene.step && !scene.firstWrong);
    if (stepped) return describeBackwardStep(scene);
    return describeGradient(scene, scene.firstWrong ?? { layer: 0, unit: 0, from: 0 });
  }

  /** @param {BackwardScene} scene */
  below(scene) {
    const hasChips = scene.turned && this.form === "network";
    const sample = html`<span class="sample">0.5</span>`;
    const key = sayCount(
      scene.examples,
      "numbers like {sample} are gradients",
      "numbers like {sample} are gradients; a weight or bias adds up all {count} examples",
    );
    return html`<p class="loss-line">
      <span class="soft">${hasChips ? sayRich(key, { sample }) : null}</span>
      <span>${scene.turned && scene.backward.targets ? drawn(describeLoss(scene)) : null}</span>
    </p>`;
  }
}

define("forward-lab-gradients", GradientFigure);
