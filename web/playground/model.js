// The playground's one state. Each change is tried in Python, in turn, and is kept only if it
// works, so a bad file or a broken edit never costs the network on screen. While it is playing,
// a moment of training takes every turn that no change wants.
import { python } from "../runtime/python.js";
import { Driver } from "../state/driver.js";
import { say, spoken } from "../words.js";
import { fileAway, filesIn, patched, storyAfter, thinned } from "./state.js";
import { Uploads } from "./uploads.js";

const [SECONDS, SECONDS_FOR_MUCH] = [5, 30];
const SLICE = 0.026; // seconds of training between pictures
const SLOW_EPOCH_MS = 100;
const REST_MS = 400;
const MAX_UNDO = 200;
const MAX_UNDO_BYTES = 512 * 2 ** 20;
const REDRAWS = ["inputs", "network", "all"];

/**
 * @typedef {object} Change
 * @property {PlaygroundState} [whole] replaces the state
 * @property {Record<string, any>} [patch]
 * @property {Record<string, any>} [edit] a case in changes.py
 * @property {string} [key] changes in a row with one key are one change, such as a slider's moves
 * @property {"inputs" | "network" | "all"} [redraw] what it puts out of date
 * @property {boolean} [passing] it is no step for Undo
 * @property {boolean} [thorough] scores every row
 */
/** @typedef {Change & {waiters: ((kept: boolean) => void)[]}} Queued */
/** @typedef {{key: string, text?: string, sizes?: number[], rows?: number, target?: number, options: any[]}} Ask */
/** @typedef {{epochs?: number, until?: number, once?: boolean, losses: number[]}} Playing */

/** @param {Record<string, any>} pick */
const keyOf = ({ layer, unit, from }) => [layer, unit, from].join();

export class PlaygroundModel extends EventTarget {
  #catalogue = spoken(); // as it is made
  /** @type {PlaygroundState | null} the state behind the picture */
  kept = null;
  /** @type {any} */
  view = null;
  /** How the state is looked at. None of this is saved, shared or exported. */
  look = { linear: false, output: 0, example: 0, peek: /** @type {object | null} */ (null) };
  /** @type {PlaygroundState[]} */
  history = [];
  files = new Uploads();
  /** @type {{ask: Ask, change: Change} | null} what has to be answered before a change is made */
  question = null;
  /** Why the last change was not made. */
  refusal = "";
  /** @type {Change | null} that change, if it was Python that failed, so that it may work next time */
  stalled = null;
  /** Why training has stopped by itself. */
  diverged = "";
  /** @type {CodeFault | null} why the last code that was run failed */
  error = null;
  /** Why Python cannot be asked. The changes wait. */
  failure = "";
  /** @type {string | null} the code that the learner chose to train on, wrong slopes and all */
  #excused = null;
  /** @type {Queued[]} the first may be under way */
  #queue = [];
  /** @type {Queued | null} */
  #underWay = null;
  #answered = false;
  #lastKey = "";
  #frame = 0;
  /** @type {Driver<Playing>} */
  driver = new Driver({
    first: () => this.waiting && this.#make(this.#queue[0]),
    ask: (playing) => this.#train(playing),
    take: (reply, playing) => this.#trained(reply, playing),
    fail: ({ message }) => {
      this.failure = message;
      this.#underWay = null;
      this.driver.pause(message);
      for (const { waiters } of this.#queue) for (const tell of waiters.splice(0)) tell(false);
      this.changed();
    },
  });

  get playing() {
    return this.driver.goal;
  }

  /** The state once the waiting changes are made, which is what the controls show. */
  get wanted() {
    const apply = (/** @type {any} */ state, /** @type {Change} */ change) =>
      patched({ ...state, ...change.whole }, change.patch);
    return /** @type {PlaygroundState} */ (this.#queue.reduce(apply, this.kept));
  }

  get waiting() {
    return this.#queue.length > 0;
  }

  /** Whether the picture is behind the controls. */
  get changing() {
    return this.#queue.some(({ whole, patch, edit }) => whole || patch || edit);
  }

  /** The value that a waiting edit will give a weight or bias. @param {object} pick */
  awaited(pick) {
    return this.#queue.findLast((change) => change.key === keyOf(pick))?.edit?.value;
  }

  /** What the diagram reads. With features or digits, its inputs are worked out and cannot be set. */
  get state() {
    return { inputs: this.wanted.features || this.view?.example ? null : this.wanted.inputs };
  }

  /** What the diagram sets. @param {{inputs?: number[][]}} settings */
  set({ inputs }) {
    if (!inputs) return this.lookAt({});
    return this.change({ patch: { inputs }, key: "inputs", redraw: "inputs", passing: true });
  }

  /** @param {Partial<PlaygroundModel["look"]>} look */
  lookAt(look) {
    this.look = { ...this.look, ...look };
    const redraw = look.peek || "example" in look ? "inputs" : "all";
    return this.change({ key: "look", redraw, passing: true });
  }

  /**
   * @param {Change} change
   * @returns {Promise<boolean>} whether it was made
   */
  change(change) {
    return new Promise((resolve) => {
      const last = this.#queue.at(-1);
      /** @type {Queued} */
      const next = { ...change, waiters: [resolve] };
      if (change.key && last?.key === change.key && last !== this.#underWay) {
        this.#queue.pop();
        next.waiters.push(...last.waiters);
        next.redraw = REDRAWS.indexOf(last.redraw ?? "all") > 0 ? last.redraw : next.redraw;
      }
      this.#queue.push(next);
      this.driver.wake();
      this.changed();
    });
  }

  /** @param {Record<string, any>} edit a case in editing.py */
  edit(edit) {
    if (!("value" in edit)) return this.change({ edit });
    return this.change({ edit, key: keyOf(edit), redraw: "network" });
  }

  /**
   * @param {Blob} file
   * @param {object} [known] its answers and activations, if any are known
   * @param {Record<string, any>} [patch]
   */
  openWeights(file, known, patch) {
    const network = { base: { file: this.files.keep(file), ...known }, edits: [] };
    return this.open({
      patch: { network, inputs: null, story: { preset: "" }, ...patch },
      edit: { kind: "open" },
    });
  }

  /** @param {File} file */
  openTable(file) {
    const table = { file: this.files.keep(file), name: file.name };
    return this.open({
      patch: { data: { source: "table", table, test: 0.2 }, inputs: null, story: { preset: "" } },
      edit: { kind: "data" },
    });
  }

  /** Something else altogether, which is first seen still and as it is. @param {Change} change */
  open(change) {
    this.pause();
    this.question = null;
    this.look = { linear: false, output: 0, example: 0, peek: null };
    return this.change(change);
  }

  /** @param {Record<string, any>} answer fields of the file's base or table */
  answer(answer) {
    if (!this.question) return;
    const { change } = this.question;
    const { network, data } = change.patch ?? {};
    const answers = { ...network?.base.answers, ...answer.answers };
    const patch = network
      ? { network: { base: { ...network.base, ...answer, answers }, edits: [] } }
      : { data: { table: { ...data.table, ...answer } } };
    this.open({ ...change, patch: patched(change.patch, patch) });
  }

  async undo() {
    this.pause();
    await this.change({ redraw: "inputs", passing: true }); // after whatever is waiting
    const whole = !this.failure && this.history.pop();
    if (whole && !(await this.change({ whole, edit: { kind: "restore" }, passing: true })))
      this.refuse(
        `${say("That step cannot be brought back, and Undo now skips it.")} ${this.refusal}`,
      );
  }

  /**
   * Trains until it is paused, or for some epochs, or `once` on one batch.
   * @param {{epochs?: number, once?: boolean}} [goal]
   * @returns {Promise<{losses: number[], why: string}>} `why` is empty unless something went wrong
   */
  async play({ epochs, once } = {}) {
    this.#lastKey = this.refusal = "";
    if (this.question?.ask.key === "gradient") this.question = null;
    if (this.look.linear) this.lookAt({ linear: false });
    /** @type {number[]} */
    const losses = [];
    const ended = this.driver.play({ epochs, once, losses });
    this.changed();
    return { losses, why: await ended };
  }

  /** @returns {Promise<object | null>} what the next step will do, unless there can be none */
  async nextStep() {
    this.pause();
    const state = await this.settled();
    const reply = await this.#try(state, { action: "next step", anyway: this.#excuses(state) });
    if (reply.before) return reply;
    this.#fail(reply, {});
    this.changed();
    return null;
  }

  /** @param {PlaygroundState} state */
  #excuses({ code }) {
    return this.#excused === JSON.stringify(code);
  }

  playAnyway() {
    this.#excused = JSON.stringify(this.kept?.code);
    return this.play();
  }

  pause(why = "") {
    if (!this.playing) return;
    this.driver.pause(why);
    this.dispatchEvent(new Event("rest"));
    this.lookAt({});
  }

  /** Ends whatever Python is doing. */
  stop() {
    this.driver.stop();
    this.changed();
  }

  /** @param {string} why */
  refuse(why) {
    this.refusal = why;
    this.changed();
  }

  dismiss() {
    this.question = null;
    this.refusal = this.diverged = "";
    this.changed();
  }

  changed() {
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
    this.dispatchEvent(new Event("change"));
  }

  /** The state behind the picture, once every waiting change has been tried. */
  async settled() {
    if (this.waiting) await this.change({ redraw: "inputs", passing: true });
    if (this.kept && !this.failure) return this.kept;
    const unanswered = say("The network is waiting for an answer to the question it shows.");
    throw new Error(this.failure || this.refusal || unanswered);
  }

  /** Asks about the network on screen. @param {object} request */
  async request(request) {
    const reply = await this.#call(await this.settled(), request, SECONDS_FOR_MUCH);
    if (reply.error) throw new Error(reply.error.message);
    return reply;
  }

  /** @param {PlaygroundState} state @param {object} request @param {number} seconds */
  #call({ story: _, ...state }, request, seconds) {
    const files = this.files.of(state);
    const { signal } = this.driver;
    return python.call(
      { op: "playground", state, seconds, ...request },
      { seconds, files, signal, catalogue: this.#catalogue },
    );
  }

  /**
   * @param {PlaygroundState} state
   * @param {object} request
   * @returns {Promise<any>} it rejects only if Python cannot be loaded
   */
  #try(state, request) {
    const isMuch = filesIn(state).length || state.data?.count > 5000;
    // The first call also imports the playground's modules, which takes long on a slow device.
    const seconds = isMuch || !this.#answered ? SECONDS_FOR_MUCH : SECONDS;
    const ownCode = state.code?.forward || state.code?.backward;
    return this.#call(state, request, seconds).then(
      (reply) => {
        this.#answered = true;
        return reply;
      },
      ({ kind, message }) => {
        if (kind === "Unavailable") throw new Error(message);
        if (kind === "Refused") return { refusal: message };
        if (ownCode || kind === "Stopped") return { error: { message, places: [] } };
        return { refusal: `${say("Python did not finish this.")} ${message}`, stalled: true };
      },
    );
  }

  /** @param {Queued} change */
  async #make(change) {
    this.#underWay = change;
    const { whole, patch, edit, key = "", redraw = "all", thorough } = change;
    const [before, state] = [this.kept, patched(whole ?? this.kept, patch)];
    const look = {
      ...this.look,
      redraw: this.view ? redraw : "all",
      thorough,
      moving: !!this.playing,
    };
    const reply = state.network ? await this.#try(state, { action: "show", edit, look }) : {};
    this.failure = "";
    this.#queue.shift();
    if (reply.state) {
      if (this.stalled) [this.stalled, this.refusal] = [null, ""];
      const story = storyAfter(state.story, reply.state, whole ?? before);
      story.asSent &&= !!(whole || patch?.code || !(patch || edit));
      const alters = !whole && !change.passing && edit?.kind !== "restart";
      if (!change.passing) this.#remember(key);
      if (!change.passing || whole) this.refusal = this.diverged = "";
      if (whole) this.#lastKey = "";
      if (patch?.code || whole) this.error = null;
      if (this.question?.ask.key === "gradient" && (patch?.code || whole)) this.question = null;
      this.#accept(reply, alters ? { ...story, altered: true } : story);
      const replaces = !!whole || edit?.kind === "open";
      const detail = { before, replaces, passing: change.passing && (!whole || !before) };
      if (whole || patch || edit) this.dispatchEvent(new CustomEvent("kept", { detail }));
      if (redraw !== "inputs" && !thorough) this.#scoreAllLater();
    } else this.#fail(reply, change);
    for (const tell of change.waiters) tell(!!reply.state);
    this.changed();
  }

  /** @param {Playing} playing */
  async #train(playing) {
    const state = this.kept;
    if (!state) return {};
    const from = state.run?.epoch ?? 0;
    playing.until ??= playing.epochs && from + playing.epochs;
    return this.#try(state, {
      action: "train",
      slice: playing.once ? 0 : SLICE,
      until: state.training.slow ? from + 1 : playing.until,
      anyway: this.#excuses(state),
      look: { ...this.look, redraw: "network", moving: true },
    });
  }

  /** @param {any} reply @param {Playing} playing */
  #trained(reply, playing) {
    const state = this.kept;
    if (!state || !reply.state) {
      this.#fail(reply, {});
      this.driver.pause(this.refusal || reply.question?.text);
      this.changed();
      return 0;
    }
    if (reply.state.run?.steps !== state.run?.steps) this.#remember("train");
    const curve = thinned([...state.story.curve, ...reply.curve]);
    this.#accept(reply, { ...state.story, curve, asSent: false });
    for (const loss of reply.losses) playing.losses.push(loss);
    this.diverged = reply.stopped;
    this.dispatchEvent(new CustomEvent("kept", { detail: { before: state } }));
    const epoch = reply.state.run?.epoch;
    if (reply.stopped || playing.once || epoch >= (playing.until ?? Number.POSITIVE_INFINITY))
      this.pause(reply.stopped);
    // Drawing waits for the next frame, by when Python is at work again.
    this.#frame ||= requestAnimationFrame(() => this.changed());
    const rests = state.training.slow && epoch > (state.run?.epoch ?? 0) && !this.waiting;
    return rests ? SLOW_EPOCH_MS : 0;
  }

  /** @param {string} key */
  #remember(key) {
    if (this.kept && (!key || key !== this.#lastKey))
      this.history = [...this.history, this.kept].slice(-MAX_UNDO);
    this.#lastKey = key;
  }

  /** @param {{state: PlaygroundState, view: object}} reply @param {PlaygroundState["story"]} story */
  #accept({ state, view }, story) {
    fileAway(state, (file) => this.files.keep(file));
    const hadFiles = filesIn(this.kept).length;
    this.kept = { ...state, story };
    this.view = { ...this.view, ...view };
    if (!hadFiles) return;
    while (this.history.length > 1 && this.files.sizeOf(this.history) > MAX_UNDO_BYTES)
      this.history = this.history.slice(1);
    const waiting = this.#queue.flatMap(({ whole, patch }) => [whole, patch]);
    this.files.tidy(state, [...this.history, ...waiting, this.question?.change.patch]);
  }

  /** Large data is scored on a sample until the page has been left alone for a moment. */
  #scoreAllLater() {
    const { scores } = this.view;
    const sampled = Object.values(scores ?? {}).some(({ rows, of }) => rows < of);
    const idle = () => this.view.scores === scores && !this.playing && !this.waiting;
    if (sampled)
      setTimeout(
        () => idle() && this.change({ redraw: "network", passing: true, thorough: true }),
        REST_MS,
      );
  }

  /**
   * @param {{question?: Ask, refusal?: string, stalled?: boolean, error?: CodeFault}} reply
   * @param {Change} change
   */
  #fail({ question, refusal, stalled, error }, change) {
    this.stalled = stalled ? change : null;
    if (question) this.question = { ask: question, change };
    else if (error && change.patch?.code) this.error = error;
    else if (error) {
      const place = error.places.at(-1);
      this.refusal = place
        ? say("Line {line} of {file} stops with {error}", {
            line: place.line,
            file: `${place.file}.py`,
            error: error.message,
          })
        : error.message;
    } else if (refusal) this.refusal = refusal;
  }
}
