// The SPLICE protocol: finds out whose work a frame shows, and keeps the platform's copy of it.
import { leftInFrames } from "./elsewhere.js";
import { bestScores, EMPTY, readHistory, readVersion1, written } from "./history.js";
import { Store } from "./store.js";
import { newToken } from "./token.js";
import { Work } from "./work.js";

const PATIENCE_MS = 3000;
const PLAIN_AFTER_MS = 30_000;
const LONGEST_WAIT_MS = 60_000;
const REPORT_EVERY_MS = 800;
const STATE_VERSION = 2;

/** @typedef {import("./history.js").History} History */

/** @param {unknown} state some platforms keep it as text @returns {any} */
function unwrapped(state) {
  try {
    return typeof state === "string" && state ? JSON.parse(state) : state;
  } catch {
    return state;
  }
}

/** What makes a report worth sending. @param {History} history */
function gist(history) {
  const code = history.draft?.code;
  const others = history.versions.filter((each) => each.code !== code);
  return JSON.stringify([code, bestScores(history), others.length]);
}

const isToken = (/** @type {unknown} */ text) =>
  typeof text === "string" && /^\w{1,40}$/.test(text);

/**
 * The work starts out in a store of this visit's own, whose token goes into each report. It moves
 * to a student's store when the platform names one, to an earlier visit's when the platform hands
 * back that one's token, and to the frame's own when the page is no platform. Fires "change".
 */
export class Splice extends EventTarget {
  /**
   * "unsure" follows a reply with no student and no state, and "failed" an error.
   * @type {"waiting" | "plain" | "unsure" | "failed" | "answered"}
   */
  status = "waiting";
  /** @type {ReturnType<typeof leftInFrames>} work in this browser that may be the visitor's */
  left = [];
  /** @type {string | undefined} the student whom the platform names, as JSON */
  user;
  token;
  #exercise;
  #post;
  #asked = new Set();
  /** Gives `#frame` once the frame knows its name. */
  #opening;
  /** This frame's place in the browser, whoever is using it. @type {Store | undefined} */
  #frame;
  /** A state that is not for this exercise, which is handed back with each report. */
  #other = undefined;
  /** The gist of what the platform holds. @type {string | undefined} */
  #held;
  #reported = false;
  /** The last reply said that the platform holds nothing. */
  #heardNothing = false;
  #ranSinceReport = false;
  /** @type {string | undefined} the last text that passed in this visit */
  #passed;
  #declined = false;
  #timer = 0;
  #waited;
  #began = Date.now();
  #firstOwner;

  /**
   * @param {import("./progress.js").Exercise} exercise
   * @param {Promise<string>} owner names this frame in this browser
   * @param {(message: object) => string} post sends to the platform, and gives the message's id
   * @param {unknown} [token] of the visit that goes on, after the frame has reloaded itself
   */
  constructor(exercise, owner, post, token) {
    super();
    this.#exercise = exercise;
    this.#post = post;
    this.token = isToken(token) ? String(token) : newToken();
    this.work = new Work(this.#visit, exercise.id, exercise);
    this.#opening = owner.then((name) => {
      this.#frame = new Store(name);
      this.#noteVisit();
      return this.#frame;
    });
    this.#firstOwner = this.work.store.owner;
    this.work.watch(() => {
      this.#followMove();
      this.#noteVisit();
      this.#timer ||= setTimeout(() => this.report(), REPORT_EVERY_MS);
    });
    this.work.addEventListener("run", (event) => {
      const { code, score } = /** @type {CustomEvent} */ (event).detail;
      if (score === 1) this.#passed = code;
      this.#ranSinceReport = true;
      queueMicrotask(() => this.report());
    });
    this.#keepAsking(PATIENCE_MS);
    this.#waited = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS)).then(async () => {
      if ((await this.#opening).read("plain")) this.#becomePlain();
      if (this.status === "waiting") this.#become("waiting");
    });
    setTimeout(() => this.#giveUp(), PLAIN_AFTER_MS);
  }

  get #visit() {
    return new Store(`visit ${this.token}`);
  }

  /** Records where this visit's work was made, and whether the platform has it. */
  #noteVisit() {
    const { store, started } = this.work;
    const note = { frame: this.#frame?.owner, held: store.heldByPlatform };
    const old = store.read("visit");
    const known = old && old.frame === note.frame && (old.held || !note.held);
    if (started && store.owner === this.#visit.owner && !known) store.write("visit", "", note);
  }

  /** Resolves once the editor is not about to be given this browser's draft. */
  async opened() {
    const answered = new Promise((resolve) => this.addEventListener("change", resolve));
    const { owner } = await this.#opening;
    if (leftInFrames(this.#exercise, String(owner)).some(({ here }) => here))
      await Promise.race([answered, this.#waited]);
  }

  #ask() {
    this.#asked.add(this.#post({ subject: "SPLICE.getState" }));
  }

  /** Silence, an error or an empty reply may each be one request that failed. @param {number} wait */
  #keepAsking(wait) {
    const idle = this.status === "unsure" && wait === LONGEST_WAIT_MS && !this.work.started;
    if (this.status === "answered") return;
    if (!idle) this.#ask();
    setTimeout(() => this.#keepAsking(Math.min(wait * 2, LONGEST_WAIT_MS)), wait);
  }

  /** Where a platform has answered before, the frame's own store could hold any student's work. */
  get #mayBePlain() {
    return this.status === "waiting" && !this.#frame?.read("platform");
  }

  /** Later visits need not wait so long. This one's work stays where it is, and joins them then. */
  async #giveUp() {
    const frame = await this.#opening;
    if (!this.#mayBePlain) return;
    frame.write("plain", "", {});
    this.#become("plain");
  }

  /** With no platform, a frame's work is this browser's, as on the course's own page. */
  #becomePlain() {
    const { work } = this;
    const frame = /** @type {Store} */ (this.#frame);
    if (!this.#mayBePlain) return;
    const visit = this.#workIn(work.store);
    work.moveTo(frame);
    for (const each of leftInFrames(this.#exercise, String(frame.owner)).reverse())
      if (each.here && ![frame.owner, visit.store.owner].includes(each.work.store.owner))
        this.#takeIn(each.work, true);
    this.#takeIn(visit, true, "theirs");
    this.#become("plain");
  }

  /** @param {Store} store */
  #workIn(store) {
    return new Work(store, this.work.name, this.#exercise);
  }

  /** @param {Work} other @param {boolean} moves @param {"mine" | "theirs"} [prefer] */
  #takeIn(other, moves, prefer) {
    if (!other.started) return;
    const own = this.#workIn(this.work.store);
    this.work.merge(other.history, "from-tab", prefer);
    import("./belongings.js")
      .then(({ handOverNetworks }) => handOverNetworks(other, own, moves))
      .catch(() => {});
    if (!moves || !own.store.isSaved("work", own.name)) return;
    const mayBeOpen =
      other.store.owner !== this.#frame?.owner && other.store.owner !== this.#firstOwner;
    if (mayBeOpen) other.store.write("moved", "", { to: own.store.owner, at: Date.now() });
    other.remove();
    other.store.remove("visit");
  }

  /** Another tab has taken this one's work for its own, and the two now share it. */
  #followMove() {
    const { to, at } = this.work.store.read("moved") ?? {};
    if (!(at > this.#began)) return;
    this.token = /^visit (\w+)$/.exec(to)?.[1] ?? this.token;
    this.work.moveTo(new Store(to));
  }

  /** @param {any} state untrusted @returns {History} */
  #read(state) {
    if (!state || (typeof state === "object" && !Object.keys(state).length)) return EMPTY;
    try {
      if (state.exercise !== this.#exercise.id) throw new TypeError();
      this.#other ??= state.other;
      if (state.version === STATE_VERSION) return readHistory(state);
      const { code, savedAt, best: score = 0 } = state;
      const old = { code, savedAt: Number(savedAt) || 0, score };
      return readVersion1(old, this.#exercise, "from-platform");
    } catch {
      this.#other = state;
      return EMPTY;
    }
  }

  /** @param {any} reply a message from the platform */
  async hear(reply) {
    if (reply?.subject !== "SPLICE.getState.response" || !this.#asked.has(reply.message_id)) return;
    const frame = await this.#opening;
    const { user_id: id, context_id: context, error } = reply;
    // Canvas says this to every message that it does not know: it holds no state, and never will.
    if (error?.code === "unsupported_subject") return this.#becomePlain();
    this.#asked.delete(reply.message_id);
    const state = unwrapped(reply.state);
    const failed = !!error || (!!state?.exercise && state.version > STATE_VERSION);
    const user = id || id === 0 ? JSON.stringify(id) : undefined;
    const answered = this.status === "answered";
    if ((answered && failed) || ((answered || this.user) && user !== this.user)) return;
    if (!frame.read("platform")) frame.write("platform", "", {});

    const echo = this.#reported && state?.visit === this.token;
    const saved = failed || echo ? EMPTY : this.#read(state);
    const stores = echo || saved !== EMPTY;
    if (answered && !stores) return;
    if (saved !== EMPTY) this.token = !user && isToken(state.visit) ? state.visit : this.token;
    this.user = user;
    const student = user && new Store(`${frame.owner} ${JSON.stringify([id, context])}`);
    this.#join(student || this.#visit, saved, user ? undefined : "theirs");
    this.work.store.heldByPlatform = stores;
    this.#noteVisit();
    if (failed) return this.#become("failed");

    // Runestone leaves the state out for a new reader, and also when it could not fetch theirs.
    // A platform that says outright that it holds none is believed the second time.
    const nothing = !stores && state !== undefined;
    const sure = stores || !!user || this.#other !== undefined || (nothing && this.#heardNothing);
    if (!sure && nothing) this.#ask();
    this.#heardNothing = nothing;
    if (sure && !echo) this.#held = gist(saved);
    this.#become(sure ? "answered" : "unsure");
  }

  /**
   * Brings the platform's work and this visit's together in one store.
   * @param {Store} store @param {History} saved @param {"theirs"} [prefer]
   */
  #join(store, saved, prefer) {
    const { work } = this;
    const before = this.#workIn(work.store);
    const moves = store.owner !== before.store.owner;
    // What was typed before the saved work could be seen displaces it only by scoring higher.
    const better = before.score > written(saved, this.#exercise).score;
    if (!moves) return work.merge(saved, "from-platform", better ? "mine" : "theirs");
    work.moveTo(store);
    work.merge(saved, "from-platform", prefer);
    // The frame's own store may hold an earlier visitor's work, so it is only offered.
    if (before.store.owner === this.#frame?.owner) this.#passed = undefined;
    else this.#takeIn(before, true, before.score > work.score ? "theirs" : "mine");
  }

  /** Takes work that was left in this browser as the visitor's own. @param {Splice["left"][number]} chosen */
  claim({ work, here }) {
    this.#takeIn(work, here, "theirs");
    this.#ranSinceReport = true;
    this.decline();
  }

  /** The work that is left stays in the browser, for whoever made it. */
  decline() {
    this.#declined = true;
    this.#become(this.status);
  }

  /** The visitor says that the platform holds nothing of theirs that a report could replace. */
  sendAnyway() {
    if (this.status === "unsure") this.#become("answered");
  }

  /** @param {Splice["status"]} status */
  #become(status) {
    const { work } = this;
    const offered = (/** @type {Splice["left"][number]} */ { work: other, here }) =>
      other.store.owner !== work.store.owner &&
      (!work.started || (here && (status !== "answered" || other.savedAt > work.savedAt)));
    const all = this.#declined ? [] : leftInFrames(this.#exercise, String(this.#frame?.owner));
    this.left = all.filter(offered).sort((a, b) => Number(b.here) - Number(a.here));
    this.status = status;
    work.store.isReported = status === "answered";
    this.report();
    this.dispatchEvent(new Event("change"));
  }

  /** What may be sent. A report replaces what the platform holds, so unseen it is only a pass. */
  get #due() {
    const { history, score, store } = this.work;
    if (this.status === "answered")
      return (this.#ranSinceReport || gist(history) !== this.#held) && history;
    if (this.status === "failed" || !this.#ranSinceReport) return false;
    if (store.owner !== this.#frame?.owner) return score === 1 && history;
    // The rest of the frame's own store may be an earlier visitor's.
    const pass = history.versions.find(({ code }) => code === this.#passed);
    return !!pass && { ...EMPTY, draft: pass, versions: [pass] };
  }

  /** Sends what is due. */
  report() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    const { work, status } = this;
    const history = this.#due;
    if (!history) return;
    [this.#ranSinceReport, this.#reported, this.#held] = [false, true, gist(history)];
    const state = written(history, this.#exercise);
    // After the exercise has changed, the platform's score stands until the code is graded again.
    const score = status === "answered" && work.outdated ? work.scoreEver : state.score;
    const names = { version: STATE_VERSION, exercise: work.name, visit: this.token };
    this.#post({
      subject: "SPLICE.reportScoreAndState",
      score,
      state: { ...names, ...state, other: this.#other },
    });
    // Only reading it back shows that the platform keeps it.
    if (!work.store.heldByPlatform && status !== "plain") this.#ask();
  }
}
