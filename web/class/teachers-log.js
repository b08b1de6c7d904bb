// Every mark and comment that a teacher has given. Entries are only ever added, each naming those
// that it replaces, so tabs and assistants merge by taking the union, and nothing is written over.
import { siteRoot } from "../site.js";
import { newId } from "../state/token.js";
import { getAll, put, remove } from "../state/vault.js";
import { say } from "../words.js";

const FORMAT = "forward-lab-marks";
const MAX_FILE_BYTES = 50_000_000;
export const MAX_COMMENT = 5000;
export const EVERYONE = "*";

const shelf = `class marks ${siteRoot.pathname}`;

/**
 * What a mark or a comment is for.
 * @typedef {object} Target
 * @property {string} student
 * @property {string} exercise
 * @property {string} field
 * @property {string} answer changes with their answer, and for a mark with what it is out of
 * @property {string[]} [files] their files' digests, where another student goes by the same name
 */
/**
 * @typedef {Omit<Target, "files"> & {id: string, file: string, value: number | string | null,
 *   at: number, over: string[], from?: string}} Entry `from` is the file that brought it here
 */
/**
 * @typedef {object} Standing
 * @property {any} value null if there is none, or while it is in doubt
 * @property {"outdated" | "conflict"} [doubt]
 * @property {Entry[]} options the entries in force
 * @property {Entry[]} all
 */

/** @param {Omit<Target, "answer">} target */
const keyOf = ({ student, exercise, field }) => JSON.stringify([student, exercise, field]);

/** @param {any} each @returns {each is Entry} */
function isEntry(each) {
  const { id, student, exercise, field, answer, file, value, at, over } = each ?? {};
  const texts = [id, student, exercise, field, answer, file, ...(Array.isArray(over) ? over : [0])];
  if (!texts.every((text) => typeof text === "string") || !Number.isFinite(at)) return false;
  const isMark = field.startsWith("mark");
  return (
    value === null || (isMark ? Number.isFinite(value) && value >= 0 : typeof value === "string")
  );
}

/** @param {string} text untrusted @returns {Entry[] | null} null if it is some other file */
function entriesIn(text) {
  if (!text.slice(0, 200).includes(FORMAT)) return null;
  try {
    const { version, entries } = JSON.parse(text);
    if (version === 1 && entries.every(isEntry)) return entries;
  } catch {
    // It gets the same words as one that parses.
  }
  throw new Error(
    say("This file of marks is damaged, or from a later release. Nothing was taken from it."),
  );
}

export class TeachersLog extends EventTarget {
  /** @type {Map<string, Entry>} by id */
  #entries = new Map();
  /** @type {Map<string, Entry[]>} by `keyOf` */
  #byKey = new Map();
  #visit = newId();
  #tabs = new BroadcastChannel(shelf);
  /** The browser would not store the last change. */
  isUnsaved = false;
  loaded = this.#load();

  constructor() {
    super();
    this.#tabs.onmessage = ({ data }) => (data === "removed" ? this.#clear() : this.#load());
  }

  get entries() {
    return [...this.#entries.values()];
  }

  async #load() {
    const stored = await getAll(shelf);
    if (this.#take(stored.flatMap(({ text }) => entriesIn(text) ?? []))) this.#changed();
  }

  /** @param {Entry[]} entries @returns {number} how many were new */
  #take(entries) {
    const before = this.#entries.size;
    for (const entry of entries) {
      if (this.#entries.has(entry.id)) continue;
      this.#entries.set(entry.id, entry);
      this.#byKey.set(keyOf(entry), [...(this.#byKey.get(keyOf(entry)) ?? []), entry]);
    }
    return this.#entries.size - before;
  }

  /** Each visit stores all that it knows under its own name, so an old one can be dropped. */
  async #store() {
    this.#changed();
    const item = { shelf, id: this.#visit, savedAt: Date.now(), effort: 1, files: new Map() };
    const isUnsaved = !(await put({ ...item, text: this.text(this.entries) }));
    this.#tabs.postMessage("stored");
    if (isUnsaved === this.isUnsaved) return;
    this.isUnsaved = isUnsaved;
    this.#changed();
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }

  #clear() {
    this.#entries.clear();
    this.#byKey.clear();
    this.#changed();
  }

  /** @param {Target} target @returns {Standing} */
  read(target) {
    const named = this.#byKey.get(keyOf(target)) ?? [];
    const all = named.filter(({ file }) => target.files?.includes(file) ?? true);
    const replaced = new Set(all.flatMap(({ over }) => over));
    const given = all.filter(({ id, value }) => !replaced.has(id) && value !== null);
    const fitting = given.filter(({ answer }) => answer === target.answer);
    const options = [...new Map((fitting[0] ? fitting : given).map((e) => [e.value, e])).values()];
    const doubt = options[0] && !fitting[0] ? "outdated" : options[1] ? "conflict" : undefined;
    return { value: doubt ? null : (options[0]?.value ?? null), doubt, options, all };
  }

  /** @param {Target & {file?: string}} target @param {Entry["value"]} value null takes it away */
  write(target, value) {
    const { value: old, doubt, all } = this.read(target);
    if (value === old && !doubt) return;
    const { student, exercise, field, answer, file = "" } = target;
    const replaced = new Set(all.flatMap(({ over }) => over));
    const over = all.map(({ id }) => id).filter((id) => !replaced.has(id));
    this.#take([
      { id: newId(), student, exercise, field, answer, file, value, at: Date.now(), over },
    ]);
    this.#store();
  }

  /** @param {Entry[]} entries */
  text(entries) {
    return JSON.stringify({ format: FORMAT, version: 1, entries });
  }

  /** @param {File} file @returns {Promise<number | null>} how many were new, if it holds marks */
  async merge(file) {
    if (!(await file.slice(0, 200).text()).includes(FORMAT)) return null;
    if (file.size > MAX_FILE_BYTES)
      throw new Error(say("This file of marks is past the limit of 50 MB."));
    await this.loaded;
    const entries = entriesIn(await file.text()) ?? [];
    const count = this.#take(entries.map((each) => ({ ...each, from: file.name })));
    await this.#store();
    return count;
  }

  async removeAll() {
    await remove(shelf);
    this.#tabs.postMessage("removed");
    this.#clear();
  }
}
