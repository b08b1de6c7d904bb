// An exercise's own `figure.py` that trains.
import { html } from "lit";
import { define } from "../../components/part.js";
import { rich } from "../../components/text.js";
import { ownControls, ownViews } from "../own-parts.js";
import { TrainingFigure } from "../training/training-figure.js";

class OwnTraining extends TrainingFigure {
  render() {
    const { caption, problem, shaping } = this.model.view;
    const set = (/** @type {Record<string, any>} */ settings) =>
      shaping.includes(Object.keys(settings)[0])
        ? this.restartWith(settings)
        : this.model.set(settings);
    const { run } = this.trainer;
    const progress =
      run && `Step ${run.position?.toLocaleString("en")} of ${run.length.toLocaleString("en")}.`;
    return html`${this.buttons()}${ownViews(this)}${ownControls(this, set)}${this.settings()}
    ${this.report(html`${progress} ${problem} ${rich(caption)}`)}`;
  }
}

define("forward-lab-own-training", OwnTraining);
