// One element's work on one exercise: its runs, its console and its figures.
import { python } from "../runtime/python.js";
import { fetchFile } from "../site.js";
import { say, wording } from "../words.js";
import { FigureModel } from "./figure-model.js";
import { unfinishedResult } from "./unfinished.js";

const MAX_TRANSCRIPT = 300;
const TYPING_PAUSE_MS = 400;
const ECHO_AFTER_MS = 200;
const RESTARTED = wording(
  "Python has had to start again, so the names that were set here are gone.",
);
// Code that ended in one of these is not run again for the figures or the prompt.
const UNRUNNABLE =
  /^(TimeLimit|Stopped|Crashed|Unavailable|Refused|MemoryError|OutputLimit|SyntaxError|IndentationError|TabError)$/;

// These say nothing about the code, so they are no attempt.
const UNGRADED = /^(Stopped|Unavailable|Refused)$/;

export const MARKED_LATER = wording(
  "Your answers are saved here, and marked when you hand them in.",
);

let sessions = 0;

/** @typedef {{code: string, questions?: string[], figures?: Record<string, object>}} Shared */

/** @param {Record<string, string>} urls */
const loaders = (urls) =>
  Object.fromEntries(
    Object.entries(urls).map(([path, url]) => [path, async () => (await fetchFile(url)).blob()]),
  );

export class Session extends EventTarget {
  #id = String(++sessions);
  #stopping = new AbortController();
  /** @type {{code: string, result: Promise<RunResult>}[]} */
  #runs = [];
  #started = 0;
  #shown = 0;
  #prompts = 0;
  #warm = false;
  /** Something has been typed at the prompt, whose names a restart of Python would lose. */
  #hasTyped = false;
  #regrading = false;
  /** @type {string | null} the last text that was run again unasked */
  #recalled = null;
  /** The earlier exercises' answers that the last run could import. */
  #answers = {};
  /**
   * The code that the figures were last asked to draw.
   * @type {string | null}
   */
  #drawn = null;
  /**
   * The code that the figures and the prompt may run: never text that the learner has not run themselves.
   * @type {string | null}
   */
  #runnable = null;
  /**
   * The text that `result` and `lines` are about.
   * @type {string | null}
   */
  ranCode = null;
  /** @type {RunResult | null} */
  result = null;
  /** @type {TranscriptEntry[]} */
  transcript = [];
  /** @type {TranscriptEntry[] | null} what stands in its place while code is running */
  live = null;
  /** @type {LineNote[]} */
  lines = [];
  /** @type {Test[]} the answers to a withheld quiz that could not be marked as they stand */
  unreadable = [];

  /**
   * @param {Exercise} exercise
   * @param {import("./work.js").Work} work
   * @param {import("./imports.js").Imports} imports
   * @param {AbortSignal} signal ends the session
   * @param {Shared | null} shared
   */
  constructor(exercise, work, imports, signal, shared) {
    super();
    this.exercise = exercise;
    this.work = work;
    this.imports = imports;
    this.signal = signal;
    work.watch(() => this.#workChanged(), signal);
    const model = (/** @type {string} */ name, /** @type {any} */ opening) => {
      const draw = (/** @type {object} */ state, stop = this.signal) =>
        this.#draw(name, state, stop);
      return Object.assign(new FigureModel(opening, draw), { place: { work, name } });
    };
    this.figures = new Map(
      Object.entries(exercise.openings).map(([name, view]) => [name, model(name, view)]),
    );
    this.diagram =
      this.figures.get("network") ?? this.figures.get("walk") ?? this.figures.get("gradients");
    if (!this.diagram && !exercise.questions) this.figures.set("lines", model("lines", {}));
    for (const [name, figure] of this.figures) {
      const state = shared?.figures?.[name];
      if (state && Object.keys(state).length) figure.set(state);
    }
    python.addEventListener("status", () => this.#catchUp(), { signal });
    signal.addEventListener("abort", () => this.#close());
    this.#catchUp();
  }

  get running() {
    return this.#runs.length + this.#prompts > 0;
  }

  /** The page cannot mark these answers, and there is no code in them to run. */
  get isOnlyKept() {
    return this.exercise.unmarked && !!this.exercise.questions;
  }

  /** Whether `result` is about the text that is in the editor now. */
  get isCurrent() {
    return this.work.code === this.ranCode;
  }

  /** @returns {Shared} */
  get shareable() {
    return {
      code: this.work.code,
      questions: this.exercise.questionKeys,
      figures: Object.fromEntries([...this.figures].map(([name, each]) => [name, each.shareable])),
    };
  }

  /** Pressing Run again on the same code joins the run in progress. */
  run() {
    const { code } = this.work;
    if (this.isOnlyKept) {
      this.work.keep("run");
      return Promise.resolve(unfinishedResult(this.exercise.id, { message: say(MARKED_LATER) }));
    }
    const last = this.#runs.at(-1);
    if (last?.code === code) return last.result;
    const number = ++this.#started;
    const { answers, unproven } = this.imports;
    const record = this.work.attempt();
    const { show, soFar } = this.#follow((entries) => {
      if (!this.#runs.some((each) => each.result === result)) return;
      this.live = entries;
      this.dispatchEvent(new Event("output"));
      this.#changed();
    });
    /** @type {Promise<RunResult>} */
    const result = this.#ask(
      { op: "run", code, answers, unproven },
      { signal: this.#stopping.signal, show },
    )
      .catch((error) => {
        const unfinished = unfinishedResult(this.exercise.id, error);
        return { ...unfinished, transcript: [...soFar(), ...unfinished.transcript] };
      })
      .then((/** @type {RunResult} */ finished) => {
        this.live = null;
        this.#runs = this.#runs.filter((each) => each.result !== result);
        if (!UNGRADED.test(finished.error?.type ?? "")) record(finished);
        // A run that had to wait for a download can finish after a later one.
        if (number <= this.#shown) this.#changed();
        else if (!this.signal.aborted) this.#show(code, answers, finished, true);
        this.#shown = Math.max(this.#shown, number);
        return finished;
      });
    this.#runs.push({ code, result });
    this.#changed();
    return result;
  }

  /**
   * One call's output. Stop takes effect at once, so the last of it may have to join the transcript.
   * @param {(entries: TranscriptEntry[]) => void} onOutput
   */
  #follow(onOutput) {
    /** @type {TranscriptEntry[]} */
    let before = [];
    const show = (/** @type {TranscriptEntry[]} */ now) => {
      const at = this.transcript.indexOf(before[0]);
      if (at >= 0) {
        this.transcript = this.transcript.toSpliced(at, before.length, ...now);
        this.#changed();
      }
      before = now;
      onOutput(now);
    };
    return { show, soFar: () => before };
  }

  stop() {
    this.#stopping.abort();
    this.#stopping = new AbortController();
    this.#runs = [];
  }

  /** For the editor's help, which knows the arguments from the examples. @param {object} request */
  assist(request) {
    return this.#ask(request);
  }

  /**
   * @param {string} typed
   * @param {(entries: TranscriptEntry[]) => void} [onOutput] hears what it shows, while it runs
   * @returns {Promise<TranscriptEntry[] | null>} what it showed, or null for half a statement
   */
  async evaluate(typed, onOutput) {
    const request = {
      op: "console",
      typed,
      code: this.#runnable ?? "",
      answers: this.#runnable === null ? this.imports.answers : this.#answers,
    };
    this.#prompts += 1;
    this.#changed();
    const { signal } = this.#stopping;
    const echo = { kind: "typed", text: typed.trimEnd() };
    const { show, soFar } = this.#follow((entries) => {
      if (signal.aborted) return;
      this.live = [...this.transcript, /** @type {TranscriptEntry} */ (echo), ...entries];
      onOutput?.(entries);
      this.#changed();
    });
    const slow = setTimeout(() => soFar().length || show([]), ECHO_AFTER_MS);
    const reply = await this.#ask(request, { signal, show, seconds: undefined }).catch((error) => ({
      transcript: [...soFar(), { kind: "error", text: error.message }],
    }));
    clearTimeout(slow);
    this.#prompts -= 1;
    this.live = null;
    if (!reply.incomplete) {
      if (reply.isNew && this.#hasTyped)
        reply.transcript.unshift({ kind: "note", text: say(RESTARTED) });
      this.#hasTyped = true;
      reply.transcript.push(...this.#aboutUnrunName(reply.transcript.at(-1)));
      const entries = [
        ...this.transcript,
        { ...echo, text: reply.code ?? echo.text },
        ...reply.transcript,
      ];
      this.transcript = entries.slice(-MAX_TRANSCRIPT);
    }
    this.#changed();
    return reply.incomplete ? null : reply.transcript;
  }

  /** @param {TranscriptEntry} [last] @returns {TranscriptEntry[]} */
  #aboutUnrunName(last) {
    const [, name] = last?.text.match(/NameError: name '(\w+)' is not defined/) ?? [];
    const defines = new RegExp(`^((def|class|import|from .*)\\s+${name}\\b|${name} *=)`, "m");
    if (!name || this.#drawable !== null || !defines.test(this.work.code)) return [];
    const text = say("Press Run first: {name} is known here once your code has run.", { name });
    return [{ kind: "note", text }];
  }

  /** @param {number[][]} rows */
  forward(rows) {
    return this.#ask({ op: "forward", state: this.diagram?.state, rows });
  }

  /** @param {string} code @param {object} answers @param {RunResult} result @param {boolean} asked */
  #show(code, answers, result, asked) {
    this.#runnable =
      this.exercise.questions || UNRUNNABLE.test(result.error?.type ?? "") ? null : code;
    this.#answers = answers;
    this.ranCode = code;
    this.result = result;
    this.transcript = result.transcript;
    this.lines = [];
    if (asked) this.dispatchEvent(new CustomEvent("result", { detail: result }));
    this.#changed();
    this.#redraw(true);
  }

  /** The figures speak of the learner's code only while it is in the editor. */
  get #drawable() {
    return this.isCurrent ? this.#runnable : null;
  }

  /** @param {boolean} ranAgain */
  #redraw(ranAgain) {
    const code = this.#drawable;
    if (code === this.#drawn && !(ranAgain && code !== null)) return;
    this.#drawn = code;
    for (const figure of this.figures.values()) figure.refresh();
  }

  #workChanged() {
    this.#changed();
    this.#redraw(false);
    this.#regrade();
    this.#recall();
    this.#proofread();
  }

  /** A lesson that is opened on a pass shows it again, with its figures. That is no new attempt. */
  async #recall() {
    const { code, passes } = this.work;
    const untouched = () => !this.#started && !this.#prompts && !this.transcript.length;
    if (!passes || code === this.#recalled || !untouched() || python.status.state !== "ready")
      return;
    this.#recalled = code;
    const { answers } = this.imports;
    const result = await this.#ask(
      { op: "run", code, answers },
      { signal: this.#stopping.signal },
    ).catch(() => null);
    if (result?.passed && untouched()) this.#show(code, answers, result, false);
  }

  /** Waits for a pause in the typing, as half an answer is often unreadable. */
  async #proofread() {
    const { questions } = this.exercise;
    if (!this.isOnlyKept || python.status.state !== "ready") return;
    const { code } = this.work;
    await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE_MS));
    if (code !== this.work.code) return;
    const request = { op: "unreadable", questions, code };
    this.unreadable = await this.#ask(request).catch(() => this.unreadable);
    this.#changed();
  }

  /** After the exercise has changed, finds out what the code that scored before is worth now. */
  async #regrade() {
    if (this.#regrading || python.status.state !== "ready") return;
    const code = this.work.toRegrade;
    if (code === null || this.isOnlyKept) return;
    this.#regrading = true;
    const request = { op: "run", code, answers: this.imports.answers, session: `${this.#id} old` };
    const result = await this.#ask(request).catch((error) =>
      unfinishedResult(this.exercise.id, error),
    );
    this.#regrading = false;
    if (!UNGRADED.test(result.error?.type ?? "")) this.work.regrade(code, result.score);
  }

  /**
   * @param {string} figure
   * @param {object} state
   * @param {AbortSignal} [signal]
   * @returns {Promise<any>}
   */
  async #draw(figure, state, signal) {
    const code = this.#drawable;
    const opened = [...(this.figures.get(figure)?.files ?? [])];
    const files = Object.fromEntries(opened.map(([path, file]) => [path, async () => file]));
    const followsVerdict = figure === "stages" || figure === "lines";
    const failing = followsVerdict ? this.result?.diagnosis?.case?.case : undefined;
    const view = await this.#ask(
      {
        op: "figure",
        figure,
        state: { ...state, failing },
        code,
        answers: code === null ? {} : this.#answers,
      },
      { signal, files, instead: () => this.#draw(figure, state, signal) },
    ).catch(async (error) => {
      if (code === null || !["TimeLimit", "Crashed"].includes(error.kind)) throw error;
      if (code === this.#runnable) this.#runnable = null;
      return {
        ...(await this.#draw(figure, state, signal)),
        problem: say("Your code did not finish on this input."),
      };
    });
    // A figure's own inputs may not show the mistake, and it must not call such code right.
    view.fails = code !== null && !this.result?.passed;
    if (view.lines && code === this.ranCode) {
      this.lines = view.lines;
      this.dispatchEvent(new Event("lines"));
    }
    return view;
  }

  /**
   * @param {object} request
   * @param {import("../runtime/python.js").CallOptions} [options]
   * @returns {Promise<any>}
   */
  async #ask(request, options = {}) {
    const { program, timeLimit, wheels, data, catalogue } = this.exercise;
    const { solutions } = this.imports;
    const files = { ...loaders({ ...this.imports.wheels, ...wheels, ...data }), ...options.files };
    const reply = await python.call(
      { session: this.#id, ...request, program, solutions },
      { seconds: timeLimit, signal: this.signal, catalogue, ...options, files },
    );
    if (typeof reply?.needs !== "string" || Object.hasOwn(solutions, reply.needs)) return reply;
    await this.imports.fetchSolution(reply.needs);
    return this.#ask(request, options);
  }

  /**
   * A slider that was moved while Python could not load takes effect now. Drawing the larger
   * figures once also fetches their data and modules, before the first run needs them and for
   * offline use.
   */
  #catchUp() {
    if (python.status.state !== "ready") return;
    for (const [name, figure] of this.figures) {
      const large = figure !== this.diagram && this.exercise.figures.includes(name);
      if (figure.lackedPython || (large && !this.#warm)) figure.refresh();
    }
    this.#warm = true;
    this.#regrade();
    this.#recall();
    this.#proofread();
  }

  #close() {
    this.stop();
    for (const { files } of this.figures.values())
      for (const path of files.keys()) python.release(path);
    if (python.status.state !== "ready") return;
    for (const session of [this.#id, `${this.#id} old`])
      python.call({ op: "close", session }, { seconds: 5 }).catch(() => {});
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }
}
