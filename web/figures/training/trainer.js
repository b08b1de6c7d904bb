// Asks Python for one slice of training after another, and holds the runs between slices.
import { latestOnly } from "../../state/latest.js";
import { vault } from "../../state/vault.js";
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
 * @property {string | null} trouble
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
  /** @type {AbortController | null} */
  #inFlight = null;
  #stepsWanted = 0;
  #savedAt = 0;
  #model;
  playing = false;
  /** The run has only just ended, so a press of the button was meant for Pause. */
  justEnded = false;
  /**
   * Why the last slice trained nothing. It stands until the code changes or trains again.
   * @type {string | null}
   */
  problem = null;

  /** @param {import("../../state/figure-model.js").FigureModel} model */
  constructor(model) {
    this.#model = model;
    this.#kept = this.#open();
    model.unshared = () => ({ side: this.side, run: this.run, advance: null });
    let { hasCode } = model.view;
    model.addEventListener("change", () => {
      if (hasCode !== model.view.hasCode) this.problem = null;
      ({ hasCode } = model.view);
      this.#noteSettings();
      if (!model.waiting && !model.failure && model.view.side !== this.side) model.refresh();
    });
    this.restored = this.#read();
  }

  /** Keeps up with the page around it, for as long as it is shown. @param {AbortSignal} signal */
  follow(signal) {
    const changeOwner = () => {
      this.#abandonSlice();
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
    return this.playing || this.#inFlight !== null || this.canContinue;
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
    this.playing = true;
    this.problem = null;
    this.#drive();
    this.#model.changed();
  }

  pause() {
    this.playing = false;
    this.#stepsWanted = 0;
    this.#save();
    this.#model.changed();
  }

  step() {
    this.playing = false;
    this.#stepsWanted += 1;
    this.#drive();
    this.#model.changed();
  }

  /** The network stays as it is, and the next run starts from new weights. */
  stop() {
    this.#abandonSlice();
    if (this.run?.over === false) this.kept.advance({ ...this.run, over: true }, true);
    this.pause();
  }

  #abandonSlice() {
    this.#inFlight?.abort();
    this.#inFlight = null;
  }

  #drive = latestOnly(async () => {
    await this.restored;
    // Straight after a Run, the view does not know yet that there is code to train.
    if (!this.#chosen) await this.#model.caughtUp;
    while (this.playing || this.#stepsWanted) {
      const { side } = this;
      // A failed slice may come back without their code, which must not hand over to the reference.
      if (side === "yours") this.#chosen = side;
      const amount = this.playing ? "slice" : "step";
      this.#stepsWanted = Math.max(this.#stepsWanted - 1, 0);
      await Promise.all([
        this.#slice(side, amount),
        new Promise((done) => setTimeout(done, FRAME_MS)),
      ]);
      if (performance.now() > this.#savedAt + SAVE_MS) this.#save();
    }
    this.#save();
  });

  /** @param {Side} side @param {"slice" | "step"} advance */
  async #slice(side, advance) {
    const model = this.#model;
    const slice = new AbortController();
    const request = { ...model.state, side, advance, run: this.run?.over ? null : this.run };
    this.#inFlight = slice;
    const { run, problem, ...view } = await model
      .compute(request, slice.signal)
      .catch((error) => ({ problem: error.message }));
    if (this.#inFlight !== slice) return;
    this.#inFlight = null;
    this.problem = problem ? `Training stopped. ${problem}` : null;
    if (run) {
      const kept = this.#kept[side];
      kept.advance(run, String(run.origin) === String(request.run?.origin));
      kept.adjust(adjustable({ ...view, ...model.state }));
      Object.assign(model, { view, failure: "" });
      if (model.waiting) model.refresh(); // that request has the weights from before this slice
    }
    if (run?.over && this.playing) this.#guardAgainstLateTap();
    if (!run || run.over) this.pause();
    model.changed();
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
  restore({ run, settings = {} }) {
    this.#abandonSlice();
    this.kept.advance(run, false);
    this.kept.settings = settings;
    this.problem = null;
    this.#showSettings();
    this.pause();
  }

  #showSettings(unlessSet = {}) {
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
