// One figure: what the learner has set on it, and the numbers that Python worked out from that.
import { latestOnly } from "./latest.js";

export class FigureModel extends EventTarget {
  /** @type {Record<string, any>} */
  state = {};
  /** The view is behind the state. */
  waiting = false;
  /** Resolves when it no longer is. */
  caughtUp = Promise.resolve();
  /** Why the view could not be brought up to date. */
  failure = "";
  /** That was because Python could not load, so it is worth trying again once it has. */
  lackedPython = false;
  /**
   * What Python needs beside the state, but is too large to share: a network in training.
   * @type {() => Record<string, any>}
   */
  unshared = () => ({});
  /**
   * Whose it is, for what should outlast a reload.
   * @type {{work: import("./work.js").Work, name: string} | undefined}
   */
  place;
  /** @type {Map<string, Blob>} what the learner has opened, by where Python finds it */
  files = new Map();

  /**
   * @param {any} view the opening view, from the build
   * @param {(state: Record<string, any>, stop?: AbortSignal) => Promise<any>} compute
   */
  constructor(view, compute) {
    super();
    this.view = this.opening = view;
    this.compute = compute;
    const catchUp = latestOnly(async () => {
      this.waiting = true;
      this.lackedPython = false;
      const { state } = this;
      try {
        this.view = await compute({ ...state, ...this.unshared() });
        this.failure = "";
        // What a button's work has come to, unless it has been pressed again meanwhile.
        for (const [key, kept] of Object.entries(this.view.kept ?? {}))
          if (this.state[key] === state[key]) this.state = { ...this.state, [key]: kept };
        if (this.view.unfinished) setTimeout(this.refresh);
      } catch (error) {
        const { message, kind } = /** @type {import("../runtime/python.js").PythonError} */ (error);
        this.failure = message;
        this.lackedPython = kind === "Unavailable";
      }
      this.waiting = false;
      this.changed();
    });
    this.refresh = () => (this.caughtUp = catchUp());
  }

  /** @param {Record<string, any>} settings */
  set(settings) {
    this.state = { ...this.state, ...settings };
    const done = this.refresh();
    this.changed();
    return done;
  }

  /** Without the names of their files, or what their buttons have done. */
  get shareable() {
    const isShared = (/** @type {[string, unknown]} */ [, value]) =>
      !JSON.stringify([value]).includes('"/opened/') && !Object.hasOwn(Object(value), "presses");
    return Object.fromEntries(Object.entries(this.state).filter(isShared));
  }

  changed() {
    this.dispatchEvent(new Event("change"));
  }
}
