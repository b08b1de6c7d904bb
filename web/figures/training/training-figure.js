// The base of the figures that train: whose code it is, the buttons, the rate and the progress.

import { html } from "lit";
import { segments, slider } from "../../components/controls.js";
import { showNetworks } from "../../components/networks-dialog.js";
import { numberField } from "../../components/number-field.js";
import { format } from "../../components/text.js";
import { python } from "../../runtime/python.js";
import { say, speaking, spoken, wording } from "../../words.js";
import { Figure } from "../figure.js";
import { nearest } from "../plot.js";
import { keptIn } from "./kept-runs.js";
import "./styles.js";
import { Trainer } from "./trainer.js";

const RATES = [0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.2, 0.3, 0.5, 1, 2, 3, 5, 10, 30, 100];
const SET_ASIDE = wording(
  "The last network was trained with other settings. Set them as they were to go on with it, or press Train again for a new one.",
);
const OUTDATED = wording(
  "Your earlier code trained this network. Press Train again to try the new code.",
);

/**
 * A run outlasts the element that shows it.
 * @type {WeakMap<object, Trainer>}
 */
const trainers = new WeakMap();

export const percent = (/** @type {number} */ share) => `${Number((100 * share).toFixed(1))}%`;

export class TrainingFigure extends Figure {
  get trainer() {
    const trainer = trainers.get(this.model) ?? new Trainer(this.model);
    trainers.set(this.model, trainer);
    return trainer;
  }

  /** @param {AbortSignal} signal */
  connected(signal) {
    super.connected(signal);
    this.trainer.follow(signal);
  }

  /** What tells one run from another, in a list of them. @param {import("./trainer.js").Run} run */
  facts({ curves, settings, position }) {
    return [
      say("Seed {seed}", { seed: settings.seed }),
      say("Step {step}", { step: position ?? curves.at.at(-1) }),
      say("Loss {loss}", { loss: format(curves.loss?.at(-1), 3) }),
    ];
  }

  /** @param {import("./kept-runs.js").Kept | null} kept */
  #describe(kept) {
    const rate = kept?.settings?.rate;
    const more = rate ? [say("Rate {rate}", { rate: format(rate) })] : [];
    return kept && [...this.facts(kept.run), ...more].join(" · ");
  }

  /** @param {Event} event */
  #showEarlier({ currentTarget }) {
    const { trainer } = this;
    const language = spoken(); // the list is read later
    trainer.pause();
    showNetworks(/** @type {Element} */ (currentTarget), trainer.kept.shelf, {
      title: say("Earlier networks"),
      about: say(
        "The network of each run is kept, from every tab. Restoring one keeps the one on screen too.",
      ),
      describe: (item) => speaking(language, () => this.#describe(keptIn(item))),
      restore: (item) =>
        trainer.restore(/** @type {import("./kept-runs.js").Kept} */ (keptIn(item))),
    });
  }

  /** What the learner has set, even if Python has not caught up. @param {string} name */
  setting(name) {
    const value = this.model.state[name];
    return typeof value === "number" ? value : this.model.view[name];
  }

  /** A setting that no run can survive. @param {Record<string, unknown>} settings */
  restartWith(settings) {
    const { playing } = this.trainer;
    this.trainer.stop();
    this.model.set(settings);
    if (playing) this.trainer.play();
  }

  buttons() {
    const { trainer } = this;
    const { run, playing } = trainer;
    const start = !run ? say("Train") : trainer.canContinue ? say("Continue") : say("Train again");
    const step = run && !trainer.canContinue ? say("Step from the start") : say("Step");
    /** @type {[import("./trainer.js").Side, string][]} */
    const sides = [
      ["reference", say("Reference")],
      ["yours", say("Your code")],
    ];
    return html`<div class="toolbar">
        ${segments(say("Whose code trains"), sides, trainer.side, (side) => trainer.choose(side))}
        <div class="actions">
          <button
            class="primary play"
            aria-disabled=${trainer.justEnded}
            @click=${() => (playing || trainer.justEnded ? trainer.pause() : trainer.play())}
          >
            ${playing ? say("Pause") : start}
          </button>
          <button @click=${() => trainer.step()}>${step}</button>
          <button
            aria-label=${say("Stop training")}
            aria-disabled=${!trainer.underWay}
            @click=${() => trainer.stop()}
          >
            ${say("Stop")}
          </button>
        </div>
      </div>
      <progress
        class="trained"
        aria-label=${say("Training")}
        max=${run?.length ?? 1}
        value=${run?.position ?? run?.curves.at.at(-1) ?? 0}
      ></progress>`;
  }

  /** @param {unknown} [more] */
  settings(more) {
    const rate = this.setting("rate");
    const bounds = { min: 0, max: RATES.length - 1, step: 1, text: format(rate) };
    const reseed = (/** @type {number} */ seed) =>
      this.restartWith({ seed: Math.abs(Math.round(seed)) % 1e6 });
    return html`<div class="inputs settings">
      <div class="rate">
        <span class="reading-of" aria-hidden="true"
          >${say("Learning rate {rate}", { rate: format(rate) })}</span
        >
        ${slider(say("Learning rate"), nearest(RATES, rate), bounds, (index) => this.model.set({ rate: RATES[index] }))}
      </div>
      ${more}
      <div>
        <span aria-hidden="true">${say("Seed")}</span
        >${numberField(say("Seed of the starting weights"), this.setting("seed"), reseed)}
      </div>
    </div>`;
  }

  /** @param {unknown} text how it is going, when nothing is amiss @param {unknown} [always] */
  report(text, always) {
    const { run, playing, unsaved, problem, outdated, kept } = this.trainer;
    const why = this.model.view.outdated === "settings" ? SET_ASIDE : OUTDATED;
    const trouble = run?.trouble && (this.model.view.trouble ?? run.trouble);
    const news = outdated ? say(why) : (trouble ?? text);
    const waits = playing && python.status.state !== "ready";
    const warning =
      unsaved && !playing
        ? ` ${say("This browser could not keep the network. To save it as a file, press Export progress in the editor's History.")}`
        : "";
    return html`<p class="caption" aria-live=${playing ? "off" : "polite"}>
      ${always}
      ${waits ? say("Training starts as soon as Python has loaded.") : (this.behind ?? problem?.() ?? news)}${warning}
      ${kept.hasOthers ? html`<button class="link earlier" @click=${this.#showEarlier}>${say("Earlier networks")}</button>` : null}
    </p>`;
  }
}
