// The playground's working parts, which the page and an embed share: the buttons that train, the
// settings, the network, and what it computes.
import { html } from "lit";
import { guard } from "lit/directives/guard.js";
import { keyed } from "lit/directives/keyed.js";
import { segments } from "../components/controls.js";
import { define, Part } from "../components/part.js";
import { sayRich } from "../components/text.js";
import "../figures/network/network.js";
import { python } from "../runtime/python.js";
import css from "../styles/playground.css";
import { addStyles } from "../styles/sheet.js";
import { grouped, say } from "../words.js";
import { inspector, layerControls, offSwitch } from "./controls.js";
import { notices } from "./notices.js";
import "./output.js";
import { mainSettings, moreSettings } from "./settings.js";
import "./units.js";

addStyles(css);

/** @typedef {import("../figures/network/network.js").NetworkFigure} NetworkFigure */
/** @typedef {import("../figures/network/scene.js").Pick} Pick */

export class Trainer extends Part {
  static properties = {
    form: { state: true },
    more: { state: true },
    slowStep: { state: true },
    remark: {},
  };

  /** @type {import("./model.js").PlaygroundModel} */
  model = Reflect.get(this, "model");
  /** Lets the page run edited code first. Training waits for it, and stops if it gives false. */
  prepare = async () => true;
  /** @type {string | undefined} */
  #source;
  /** @type {unknown} the last message that was brought into view */
  #notice;

  constructor() {
    super();
    this.form = "units";
    this.more = false;
    /** @type {object | null} the step that is shown in slow motion */
    this.slowStep = null;
    /** Why the picture is not of the code in the editor. */
    this.remark = "";
  }

  /** @param {AbortSignal} signal */
  connected(signal) {
    this.redrawOn(this.model, "change", signal);
    this.redrawOn(python, "status", signal);
    // The step on show is the next one only for as long as nothing else changes.
    const end = () => this.model.playing?.once || (this.slowStep = null);
    this.model.addEventListener("kept", end, { signal });
  }

  #endSlowMotion() {
    this.slowStep = null;
    /** @type {HTMLElement | null} */ (this.querySelector(".slowly"))?.focus();
  }

  async #slowMotion() {
    if (!(await this.prepare())) return;
    try {
      const [step] = await Promise.all([this.model.nextStep(), import("./slow-motion.js")]);
      this.slowStep = step;
      await new Promise(requestAnimationFrame);
      this.querySelector("forward-lab-slow-motion")?.scrollIntoView({
        block: "nearest",
      });
    } catch (error) {
      this.model.refuse(/** @type {Error} */ (error).message);
    }
  }

  /** @param {Pick | null} picked @returns {Promise<NetworkFigure>} */
  async showNumbers(picked) {
    Object.assign(this, { form: "numbers", slowStep: null });
    await this.updateComplete;
    const figure = /** @type {NetworkFigure} */ (this.querySelector("forward-lab-network"));
    Object.assign(figure, { form: "network", picked, hovered: null });
    await figure.updateComplete;
    return figure;
  }

  /** A network with nothing to learn is there to be read, and so is one that was made by hand. */
  willUpdate() {
    const { data, seeded, story } = /** @type {PlaygroundState} */ (this.model.kept);
    const source = `${story.preset} ${data.source}`;
    const toRead = data.source === "none" || (!seeded && !!story.preset && !story.altered);
    if (source !== this.#source) this.form = toRead ? "numbers" : "units";
    this.#source = source;
  }

  /** A message is above the pictures, which on a phone is far from the control that caused it. */
  updated() {
    const { question, refusal, diverged } = this.model;
    const notice = question ?? (refusal || diverged);
    if (notice && notice !== this.#notice)
      this.querySelector(".notice")?.scrollIntoView({ block: "nearest" });
    this.#notice = notice;
  }

  #transport() {
    const { model } = this;
    const { run, data } = model.wanted;
    const play = async (/** @type {number | undefined} */ epochs) =>
      (await this.prepare()) && model.play({ epochs });
    const restart = () => model.change({ edit: { kind: "restart" } });
    if (data.source === "none")
      return html`<span class="soft">${say("To train it, choose some data.")}</span>`;
    const going = model.playing && !model.playing.once && model.playing.epochs !== 1;
    const epoch = html`<b>${grouped(run?.epoch ?? 0)}</b>`;
    return html`<button
        class="primary play"
        @click=${() => (going ? model.pause() : play(undefined))}
      >
        <svg width="10" height="12" aria-hidden="true">
          <path d=${going ? "M0 0h3.5v12H0zM6.5 0H10v12H6.5z" : "M0 0l10 6-10 6z"} />
        </svg>
        ${going ? say("Pause") : say("Train")}
      </button>
      <button title=${say("Train for one epoch")} @click=${() => play(1)}>${say("Step")}</button>
      <button
        class="slowly"
        title=${say("Follow one batch through the network")}
        @click=${this.#slowMotion}
      >
        ${say("Slow motion")}
      </button>
      <button aria-disabled=${!run} @click=${() => run && restart()}>${say("Restart")}</button>
      <span class="epoch">${sayRich("Epoch {number}", { number: epoch })}</span>`;
  }

  #network() {
    const { model, slowStep } = this;
    if (slowStep) {
      const shown = html`<forward-lab-slow-motion
        class="figure"
        .step=${slowStep}
        @move=${() => model.play({ once: true })}
        @again=${this.#slowMotion}
        @done=${this.#endSlowMotion}
      ></forward-lab-slow-motion>`;
      return keyed(slowStep, shown);
    }
    const fields = (/** @type {Pick | null} */ picked) =>
      inspector(model, picked, (pick) => this.showNumbers(pick));
    const { activations, known, pass, data } = model.view;
    return html`<section class="figure network-pane" aria-label=${say("The network")}>
      <div class="toolbar">
        ${segments(
          say("Picture"),
          [
            ["units", say("Units")],
            ["numbers", say("Numbers")],
          ],
          this.form,
          (form) => (this.form = form),
        )}
        <div class="actions">${offSwitch(model)}</div>
      </div>
      ${guard([activations, known, pass.layers.length, !data], () => layerControls(model))}
      ${
        this.form === "units"
          ? html`<forward-lab-units
              .model=${model}
              @pick=${(/** @type {CustomEvent} */ { detail }) => this.showNumbers(detail)}
            ></forward-lab-units>`
          : html`<forward-lab-network
              class=${model.kept?.features ? "derived" : ""}
              .model=${model}
              .inspector=${fields}
            ></forward-lab-network>`
      }
      <div class="health" role="status" aria-live=${model.playing ? "off" : "polite"}>
        ${this.#health().map((note) => html`<p>${note}</p>`)}
      </div>
    </section>`;
  }

  /** @returns {string[]} */
  #health() {
    const { view, playing, changing, failure } = this.model;
    const wrong = view.faults.some((/** @type {CodeFault} */ fault) => fault.matters);
    if (failure) return [failure];
    if ((playing || changing) && python.status.state !== "ready")
      return [
        playing
          ? say("Training will start as soon as Python has loaded.")
          : say("The picture will follow as soon as Python has loaded."),
      ];
    return [
      ...(wrong ? [say("The gradient is wrong: the code says on which line.")] : []),
      ...(view.oddSums
        ? [
            say(
              "Your forward.py does not give X @ W + b as the sums, so they do not add up as they are spelt out here.",
            ),
          ]
        : []),
      ...(view.health?.notes ?? []),
    ];
  }

  render() {
    const { model } = this;
    return html`<div class="strip">
        <div class="offers">${this.#transport()}</div>
        <div class="offers ${this.more ? "" : "brief"}">
          ${mainSettings(model)}
          <button aria-expanded=${this.more} @click=${() => (this.more = !this.more)}>
            ${say("More settings")}
          </button>
        </div>
      </div>
      ${this.more ? moreSettings(model) : null} ${notices(model)}
      <p class="stale" role="status">${this.remark}</p>
      <div class="panes showing-${this.form} ${model.error ? "faded" : ""}">
        ${this.#network()}
        <forward-lab-function trains .model=${model}></forward-lab-function>
      </div>`;
  }
}

define("forward-lab-trainer", Trainer);
