// An exercise's own `figure.py` that trains.
import { html } from "lit";
import { define } from "../../components/part.js";
import { rich } from "../../components/text.js";
import { ownControls, ownViews } from "../own-parts.js";
import { TrainingFigure } from "../training/training-figure.js";

class OwnTraining extends TrainingFigure {
  /** @param {import("../training/trainer.js").Run} run */
  facts(run) {
    /** @type {OwnControl[]} */
    const controls = this.model.view.controls;
    const set = controls.filter(({ key }) => key in run.settings);
    const told = set.map(({ key, label }) => `${label}: ${String(run.settings[key]).slice(0, 20)}`);
    return [...super.facts(run), ...told];
  }

  render() {
    const { caption, problem } = this.model.view;
    const { run, outdated } = this.trainer;
    const [done, all] = [run?.position, run?.length].map((count) => count?.toLocaleString("en"));
    const progress = run && !outdated ? `Step ${done} of ${all}.` : null;
    return html`${this.buttons()}${ownViews(this)}${ownControls(this)}${this.settings()}
    ${this.report(null, html`${progress} ${problem} ${rich(caption)}`)}`;
  }
}

define("forward-lab-own-training", OwnTraining);
