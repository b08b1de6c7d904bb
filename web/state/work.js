// One owner's work on one exercise. Tabs and elements that open the same work share it as it is typed.
import { codeFor, scoreKeys } from "./answers.js";
import { difference } from "./difference.js";
import {
  asOfToday,
  bestBy,
  bestScores,
  bestVersion,
  EMPTY,
  isUntouched,
  merged,
  readHistory,
  readMistake,
  readVersion1,
  thinned,
  topScore,
  withMistakes,
  withVersion,
  written,
} from "./history.js";
import { askBeforeLeaving } from "./leaving.js";

const LARGE_DELETION = 40; // characters

/** @typedef {import("./history.js").History} History */
/** @typedef {import("./history.js").Text} Text */
/** @typedef {import("./store.js").Store} Store */
/** @typedef {Omit<import("./history.js").Mistake, "at">} Named */
/** @typedef {{score: number, diagnosis?: Named | null, mistakes?: Named[]}} Graded a quiz has `mistakes` */

/** @type {WeakMap<object, History | null>} each stored record as read, or null if it is damaged */
const histories = new WeakMap();

/** Version 1 records that have been taken in, but may not have been removed. */
const adopted = new WeakSet();

/** @type {Set<Work>} those whose last write failed */
const unsaved = new Set();
askBeforeLeaving(() => [...unsaved].some((work) => work.started && !work.saved));

/** @param {object | null} record */
function historyIn(record) {
  if (!record) return null;
  try {
    if (!histories.has(record)) histories.set(record, readHistory(record));
  } catch {
    histories.set(record, null);
  }
  return histories.get(record) ?? null;
}

/** @param {string} text */
const plain = (text) => text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");

/** Fires "run" with a run's code and score once recorded, and "move" when its owner changes. */
export class Work extends EventTarget {
  /** @type {() => Work[]} the same exercise as it was changed in shared links */
  linked = () => [];

  /**
   * @param {Store} store
   * @param {string} name
   * @param {import("./history.js").Subject} subject
   */
  constructor(store, name, subject) {
    super();
    this.store = store;
    this.name = name;
    this.subject = subject;
    this.adoptVersion1(store);
  }

  /**
   * Takes in the records that version 1 kept, and removes them once that has been saved.
   * @param {Store} store
   */
  adoptVersion1(store) {
    const [draft, score] = ["draft", "score"].map((kind) => {
      const record = store.read(kind, this.name);
      return record && !adopted.has(record) && adopted.add(record) && record;
    });
    const text = typeof draft?.code === "string" && { ...draft, savedAt: +draft.savedAt || 0 };
    const best = score?.best > 0 && score.best <= 1 ? Number(score.best) : 0;
    if (!text && !best) return;
    const old = readVersion1({ ...text, score: best }, this.subject, "from-tab");
    const { history, subject } = this;
    this.history = history === EMPTY ? old : merged(history, old, subject, "from-tab");
    if (!this.store.isSaved("work", this.name)) return;
    if (text) store.remove("draft", this.name);
    if (best) store.remove("score", this.name);
  }

  /** @returns {History} */
  get history() {
    const own = historyIn(this.store.read("work", this.name)) ?? EMPTY;
    const rival = historyIn(this.store.readRival("work", this.name));
    return asOfToday(rival ? merged(own, rival, this.subject, "from-tab") : own, this.subject);
  }

  set history(history) {
    const { store, name } = this;
    const old = store.read("work", name);
    if (old && !historyIn(old)) store.write("unreadable:work", name, old);
    const { undoable, diverged } = history;
    const record = { version: 2, ...written(history, this.subject), undoable, diverged };
    if (!store.write("work", name, record)) unsaved.add(this);
    store.protect();
  }

  /** With the texts from shared links among its versions. Their scores never count here. */
  get whole() {
    const { history } = this;
    const texts = this.linked().flatMap(({ history: { versions, draft } }) =>
      [...versions, draft ?? []].flat(),
    );
    const versions = texts.map(({ code, savedAt, questions }) => ({
      code,
      savedAt,
      questions,
      reason: "in-link",
    }));
    return versions.length
      ? merged(history, { ...EMPTY, versions }, this.subject, "in-link")
      : history;
  }

  /** Leaves nothing of it in the store. */
  remove() {
    for (const kind of ["work", "unreadable:work", "draft", "score"])
      this.store.remove(kind, this.name);
  }

  /** Shows another owner's work from now on. Nothing comes along. @param {Store} store */
  moveTo(store) {
    this.store = store;
    this.adoptVersion1(store);
    this.dispatchEvent(new Event("move"));
  }

  /** @param {() => void} listener @param {AbortSignal} [signal] */
  watch(listener, signal) {
    let watching = new AbortController();
    const follow = () => {
      watching.abort();
      watching = new AbortController();
      this.store.watch(listener, watching.signal, "work", this.name);
    };
    follow();
    this.addEventListener("move", follow, { signal });
    this.addEventListener("move", listener, { signal });
    signal?.addEventListener("abort", () => watching.abort());
  }

  /** Where the work will be after a reload. @returns {"browser" | "platform" | null} */
  get saved() {
    if (this.store.heldByPlatform) return "platform";
    return this.store.isSaved("work", this.name) ? "browser" : null;
  }

  /** When it was last changed or run. */
  get savedAt() {
    const { draft, versions } = this.history;
    return Math.max(draft?.savedAt ?? 0, ...versions.map(({ savedAt }) => savedAt));
  }

  get started() {
    const { draft, versions } = this.history;
    return !!draft || versions.length > 0;
  }

  get starter() {
    return this.subject.starter ?? "";
  }

  /** @param {Text} text */
  #codeOf(text) {
    return codeFor(text, this.subject.questionKeys);
  }

  /** @param {string} code @returns {Text} */
  #text(code) {
    return { code, savedAt: Date.now(), questions: this.subject.questionKeys };
  }

  get code() {
    const { draft } = this.history;
    return draft ? this.#codeOf(draft) : this.starter;
  }

  /** Typing. An edit that takes much away, or answers to questions that have gone, keeps a version. */
  set code(text) {
    const [old, code] = [this.history.draft?.code ?? "", plain(text)];
    if (code === this.code) return;
    const { from, to } = difference(old, code);
    const muchGoes = to - from >= Math.min(LARGE_DELETION, Math.max(old.length / 2, 2));
    const history = muchGoes || old !== this.code ? this.#keeping("before-replace") : this.history;
    this.history = { ...history, draft: this.#text(code), undoable: false };
  }

  /** The history with the draft as its last version. @param {string} reason */
  #keeping(reason) {
    const { history, subject } = this;
    const { draft } = history;
    if (!draft || isUntouched(draft.code, subject)) return history;
    return thinned(withVersion(history, { ...draft, savedAt: Date.now(), reason }), subject);
  }

  /** Keeps the draft as a version. @param {string} reason */
  keep(reason) {
    if (this.history.draft) this.history = this.#keeping(reason);
  }

  /**
   * Replaces all of the text, and keeps what was there.
   * @param {string} text
   * @param {string} reason why the old text was kept
   */
  replace(text, reason = "before-replace") {
    const code = plain(text);
    if (code === this.code) return;
    const undoable = !isUntouched(this.code, this.subject);
    const draft = code === this.subject.starter ? null : this.#text(code);
    this.history = { ...this.#keeping(reason), draft, undoable };
  }

  /** A script's change, which keeps the old text and is not the learner's to undo. @param {string} text */
  setCode(text) {
    if (plain(text) === this.code) return;
    const draft = this.#text(plain(text));
    this.history = { ...this.#keeping("before-replace"), draft, undoable: false };
  }

  reset() {
    this.replace(this.starter, "before-reset");
  }

  /** Makes text from elsewhere the draft, and keeps both. @param {string} code @param {string} reason */
  receive(code, reason) {
    if (code === this.code) return;
    this.history = withVersion(this.history, { ...this.#text(plain(code)), reason });
    this.replace(code, "before-merge");
  }

  get canUndo() {
    return !!this.history.undoable;
  }

  undo() {
    const last = this.history.versions.at(-1);
    if (last && this.canUndo) this.restore(this.#codeOf(last));
  }

  /** @param {string} code */
  restore(code) {
    const history = this.#keeping("before-restore");
    this.history = { ...history, draft: this.#text(code), undoable: false, diverged: false };
  }

  /** @param {History} theirs @param {string} reason @param {"mine" | "theirs"} [prefer] */
  merge(theirs, reason, prefer) {
    if (theirs === EMPTY) return;
    this.history = merged(this.history, theirs, this.subject, reason, prefer);
  }

  /** The learner knows that two drafts met. */
  acknowledge() {
    if (this.history.diverged) this.history = { ...this.history, diverged: false };
  }

  /** Newest first. `score` is from the exercise as it is now. */
  get versions() {
    const all = this.whole.versions.map((each) => ({
      code: this.#codeOf(each),
      savedAt: each.savedAt,
      reason: each.reason,
      score: each.scores?.[this.#version] ?? null,
    }));
    return all.reverse().sort((a, b) => b.savedAt - a.savedAt);
  }

  get #version() {
    return this.subject.version ?? "";
  }

  /**
   * Keeps the text that is about to be run.
   * @returns {(result: Graded) => void} records how it did
   */
  attempt() {
    const { code, store } = this;
    this.keep("run");
    return (result) => {
      // The owner may have changed meanwhile, and left this text behind.
      const theirs = store === this.store || this.versions.some((each) => each.code === code);
      if (theirs) this.#record(code, result);
    };
  }

  /** @param {string} code @param {Graded} result */
  #record(code, { score, diagnosis, mistakes = diagnosis ? [diagnosis] : [] }) {
    const text = this.#text(code);
    const scores = { [this.#version]: score >= 0 && score <= 1 ? Number(score) : 0 };
    const met = mistakes.map((each) => ({ ...each, id: `${each.id}`, title: `${each.title}` }));
    const history = withMistakes(
      withVersion(this.history, { ...text, reason: "run", scores }),
      met.map((mistake) => readMistake({ ...mistake, at: text.savedAt })),
    );
    this.history = thinned(history, this.subject);
    this.dispatchEvent(new CustomEvent("run", { detail: { code, score } }));
  }

  /** The best under the exercise as it is now: 1 is a pass. */
  get score() {
    return bestScores(this.history)[this.#version] ?? 0;
  }

  /** Whether the text in the editor has passed the exercise as it is now. */
  get passes() {
    const { code } = this;
    return this.history.versions.some(
      (each) => each.scores?.[this.#version] === 1 && this.#codeOf(each) === code,
    );
  }

  /** The code that scored best, which a score from version 1 does not have. */
  get best() {
    const best = bestVersion(this.history, this.subject);
    return best ? { code: this.#codeOf(best), score: best.scores?.[this.#version] ?? 0 } : null;
  }

  /** The best under any version of the exercise. */
  get scoreEver() {
    return topScore(bestScores(this.history));
  }

  /** Code that might beat the best score, but has not been graded since the exercise changed. */
  get toRegrade() {
    const { score } = this;
    const found = bestBy(this.history.versions, ({ scores = {} }) =>
      this.#version in scores || topScore(scores) <= score ? 0 : topScore(scores),
    );
    return found ? this.#codeOf(found) : null;
  }

  /** Gives old code its score under today's exercise. @param {string} code @param {number} score */
  regrade(code, score) {
    const versions = this.history.versions.map((each) =>
      this.#codeOf(each) === code
        ? { ...each, scores: { [scoreKeys(each, this.subject).today]: score, ...each.scores } }
        : each,
    );
    this.history = { ...this.history, versions };
  }

  /** The exercise has changed, and what the work is worth now is not yet known. */
  get outdated() {
    const graded = this.#version in bestScores(this.history);
    return this.toRegrade !== null || (!graded && this.scoreEver > 0);
  }
}
