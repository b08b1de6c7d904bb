// The versions of one large piece of work, such as a trained network. A page writes only to
// versions that it began itself, so no tab can write over what it has not read.
import { adoptOldFiles } from "./old-files.js";
import { newId } from "./token.js";
import { FOR_THIS_VISIT, get, getAll, hasFailed, list, put, stampOf } from "./vault.js";

/** @typedef {import("./vault.js").Item} Item */
/** @typedef {import("./vault.js").Label} Label */

/** @param {import("./store.js").Store} store */
export const shelfName = (store, name = "") =>
  (store.owner === null ? FOR_THIS_VISIT : "") + store.fullName(name);

export class Shelf {
  #store;
  /** @type {Label | null} the version that is on screen */
  current = null;
  /** What the next save goes into, if this page has begun a version. @type {{id: string, continues?: string} | null} */
  #own = null;

  /** @param {import("./store.js").Store} store @param {string} name */
  constructor(store, name) {
    this.#store = store;
    this.name = shelfName(store, name);
  }

  get #tabKey() {
    return `forward-lab:shelf:${this.name}`;
  }

  /** @param {Label} label */
  #show({ shelf, id, savedAt, effort }) {
    this.current = { shelf, id, savedAt, effort };
    try {
      if (this.#store.owner !== null) sessionStorage.setItem(this.#tabKey, id);
    } catch {
      // A reload then opens the newest.
    }
  }

  /** @returns {Promise<Item | null>} what this tab showed before a reload, or else the newest */
  async open() {
    await adoptOldFiles();
    const labels = (await list(this.name)).filter(({ shelf }) => shelf === this.name);
    const [navigation] = /** @type {any[]} */ (performance.getEntriesByType("navigation"));
    let last = null;
    try {
      if (navigation?.type === "reload") last = sessionStorage.getItem(this.#tabKey);
    } catch {
      // Storage is blocked.
    }
    const label = labels.find(({ id }) => id === last) ?? labels[0];
    const item = label ? await get(label) : null;
    if (item && !this.#own) this.#show(item);
    return item;
  }

  /** @returns {Promise<Item[]>} newest first, with those of the shelves whose names go on from its */
  versions() {
    return getAll(this.name);
  }

  /** Whether it holds something worth going back to, which is neither on screen nor carried on from. */
  async hasOthers() {
    const labels = await list(this.name);
    const continued = new Set(labels.map(({ continues }) => continues));
    return labels.some(
      (each) => each.effort && each.id !== this.current?.id && !continued.has(stampOf(each)),
    );
  }

  /** @param {string} id */
  version(id) {
    return get({ shelf: this.name, id, savedAt: 0, effort: 0 });
  }

  /**
   * Leaves the current version as it is. The next save begins another.
   * @param {boolean} carriesOn whether that will hold all that this one does
   */
  next(carriesOn) {
    const continues = carriesOn && this.current ? stampOf(this.current) : undefined;
    this.#own = { id: newId(), continues };
  }

  /**
   * @param {unknown} value
   * @param {{effort: number, files?: Map<string, Blob>, passing?: boolean}} about a passing change,
   *   such as a moved input, does not make this the newest version
   */
  save(value, { effort, files = new Map(), passing }) {
    if (!this.#own) this.next(true);
    const own = /** @type {{id: string}} */ (this.#own);
    const savedAt = passing ? (this.current?.savedAt ?? 0) : Date.now();
    const item = { ...own, shelf: this.name, savedAt, effort, text: JSON.stringify(value), files };
    this.#show(item);
    if (!passing) this.#store.protect();
    return put(item);
  }

  /** Whether some version is in memory alone. */
  get failed() {
    return hasFailed(this.name);
  }
}
