// One owner's work across a course, and moving it to another browser.
import { crc32 } from "../crc32.js";
import { say } from "../words.js";
import { EMPTY, isUntouched, readHistory, readVersion1, written } from "./history.js";
import { Store } from "./store.js";
import { Work } from "./work.js";

const FORMAT = "forward-lab-progress";
export const BACKUP_VERSION = 2;

/** @typedef {import("./history.js").History} History */
/** @typedef {import("./history.js").Subject & {id: string, title?: string, points?: number, unmarked?: boolean}} Exercise */

/**
 * Reads the whole of it, so that a damaged file changes nothing.
 * @param {any} data untrusted
 * @param {Exercise[]} exercises
 * @param {string} reason where it came from
 * @returns {Map<string, History>} by id
 */
export function readBackup(data, exercises, reason) {
  if (data?.format !== FORMAT) throw new Error(say("This is not a Forward Lab progress file."));
  if (data.version > BACKUP_VERSION)
    throw new Error(say("This file is from a newer Forward Lab. Reload the page and try again."));
  try {
    const read = [readVersion1, readHistory][data.version - 1];
    if (!read || data.exercises.constructor !== Object) throw new TypeError();
    const subject = (/** @type {string} */ id) => exercises.find((each) => each.id === id) ?? {};
    return new Map(
      Object.entries(data.exercises).map(([id, work]) => [id, read(work, subject(id), reason)]),
    );
  } catch {
    throw new Error(say("This progress file is damaged."));
  }
}

/**
 * Changes to shared code are kept apart from the learner's own work, and never count for them.
 * SCORM keeps them with its student, and any other page with the browser.
 * @param {Store} store the learner's own
 */
const linkStore = (store) => (store.owner?.startsWith("course ") ? new Store("") : store);

/** @param {URL} site */
export const playgroundStore = (site) => new Store(`playground ${site.pathname}`);

export class Progress {
  /** @type {Store | null} where the same person's playground is */
  playground = null;

  /**
   * @param {Store} store
   * @param {Exercise[]} exercises
   * @param {Work[]} [works] one for each, where they are not the store's by their ids
   */
  constructor(store, exercises, works) {
    this.store = store;
    this.exercises = exercises;
    this.works = new Map(exercises.map((each, at) => [each.id, works?.[at] ?? this.#open(each)]));
  }

  /** @param {Exercise} exercise */
  #open(exercise) {
    const [work, store] = [new Work(this.store, exercise.id, exercise), linkStore(this.store)];
    work.linked = () =>
      store
        .names("work")
        .filter((name) => /^shared \d+ \S+ (.*)/.exec(name)?.[1] === exercise.id)
        .map((name) => new Work(store, name, exercise));
    return work;
  }

  /** The work on an exercise that began as a link's code. @param {string} link @param {Exercise} exercise */
  linkedWork(link, exercise) {
    return new Work(linkStore(this.store), `${linkKey(link)} ${exercise.id}`, exercise);
  }

  /** Whose work it is, if they have said so. @returns {{name: string, id: string} | null} */
  get student() {
    const known = this.store.read("student");
    return known && { name: String(known.name ?? ""), id: String(known.id ?? "") };
  }

  /** The texts that are here now are noted as theirs. */
  set student(student) {
    const texts = [...this.works.values()].flatMap(({ history: { draft, versions } }) =>
      [draft ?? [], versions].flat(),
    );
    const sums = [...new Set(texts.map(({ code }) => crc32(code)))];
    this.store.write("student", "", { ...student, sums });
  }

  /** What has been written since the work was last given a name. @returns {Map<string, History>} */
  sinceSigning() {
    // Version 2 noted no texts, so only what is in the editors can be taken as new.
    const { sums } = this.store.read("student") ?? {};
    const isNew = (/** @type {{code: string}} */ { code }) => !sums?.includes(crc32(code));
    return new Map(
      [...this.works].map(
        ([
          id,
          {
            history: { draft, versions },
          },
        ]) => [
          id,
          {
            ...EMPTY,
            draft: draft && isNew(draft) ? draft : null,
            versions: sums ? versions.filter(isNew) : [],
          },
        ],
      ),
    );
  }

  /** @param {string} id one of the course's */
  work(id) {
    return /** @type {Work} */ (this.works.get(id));
  }

  /** Whether all of it will be there after a reload. */
  get saved() {
    return [...this.works.values()].every((work) => work.saved);
  }

  /** @returns {string | undefined} */
  get lastOpened() {
    const id = this.store.read("place")?.id;
    return this.works.has(id) ? id : undefined;
  }

  set lastOpened(id) {
    if (id !== this.lastOpened) this.store.write("place", "", { id });
  }

  /** What a progress file holds. */
  backup() {
    const entries = [...this.works]
      .map(([id, work]) => ({ id, work, whole: work.whole }))
      .filter(({ work, whole }) => work.started || work.scoreEver || whole.versions.length)
      .map(({ id, work, whole }) => /** @type {const} */ ([id, written(whole, work.subject)]));
    return { format: FORMAT, version: BACKUP_VERSION, exercises: Object.fromEntries(entries) };
  }

  /**
   * Adds to the work here, and says where each draft went.
   * @param {Map<string, History>} backup
   * @param {string} reason
   */
  merge(backup, reason) {
    /** @type {Record<"taken" | "keptHere" | "unknown", string[]>} */
    const report = { taken: [], keptHere: [], unknown: [] };
    for (const [id, history] of backup) {
      const work = this.works.get(id);
      if (!work) {
        report.unknown.push(id);
        continue;
      }
      const before = work.history.draft?.code;
      work.merge(history, reason);
      const [after, theirs] = [work.history.draft?.code, history.draft?.code];
      if (after !== before) report.taken.push(id);
      else if (theirs !== after && after !== undefined && !isUntouched(theirs ?? "", work.subject))
        report.keptHere.push(id);
    }
    return report;
  }
}

/**
 * A short name for a link's contents, under which changes to them are saved.
 * @param {string} text
 */
export const linkKey = (text) => `shared ${text.length} ${text.slice(-16)}`;
