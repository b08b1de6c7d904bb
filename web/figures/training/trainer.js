// A lesson's runs between slices of training: the learner's and the reference's.

import { Driver } from "../../state/driver.js";
import { vault } from "../../state/vault.js";
import { say } from "../../words.js";
import { KeptRuns } from "./kept-runs.js";

const FRAME_MS = 25;
const SAVE_MS = 2000;
const LATE_TAP_MS = 1000;

/** @typedef {"reference" | "yours"} Side */
/**
 * @typedef {object} Run
 * @property {string} parameters its arrays and its optimiser's, in base64: see training/checkpoint.py
 * @property {number} [position]
 * @property {Record<string, number[]>} curves `at` is how far it had come at each measurement
 * @property {Record<string, number>} settings
 * @property {unknown[]} origin the code and the settings that began it
 * @property {number} length
 * @property {boolean} over
 * @property {boolean} diverged
 * @property {string | null} trouble after a change of language, the view has it in the new one
 */

/** @typedef {{work: import("../../state/work.js").Work, name: string}} Place */

/** @param {Record<string, any>} settings @returns {Record<string, number>} */
const adjustable = ({ rate, batch }) =>
  Object.fromEntries(Object.entries({ rate, batch }).filter(([, value]) => value !== undefined));

export class Trainer {
  /**
   * Trying the reference never replaces what the learner's code trained.
   * @type {Record<Side, KeptRuns>}
   */
  #kept;
  /** @type {Side | null} */
  #chosen = null;
  /** @type {Driver<{steps: number}>} */
  #driver = new Driver({
    ask: ({ steps }, signal) =>
      this.#ask(steps < Number.POSITIVE_INFINITY ? "step" : "slice", signal),
    take: (reply, goal) => this.#take(reply, goal),
    fail: ({ message }) => this.#take({ problem: message }, { steps: 0 }),
  });
  #savedAt = 0;
  #model;
  /** The run has only just ended, so a press of the button was meant for Pause. */
  justEnded = false;
  /**
   * Why the last slice trained nothing. It stands until the code or a setting changes.
   * @type {(() => string) | null} it is worded when it is drawn
   */
  problem = null;

  /** @param {import("../../state/figure-model.js").FigureModel} model */
  constructor(model) {
    this.#model = model;
    this.#kept = this.#open();
    model.unshared = () => ({ side: this.side, run: this.run, advance: null });
    let [{ hasCode }, { state }] = [model.view, model];
    model.addEventListener("change", () => {
      if (hasCode !== model.view.hasCode || state !== model.state) this.problem = null;
      [{ hasCode }, { state }] = [model.view, model];
      this.#noteSettings();
      if (!model.waiting && !model.failure && model.view.side !== this.side) model.refresh();
    });
    this.restored = this.#read();
  }

  /** Keeps up with the page around it, for as long as it is shown. @param {AbortSignal} signal */
  follow(signal) {
    const changeOwner = () => {
      this.#driver.stop();
      this.pause();
      this.#kept = this.#open();
      this.restored = this.#read();
      this.#model.refresh();
    };
    this.#model.place?.work.addEventListener("move", changeOwner, { signal });
    vault.addEventListener("change", () => this.#model.changed(), { signal });
    vault.addEventListener("arrive", () => this.#read(), { signal });
    for (const sign of ["pagehide", "visibilitychange"])
      addEventListener(sign, () => this.#save(), { signal });
    signal.addEventListener("abort", () => this.pause());
  }

  get playing() {
    return this.#driver.goal?.steps === Number.POSITIVE_INFINITY;
  }

  /** @returns {Side} */
  get side() {
    return (
      this.#chosen ?? (this.#model.view.hasCode || this.#kept.yours.run ? "yours" : "reference")
    );
  }

  get kept() {
    return this.#kept[this.side];
  }

  get run() {
    return this.kept.run;
  }

  get unsaved() {
    return Object.values(this.#kept).some(({ shelf }) => shelf.failed);
  }

  /** The run was made by code that the learner has since replaced. */
  get outdated() {
    const { view } = this.#model;
    return view.side === this.side && Boolean(view.outdated);
  }

  get canContinue() {
    return this.run?.over === false && !this.outdated;
  }

  /** There is something to stop. */
  get underWay() {
    return this.#driver.goal !== null || this.canContinue;
  }

  /** @param {Side} side */
  choose(side) {
    this.pause();
    this.#chosen = side;
    this.problem = null;
    if (this.run?.over === false) this.#showSettings();
    this.#model.changed();
  }

  play() {
    this.problem = null;
    this.#driver.play({ steps: Number.POSITIVE_INFINITY });
    this.#model.changed();
  }

  pause() {
    this.#driver.pause();
    this.#save();
    this.#model.changed();
  }

  step() {
    const { goal } = this.#driver;
    if (goal && !this.playing) goal.steps += 1;
    else this.#driver.play({ steps: 1 });
    this.#model.changed();
  }

  /** The network stays as it is, and the next run starts from new weights. */
  stop() {
    this.#driver.stop();
    if (this.run?.over === false) this.kept.advance({ ...this.run, over: true }, true);
    this.pause();
  }

  /** @param {"slice" | "step"} advance @param {AbortSignal} signal */
  async #ask(advance, signal) {
    const model = this.#model;
    await this.restored;
    // Straight after a Run, the view does not know yet that there is code to train.
    if (!this.#chosen) await model.caughtUp;
    // A failed slice may come back without their code, which must not hand over to the reference.
    if (this.side === "yours") this.#chosen = "yours";
    const [due, run] = [performance.now() + FRAME_MS, this.run?.over ? null : this.run];
    const reply = await model
      .compute({ ...model.state, side: this.side, advance, run }, signal)
      .catch((error) => ({ problem: error.message }));
    return { ...reply, due, carriesOn: String(reply.run?.origin) === String(run?.origin) };
  }

  /** @param {any} reply @param {{steps: number}} goal */
  #take({ run, due, carriesOn, ...view }, goal) {
    const model = this.#model;
    this.problem =
      !run && view.problem ? () => `${say("Training stopped.")} ${view.problem}` : null;
    if (run) {
      this.kept.advance(run, carriesOn);
      const paths = Object.values(run.settings).flat();
      this.kept.files = new Map([...model.files].filter(([path]) => paths.includes(path)));
      this.kept.adjust(adjustable({ ...view, ...model.state }));
      Object.assign(model, { view, failure: "" });
      if (model.waiting) model.refresh(); // that request has the weights from before this slice
    }
    if (run?.over && this.playing) this.#guardAgainstLateTap();
    goal.steps -= 1;
    if (!run || run.over || !goal.steps) this.pause();
    else if (performance.now() > this.#savedAt + SAVE_MS) this.#save();
    model.changed();
    return due - performance.now();
  }

  #guardAgainstLateTap() {
    this.justEnded = true;
    setTimeout(() => {
      this.justEnded = false;
      this.#model.changed();
    }, LATE_TAP_MS);
  }

  #save() {
    this.#savedAt = performance.now();
    for (const kept of Object.values(this.#kept)) kept.save();
  }

  /** The rate and the batch size can change during a run, and belong to it. */
  #noteSettings() {
    const kept = this.kept;
    if (kept.run?.over === false && kept.adjust(adjustable(this.#model.state)) && !this.playing)
      kept.save();
  }

  /** @param {import("./kept-runs.js").Kept} earlier */
  restore(earlier) {
    this.#driver.stop();
    this.kept.advance(earlier.run, false);
    this.kept.take(earlier);
    this.problem = null;
    this.#showSettings();
    this.pause();
  }

  #showSettings(unlessSet = {}) {
    for (const [path, file] of this.kept.files) this.#model.files.set(path, file);
    if (this.run) this.#model.set({ ...this.run.settings, ...this.kept.settings, ...unlessSet });
  }

  /** Opens the networks of whoever the work belongs to. */
  #open() {
    const { work, name } = /** @type {Place} */ (this.#model.place);
    const open = (/** @type {Side} */ side) => new KeptRuns(work, `${name} ${side}`);
    return { reference: open("reference"), yours: open("yours") };
  }

  async #read() {
    const before = this.run;
    await Promise.all(Object.values(this.#kept).map((kept) => kept.open()));
    if (this.run !== before) this.#showSettings(this.#model.state);
    this.#model.changed();
  }
}
