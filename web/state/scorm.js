// SCORM 1.2: opens the store of the student whom the platform names, and reports what is in it.
import { bareKey } from "./answers.js";
import { bestScores, bestVersion, EMPTY, withoutScores, written } from "./history.js";
import { latestOnly } from "./latest.js";
import { packLink, unpackLink } from "./link.js";
import { BACKUP_VERSION, Progress, readBackup } from "./progress.js";
import { totals } from "./score.js";
import { Store } from "./store.js";

const MAX_SUSPEND_DATA = 4096; // the standard's limit, in characters
const COMMIT_MS = 3000;
const LONGEST_RETRY_MS = 60_000;

/**
 * Moodle serves each upload of a package from a folder with a new number.
 * @param {string} text
 */
const withoutRevision = (text) => text.replace(/(\/mod_scorm\/\w+\/)\d+\//, "$1");

/**
 * Every score, then as many drafts and best answers as fit, the most recently edited first.
 * @param {Progress} progress
 * @param {string} attempt
 */
async function suspendData(progress, attempt) {
  const backup = { ...progress.backup(), attempt };
  const whole = await packLink(backup);
  if (whole.length <= MAX_SUSPEND_DATA) return { text: whole, hasEveryDraft: true };
  const works = Object.keys(backup.exercises)
    .map((id) => progress.work(id))
    .sort((a, b) => (b.history.draft?.savedAt ?? 0) - (a.history.draft?.savedAt ?? 0));
  const levels = works.map(({ history, subject }) => {
    const [tops, best] = [Object.entries(bestScores(history)), bestVersion(history, subject)];
    const bare = (/** @type {[string, number][]} */ some) =>
      Object.fromEntries(
        some.map(([key, n]) => [key === subject.version ? bareKey(subject) : key, n]),
      );
    const scores = { ...EMPTY, carried: bare(tops) };
    const draft = { ...scores, draft: history.draft };
    // A score that comes with its text is not carried too, so that it lapses with that text.
    const carried = bare(tops.filter(([key, n]) => best?.scores?.[key] !== n));
    const all = [scores, draft, { ...draft, carried, versions: best ? [best] : [] }];
    return all.map((each) => written(each, subject));
  });
  let exercises = Object.fromEntries(works.map(({ name }, index) => [name, levels[index][0]]));
  for (const level of [1, 2]) {
    for (const [index, { name }] of works.entries()) {
      const larger = { ...exercises, [name]: levels[index][level] };
      if ((await packLink({ ...backup, exercises: larger })).length <= MAX_SUSPEND_DATA)
        exercises = larger;
    }
  }
  const hasEveryDraft = works.every(
    ({ name, history }) => exercises[name].code === history.draft?.code,
  );
  return { text: await packLink({ ...backup, exercises }), hasEveryDraft };
}

/** @param {number} milliseconds */
function timespan(milliseconds) {
  const seconds = Math.round(milliseconds / 1000);
  return [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60]
    .map((part) => String(part).padStart(2, "0"))
    .join(":");
}

/**
 * A student's work in this browser, with what version 1 kept for any revision of the package.
 * @param {string} owner
 * @param {import("./progress.js").Exercise[]} exercises
 */
function progressOf(owner, exercises) {
  const progress = new Progress(new Store(owner), exercises);
  for (const name of ["draft", "score"].flatMap((kind) => new Store("").names(kind))) {
    for (const [id, work] of progress.works)
      if (withoutRevision(name) === `${owner} ${id}`)
        work.adoptVersion1(new Store(name.slice(0, -id.length - 1)));
  }
  return progress;
}

/** Fires "change" with `status`. */
export class Scorm extends EventTarget {
  /** @type {"reporting" | "refused" | "unreachable" | "no-credit"} */
  status = "reporting";
  #api;
  /** @type {Record<string, string>} what has been set */
  #wanted = {};
  /** @type {Record<string, string>} what the platform is known to have stored */
  #stored = {};
  #attempt = "";
  #hasEveryDraft = false;
  #timer = 0;
  #failures = 0;
  #finished = new AbortController();
  #opened = performance.now();

  /**
   * @param {any} api the platform's, if it could be found
   * @param {import("./progress.js").Exercise[]} exercises
   */
  constructor(api, exercises) {
    super();
    this.#api = api;
    this.progress = new Progress(new Store(null), exercises);
  }

  /** @param {string} name */
  #get(name) {
    return String(this.#api.LMSGetValue(`cmi.${name}`) ?? "");
  }

  /**
   * An API that sends at once may throw when its request fails.
   * @param {"LMSSetValue" | "LMSCommit" | "LMSFinish"} method @param {string[]} values
   */
  #takes(method, ...values) {
    try {
      return String(this.#api[method](...values)) === "true";
    } catch {
      return false;
    }
  }

  /** @param {Record<string, string>} values @returns {boolean} whether all were taken */
  #set(values) {
    return Object.entries(values)
      .map(([name, value]) => this.#takes("LMSSetValue", `cmi.${name}`, value))
      .every(Boolean);
  }

  /** @param {string} path the package's, on the platform */
  async open(path) {
    this.#api?.LMSInitialize(""); // after a reload it says no, but the session may still be open
    const kept = this.#api ? this.#get("suspend_data") : "";
    // What could not be read must not be written over.
    if (!this.#api || (!kept && Number(this.#api.LMSGetLastError?.()))) {
      this.status = "unreachable";
      return;
    }
    const forCredit =
      this.#get("core.credit") !== "no-credit" &&
      !["browse", "review"].includes(this.#get("core.lesson_mode"));
    const student = this.#get("core.student_id");
    const { exercises } = this.progress;
    const owner = `scorm ${withoutRevision(path)} ${student}`;
    if (student) this.progress = progressOf(owner, exercises);
    if (student && !forCredit)
      this.#practise(new Progress(new Store(`practice ${owner}`), exercises));
    this.progress.store.isReported = true;
    await this.#resume(kept, forCredit);
    const location = this.#get("core.lesson_location");
    if (this.progress.works.has(location)) this.progress.lastOpened = location;
    if (!forCredit) {
      this.status = "no-credit";
      return;
    }
    for (const name of ["core.score.raw", "core.lesson_status", "core.lesson_location"])
      this.#stored[name] = this.#get(name);
    this.#stored.suspend_data = kept;
    this.progress.store.watch(this.#report, this.#finished.signal);
    await this.#report();
  }

  /** Practice starts from the student's code, and adds nothing to it. @param {Progress} practice */
  #practise(practice) {
    for (const [id, work] of practice.works)
      work.merge(withoutScores(this.progress.work(id).history), "from-tab");
    this.progress = practice;
  }

  /** @param {string} kept the suspend data @param {boolean} forCredit */
  async #resume(kept, forCredit) {
    const { progress } = this;
    const { store } = progress;
    const here = store.read("attempt") ?? { id: "", committed: true };
    let backup = new Map();
    this.#attempt = here.id;
    if (kept) {
      try {
        const data = await unpackLink(kept, BACKUP_VERSION);
        backup = readBackup(data, progress.exercises, "from-platform");
        this.#attempt = String(data.attempt ?? "");
      } catch {
        store.write("unreadable", "", { kept });
      }
    } else if (here.committed && this.#get("core.entry") !== "resume") {
      // An attempt of which nothing was ever stored looks new to the platform, but is not.
      this.#attempt = crypto.getRandomValues(new Uint32Array(1))[0].toString(36);
    }
    if (this.#attempt !== here.id || !forCredit) {
      for (const work of progress.works.values())
        if (work.scoreEver) work.history = withoutScores(work.history);
      store.write("attempt", "", { id: this.#attempt, committed: !!kept });
    }
    progress.merge(backup, "from-platform");
  }

  #report = latestOnly(async () => {
    const { progress } = this;
    const { share, passed, count } = totals(progress.exercises, (id) => progress.work(id));
    const score = Math.floor(share * 10_000 + 1e-6) / 100; // never rounded up to a pass
    const answered = progress.exercises.every(
      (each) => !each.unmarked || progress.work(each.id).started,
    );
    const improved = score > Number(this.#get("core.score.raw"));
    const status = this.#get("core.lesson_status");
    const finished = ((score === 100 || passed === count) && answered) || status === "completed";
    this.#send({
      ...(improved && { "core.score.min": "0", "core.score.max": "100" }),
      ...(improved && { "core.score.raw": String(score) }),
      ...(status !== "passed" && { "core.lesson_status": finished ? "completed" : "incomplete" }),
      "core.lesson_location": (progress.lastOpened ?? "").slice(0, 255),
      "core.exit": "suspend",
    });
    const { text, hasEveryDraft } = await suspendData(progress, this.#attempt);
    this.#hasEveryDraft = hasEveryDraft;
    this.#send({ suspend_data: text });
    this.#become(this.status);
    if (improved) this.#commit();
    else if (this.#unstored.length) this.#timer ||= setTimeout(() => this.#commit(), COMMIT_MS);
  });

  /** @param {Record<string, string>} values */
  #send(values) {
    if (this.#finished.signal.aborted) return;
    Object.assign(this.#wanted, values);
    if (!this.#set(values)) this.#become("refused");
  }

  get #unstored() {
    return Object.keys(this.#wanted).filter((name) => this.#wanted[name] !== this.#stored[name]);
  }

  #commit() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    if (this.#finished.signal.aborted) return;
    if (this.status === "refused") {
      // Moodle sends a value only when it differs from the last that it tried to send.
      const before = this.#unstored.map((name) => [name, this.#stored[name] ?? ""]);
      const settable = before.map(([name, value]) =>
        name === "core.lesson_status" && /^(not attempted)?$/.test(value)
          ? [name, "browsed"]
          : [name, value],
      );
      this.#set(Object.fromEntries(settable));
      this.#takes("LMSCommit", "");
    }
    const taken = this.#set(this.#wanted);
    if (!this.#takes("LMSCommit", "") || !taken) {
      const wait = Math.min(1000 * 2 ** ++this.#failures, LONGEST_RETRY_MS);
      this.#timer = setTimeout(() => this.#commit(), wait);
      return this.#become("refused");
    }
    this.#failures = 0;
    Object.assign(this.#stored, this.#wanted);
    const { store } = this.progress;
    if (!store.read("attempt")?.committed)
      store.write("attempt", "", { id: this.#attempt, committed: true });
    this.#become("reporting");
  }

  /** @param {Scorm["status"]} status */
  #become(status) {
    const changed = status !== this.status;
    this.status = status;
    // Drafts that do not fit in the suspend data are in the browser or nowhere.
    this.progress.store.heldByPlatform = status === "reporting" && this.#hasEveryDraft;
    if (changed) this.dispatchEvent(new Event("change"));
  }

  /** Ends the session, as the page closes. */
  finish() {
    if (this.status === "unreachable" || this.#finished.signal.aborted) return;
    this.#set({ "core.session_time": timespan(performance.now() - this.#opened) });
    if (this.status !== "no-credit") this.#commit();
    this.#finished.abort();
    clearTimeout(this.#timer);
    this.#takes("LMSFinish", "");
  }
}
