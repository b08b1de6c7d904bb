// Keeps the playground's state on a shelf, where each step of Undo is a version of its own.
import { Shelf } from "../state/shelf.js";
import { say } from "../words.js";
import { filesIn, stateIn, withoutFiles } from "./state.js";

const EVERY_MS = 3000; // while it trains
const KEPT_STEPS = 7; // of Undo. A shelf always keeps that many

/** @typedef {import("../state/vault.js").Item} Item */

/** @param {PlaygroundState} state */
const effortOf = ({ run, story }) => (run?.steps ?? 0) + Number(!!story.altered || !story.preset);

/**
 * Whether a change leaves all that was made: the training, the rows and the hand-set weights.
 * @param {PlaygroundState} before @param {PlaygroundState} now
 */
const carriesOn = (before, now) =>
  (now.run?.steps ?? 0) >= (before.run?.steps ?? 0) &&
  now.data.table?.file === before.data.table?.file &&
  now.data.points.length >= before.data.points.length &&
  (before.seeded || !now.seeded);

export class SavedState {
  #model;
  /** @type {WeakMap<PlaygroundState, string>} the version that holds each step of Undo */
  #ids = new WeakMap();
  #lastWrite = 0;
  #hadTable = false;
  #follows = false;
  /** @type {PlaygroundState | null} what has yet to be written */
  #behind = null;

  /**
   * @param {import("../state/store.js").Store} store
   * @param {string} name
   * @param {import("./model.js").PlaygroundModel} model
   */
  constructor(store, name, model) {
    this.shelf = new Shelf(store, name);
    this.#model = model;
  }

  /** Where the network will be after a reload. */
  get where() {
    return this.shelf.failed ? null : "browser";
  }

  /** Keeps each change from now on. @param {AbortSignal} [signal] */
  follow(signal) {
    const model = this.#model;
    if (this.#follows) return;
    this.#follows = true;
    model.addEventListener("kept", (event) =>
      this.#kept(/** @type {CustomEvent} */ (event).detail),
    );
    model.addEventListener("rest", () => this.#catchUp());
    // A phone may close a hidden page with no further sign.
    for (const sign of ["pagehide", "visibilitychange"])
      addEventListener(sign, () => this.#catchUp(), { signal });
    signal?.addEventListener("abort", () => this.#catchUp());
  }

  /** @param {{before: PlaygroundState | null, passing?: boolean, replaces?: boolean}} change */
  #kept({ before, passing, replaces }) {
    const { shelf } = this;
    const { kept, history, playing } = this.#model;
    const now = /** @type {PlaygroundState} */ (kept);
    if (!before && passing) {
      // It has just been read. If its table was refused, that version is to stay as it is.
      if (this.#hadTable && !now.data.table) shelf.next(false);
      return;
    }
    const continues = !!before && !replaces && carriesOn(before, now);
    if (before && (!continues || history.at(-1) === before)) {
      if (!shelf.current) this.#write(before, true);
      this.#catchUp();
      this.#ids.set(before, shelf.current?.id ?? "");
    }
    if (!continues || history.at(-1) === before) shelf.next(continues);
    const onlyLooks = passing && !this.#behind;
    this.#behind = now;
    if (!playing || Date.now() - this.#lastWrite > EVERY_MS) this.#catchUp(onlyLooks);
  }

  #catchUp(passing = false) {
    if (this.#behind) this.#write(this.#behind, passing);
    this.#behind = null;
  }

  /** @param {PlaygroundState} state @param {boolean} passing */
  #write(state, passing) {
    const { history, files } = this.#model;
    const undo = history.flatMap((step) => this.#ids.get(step) ?? []).slice(-KEPT_STEPS);
    const needed = [...files].filter(([path]) => filesIn(state).includes(path));
    this.shelf.save({ state, undo }, { effort: effortOf(state), files: new Map(needed), passing });
    this.#lastWrite = Date.now();
  }

  /** @param {Item} item @returns {PlaygroundState | null} its state, with its files to hand */
  stateOf({ text, files }) {
    const state = stateIn(JSON.parse(text));
    const lost = (/** @type {object} */ part) => filesIn(part).some((path) => !files.has(path));
    if (lost({ network: state.network })) return null;
    for (const [path, file] of files) this.#model.files.set(path, file);
    return lost(state) ? withoutFiles(state) : state;
  }

  /** @returns {Promise<PlaygroundState | null>} what was last on screen. Its Undo comes with it */
  async read() {
    const item = await this.shelf.open();
    if (!item) return null;
    const { undo } = JSON.parse(item.text);
    for (const id of Array.isArray(undo) ? undo.slice(-KEPT_STEPS) : []) {
      const version = await this.shelf.version(id);
      const step = version && this.stateOf(version);
      if (!step) continue;
      this.#ids.set(step, id);
      this.#model.history.push(step);
    }
    const state = this.stateOf(item);
    this.#hadTable = !!state?.data?.table;
    if (!state)
      this.#model.refusal = say(
        "The browser no longer holds the weights that you had open. Open them again.",
      );
    return state;
  }
}
