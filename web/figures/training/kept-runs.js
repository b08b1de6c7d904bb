// One side's trained networks, on a shelf. A new run never replaces the one before it.
import { Shelf } from "../../state/shelf.js";

/** @typedef {import("./trainer.js").Run} Run */
/** @typedef {{run: Run, settings?: Record<string, any>, files?: Map<string, Blob>}} Kept */

/** A file may hold anything. @param {{text: string, files: Map<string, Blob>} | null} item @returns {Kept | null} */
export function keptIn(item) {
  const kept = item && JSON.parse(item.text);
  const { parameters, curves, settings } = kept?.run ?? {};
  const sound = typeof parameters === "string" && settings && Array.isArray(curves?.at);
  return sound && Object.values(curves).every(Array.isArray)
    ? { ...kept, files: item?.files }
    : null;
}

export class KeptRuns {
  /** @type {Run | undefined} */
  run;
  /** What the controls were set to. @type {Record<string, any>} */
  settings = {};
  /** Those that it was trained on. @type {Map<string, Blob>} */
  files = new Map();
  /** Whether there is a network besides the one on screen. */
  hasOthers = false;
  #behind = false;

  /** @param {import("../../state/work.js").Work} work @param {string} name */
  constructor(work, name) {
    this.shelf = new Shelf(work.store, `${work.name} ${name}`);
  }

  /** Takes up the last run, unless there is one on screen. */
  async open() {
    const kept = this.run ? null : keptIn(await this.shelf.open());
    if (kept && !this.run) this.take(kept);
    this.hasOthers = await this.shelf.hasOthers();
  }

  /** @param {Kept} kept */
  take({ run, settings = {}, files = new Map() }) {
    Object.assign(this, { run, settings, files });
  }

  /** Puts a run on screen. @param {Run} run @param {boolean} carriesOn from the one that was there */
  advance(run, carriesOn) {
    if (!carriesOn) {
      this.save();
      this.hasOthers ||= this.run?.diverged === false;
      this.shelf.next(false);
    }
    this.run = run;
    this.#behind = true;
  }

  /** @param {Record<string, any>} settings @returns {boolean} whether they have changed */
  adjust(settings) {
    const changed = Object.entries(settings).some(([name, value]) => value !== this.settings[name]);
    this.settings = { ...this.settings, ...settings };
    this.#behind ||= changed;
    return changed;
  }

  save() {
    const { run, settings } = this;
    if (run && this.#behind)
      this.shelf.save(
        { run, settings },
        { effort: run.diverged ? 0 : (run.curves.at.at(-1) ?? 0), files: this.files },
      );
    this.#behind = false;
  }
}
