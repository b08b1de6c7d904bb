// An exercise's own `figure.py` that trains.

import { html } from "lit";
import { saveFile } from "../../components/files.js";
import { define } from "../../components/part.js";
import { rich } from "../../components/text.js";
import { fromBase64 } from "../../state/base64.js";
import { grouped, say } from "../../words.js";
import { nameIn } from "../opened-files.js";
import { ownControls, ownViews } from "../own-parts.js";
import { TrainingFigure } from "../training/training-figure.js";

class OwnTraining extends TrainingFigure {
  /** @param {import("../training/trainer.js").Run} run */
  facts(run) {
    /** @type {OwnControl[]} */
    const controls = this.model.view.controls;
    const told = controls.flatMap(({ key, kind, label, options }) => {
      const value = run.settings[key];
      if (value == null || kind === "file") return [];
      const text = options?.find(([each]) => each === value)?.[1] ?? String(value).slice(0, 20);
      return say("{name}: {value}", { name: label, value: text });
    });
    const files = Object.values(run.settings).filter(Array.isArray).flat();
    told.push(...files.map(String).map(nameIn));
    return [...super.facts(run), ...told];
  }

  async #download() {
    const { model, trainer } = this;
    if (!trainer.run) return;
    try {
      const { file, problem } = await model.compute({
        ...model.state,
        run: trainer.run,
        download: true,
      });
      if (!file) throw new Error(problem);
      saveFile("model.npz", new Blob([fromBase64(file)]));
    } catch (error) {
      model.failure = /** @type {Error} */ (error).message;
      model.changed();
    }
  }

  render() {
    const { caption, problem } = this.model.view;
    const { run, outdated } = this.trainer;
    const [step, steps] = [run?.position, run?.length].map((count) => grouped(count ?? 0));
    const progress = run && !outdated ? say("Step {step} of {steps}.", { step, steps }) : null;
    const download = html`<div>
      <button aria-disabled=${!run} @click=${this.#download}>${say("Download the model")}</button>
    </div>`;
    return html`${this.buttons()}${ownControls(this)}${ownViews(this)}${this.settings(download)}
    ${this.report(null, html`${progress} ${problem} ${rich(caption)}`)}`;
  }
}

define("forward-lab-own-training", OwnTraining);
