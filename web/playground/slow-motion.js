// One step of training in slow motion: a batch goes forwards and back, and then the weights move.
import { html } from "lit";
import { define, Part } from "../components/part.js";
import "../figures/named/gradients.js";
import { FigureModel } from "../state/figure-model.js";
import { say } from "../words.js";
import { amounts } from "./amount.js";

const STAGE_MS = 1500;

/** @param {object} view */
const showing = (view) => new FigureModel(view, async () => view);

class SlowMotion extends Part {
  static properties = { moved: { state: true }, paused: { state: true } };

  /** @type {any} from slow_motion.py */
  step = Reflect.get(this, "step");
  /** @type {FigureModel[]} before the move, and after it */
  #models = [];

  constructor() {
    super();
    this.moved = false;
    this.paused = matchMedia("(prefers-reduced-motion: reduce)").matches;
  }

  /** @param {AbortSignal} signal */
  connected(signal) {
    this.#models = [this.step.before, this.step.after].map(showing);
    const timer = setInterval(() => this.paused || this.moved || this.#advance(), STAGE_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
  }

  #advance() {
    const figure = /** @type {any} */ (this.querySelector("forward-lab-gradients"));
    if (figure.step < figure.stepCount - 1) figure.step += 1;
    else this.#move();
  }

  #move() {
    this.moved = true;
    this.emit("move");
  }

  #words() {
    const { before, loss, move } = this.step;
    const rows = before.pass.inputs.shape[0];
    if (!this.moved)
      return say("A batch of {rows} goes forwards to the loss, and the gradients come back.", {
        rows,
      });
    const [from, to] = amounts([move.old, move.new]);
    const [was, now] = amounts([before.backward.loss, loss]);
    const furthest =
      move.old === move.new
        ? say("No weight has moved.")
        : say("The marked weight moved furthest, from {from} to {to}.", { from, to });
    return `${furthest} ${say("The batch's loss went from {from} to {to}.", { from: was, to: now })}`;
  }

  render() {
    const { moved, paused } = this;
    const hold = () => (this.paused = true);
    const figure = moved
      ? html`<forward-lab-network
          still
          .model=${this.#models[1]}
          .picked=${this.step.move.pick}
        ></forward-lab-network>`
      : html`<forward-lab-gradients
          still
          .model=${this.#models[0]}
          .step=${0}
          @click=${hold}
          @focusin=${hold}
        ></forward-lab-gradients>`;
    return html`<div class="toolbar">
        <span role="status">${this.#words()}</span>
        <div class="actions">
          ${moved ? null : html`<button @click=${() => (this.paused = !paused)}>${paused ? say("Go on") : say("Hold")}</button>`}
          <button @click=${() => (moved ? this.emit("again") : this.#move())}>
            ${moved ? say("Next batch") : say("Move the weights")}
          </button>
          <button @click=${() => this.emit("done")}>${say("Close")}</button>
        </div>
      </div>
      ${figure}`;
  }
}

define("forward-lab-slow-motion", SlowMotion);
