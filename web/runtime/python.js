// A Python to send requests to, with a new sandbox whenever one is lost. A page shares `python`.
import { say, sayCount, spoken } from "../words.js";
import { removeIfDamaged } from "./store.js";
import { Turns } from "./turns.js";

// How long Python gets to heed an interrupt. Replacing it takes about as long as the second.
const STOP_PATIENCE_MS = 250;
const FIGURE_PATIENCE_MS = 600;
const INSTALL_SECONDS = 60;
const RECYCLE_BYTES = 768 * 2 ** 20; // WebAssembly memory never shrinks
const REHEARSE_AFTER_MS = 300;
const SETTLE_MS = 2000;

/** @typedef {import("./sandbox.js").Sandbox} Sandbox */
/** @typedef {"Stopped" | "TimeLimit" | "Crashed" | "Unavailable" | "Refused"} Failure */
/**
 * @typedef {object} CallOptions
 * @property {number} [seconds] without them, only `signal` ends it
 * @property {(entries: TranscriptEntry[]) => void} [show] is told all that it has shown so far
 * @property {AbortSignal} [signal] stops the call, even while it runs
 * @property {Record<string, () => Promise<Blob>>} [files] by path; `.whl` files are
 *   installed
 * @property {Catalogue} [catalogue] the language of the reply, unless it is the one that is spoken
 * @property {() => Promise<any>} [instead] replaces a call that gave way, whose code may be old
 */
/**
 * @typedef {{state: "idle" | "loading" | "ready" | "failed", progress?: number, reason?: string}}
 *   Status
 */

/** @typedef {typeof import("./starter.js").starter} Starter */

/** @type {(starter: Starter | Promise<never>) => void} a rejection says why it will not come */
export let useStarter;
/** @type {Promise<Starter>} */
const starter = new Promise((resolve) => (useStarter = resolve));
starter.catch(() => {}); // whoever starts Python is told

/** @type {Starter["boot"]} */
const boot = async (onProgress) => (await starter).boot(onProgress);

export class PythonError extends Error {
  /** @param {Failure} kind @param {string} message */
  constructor(kind, message) {
    super(message);
    this.kind = kind;
  }
}

/**
 * @template T
 * @param {Promise<T>} work
 * @param {AbortSignal} [signal]
 * @returns {Promise<T>}
 */
function unlessStopped(work, signal) {
  return new Promise((resolve, reject) => {
    const stop = () => reject(new PythonError("Stopped", say("The run was stopped.")));
    if (signal?.aborted) stop();
    signal?.addEventListener("abort", stop);
    work.then(resolve, reject).finally(() => signal?.removeEventListener("abort", stop));
  });
}

/**
 * @template T
 * @param {Promise<T>} work
 * @returns {Promise<T>}
 */
const orUnavailable = (work) =>
  work.catch((error) => {
    throw new PythonError("Unavailable", error.message);
  });

/** Each has an interpreter of its own. Once `python.settled`, they start from the snapshot. */
export class Python extends EventTarget {
  /** @type {Status} */
  status = { state: "idle" };
  /** @type {Promise<Sandbox> | null} */
  #sandbox = null;
  #turns = new Turns();
  #closing = new AbortController();
  #boot;

  /** @param {typeof boot} begin gives a sandbox with Python ready in it */
  constructor(begin = boot) {
    super();
    this.#boot = begin;
  }
  /** @type {Set<string>} */
  #unwanted = new Set();

  /**
   * The sandbox drops this file when it is next given one.
   * @param {string} path
   */
  release(path) {
    this.#unwanted.add(path);
  }

  /** Starts loading, or tries again after a failure. */
  start() {
    if (this.#sandbox) return this.#sandbox;
    this.#report({ state: "loading" });
    const starting = this.#boot(
      (progress) => this.status.state === "loading" && this.#report({ state: "loading", progress }),
    );
    starting.then(
      async (sandbox) => {
        this.#report({ state: "ready" });
        const { LATER, storedPack } = await starter;
        // What is at hand spares a request from being ended and asked again.
        for (const name of LATER) {
          const blob = await storedPack(name);
          if (blob) sandbox.give(name, blob);
        }
      },
      (error) => {
        this.#sandbox = null;
        this.#report({ state: "failed", reason: error.message });
      },
    );
    this.#sandbox = starting;
    return starting;
  }

  /** Ends it for good, along with any call in hand. */
  close() {
    this.#closing.abort();
    this.#sandbox ??= Promise.reject(new Error("It was closed."));
    this.#sandbox.then(
      (sandbox) => sandbox.close(),
      () => {},
    );
  }

  /**
   * Sends a request to `forward_lab.bridge.api`. It rejects only with a PythonError.
   * @param {Record<string, any>} request
   * @param {CallOptions} options
   * @returns {Promise<any>}
   */
  call(request, options) {
    const { files } = options.catalogue ?? spoken();
    const text = JSON.stringify({ ...request, catalogue: Object.keys(files) });
    const answer = unlessStopped(orUnavailable(this.start()), options.signal).then(() =>
      this.#serve(request.op, text, { ...options, files: { ...files, ...options.files } }),
    );
    return unlessStopped(unlessStopped(answer, options.signal), this.#closing.signal);
  }

  /**
   * Fetches a pack that the start left out, ahead of the import that will need it.
   * @param {string} name
   */
  async fetchPack(name) {
    const pack = starter.then(({ laterPack }) => laterPack(name));
    const [blob, sandbox] = await orUnavailable(Promise.all([pack, this.start()]));
    sandbox.give(name, blob);
  }

  /**
   * Downloads happen between turns, so that they hold up nobody.
   * @param {string} op
   * @param {string} request
   * @param {CallOptions} options
   */
  async #serve(op, request, options) {
    const wanted = { ...options.files };
    if (Object.keys(wanted).some((path) => path.endsWith(".whl"))) await this.fetchPack("common");
    while (!this.#closing.signal.aborted) {
      const { holds } = await orUnavailable(this.start());
      const missing = Object.entries(wanted).filter(([path]) => !holds.has(path));
      const fetched = await orUnavailable(Promise.all(missing.map(([, load]) => load())));
      const files = new Map(missing.map(([path], index) => [path, fetched[index]]));
      let gaveWay = false;
      const outcome = await this.#turns.take(op, (giveWay) =>
        this.#takeTurn(request, files, options, giveWay).finally(() => (gaveWay = giveWay.aborted)),
      );
      if (!outcome && gaveWay && options.instead) return options.instead();
      if (!outcome) continue;
      if (typeof outcome === "string") await this.fetchPack(outcome);
      else if ("refused" in outcome) throw new PythonError("Refused", String(outcome.refused));
      else return outcome.value;
    }
  }

  /**
   * @param {string} request
   * @param {Map<string, Blob>} fetched
   * @param {CallOptions} options
   * @param {AbortSignal} giveWay
   * @returns {Promise<{value?: any, refused?: string} | string | null>} the reply, the name of a
   *   pack that it needs, or null to ask again
   */
  async #takeTurn(request, fetched, { seconds, signal, show, files = {} }, giveWay) {
    const sandbox = await unlessStopped(orUnavailable(this.start()), signal);
    const { LATER, Overdue } = await starter;
    for (const path of Object.keys(files)) this.#unwanted.delete(path);
    const missing = Object.keys(files).filter((path) => !sandbox.holds.has(path));
    if (missing.some((path) => !fetched.has(path))) return null;
    const turn = new AbortController();
    const interrupted = () => signal?.aborted || giveWay.aborted;
    let installing = true;
    try {
      if (missing.length) await this.#install(sandbox, missing, fetched);
      installing = false;
      if (interrupted()) return null;
      signal?.addEventListener("abort", () => sandbox.interrupt(STOP_PATIENCE_MS), turn);
      giveWay.addEventListener("abort", () => sandbox.interrupt(FIGURE_PATIENCE_MS), turn);
      const lacking = LATER.filter((name) => !sandbox.holds.has(name));
      const { reply, memorySize } = await sandbox.ask({ type: "call", request }, seconds, (text) =>
        show?.(JSON.parse(text)),
      );
      if (memorySize > RECYCLE_BYTES) this.#replace(sandbox);
      if (reply === "interrupted" && interrupted()) return null;
      if (lacking.includes(reply)) return reply;
      return (await sandbox.giveAgain(reply)) ? null : { ...JSON.parse(reply) };
    } catch (error) {
      const storeWasDamaged = !(error instanceof Overdue) && (await removeIfDamaged());
      this.#replace(sandbox);
      if (storeWasDamaged || interrupted()) return null;
      const { message } = /** @type {Error} */ (error);
      if (installing)
        throw new PythonError(
          "Refused",
          say("Its packages could not be installed: {reason}", { reason: message.slice(-300) }),
        );
      if (error instanceof Overdue)
        throw new PythonError(
          "TimeLimit",
          sayCount(
            seconds ?? 0,
            "The run passed its time limit of {count} second.",
            "The run passed its time limit of {count} seconds.",
          ),
        );
      throw new PythonError(
        "Crashed",
        say("Python crashed: {reason}", { reason: message.slice(0, 200) }),
      );
    } finally {
      turn.abort();
    }
  }

  /**
   * @param {Sandbox} sandbox
   * @param {string[]} paths
   * @param {Map<string, Blob>} fetched
   */
  async #install(sandbox, paths, fetched) {
    const files = paths.map((path) => [path, fetched.get(path)]);
    const remove = [...this.#unwanted].filter((path) => sandbox.holds.delete(path));
    this.#unwanted.clear();
    await sandbox.ask({ type: "install", files, remove }, INSTALL_SECONDS);
    for (const path of paths) sandbox.holds.add(path);
  }

  /** A sandbox that started from damaged files is not to be trusted, even if it seems to work. */
  async heal() {
    if (!(await removeIfDamaged())) return;
    const restart = async () => {
      this.#replace(await this.start());
      await this.start();
    };
    await this.#turns.take("heal", restart).catch(() => {});
  }

  /** @param {Sandbox} sandbox */
  #replace(sandbox) {
    sandbox.close();
    if (this.#closing.signal.aborted) return;
    this.#sandbox = null;
    this.start();
  }

  /** @param {Status} status */
  #report(status) {
    this.status = status;
    this.dispatchEvent(new Event("status"));
  }
}

class SharedPython extends Python {
  /**
   * Resolves once all is stored for restarts, later visits and going offline. That waits until the
   * first calls have had the connection to themselves.
   */
  settled = new Promise((resolve) => {
    this.addEventListener(
      "status",
      () => this.status.state === "ready" && setTimeout(resolve, SETTLE_MS),
    );
  }).then(async () => {
    await this.heal();
    const { LATER, recordSnapshot } = await starter;
    const recorded = recordSnapshot();
    for (const name of LATER) await this.fetchPack(name).catch(() => {});
    await recorded;
  });

  constructor() {
    super();
    this.addEventListener(
      "status",
      () => this.status.state === "ready" && setTimeout(() => this.#rehearse(), REHEARSE_AFTER_MS),
    );
  }

  /** The browser compiles each part of Python when it first runs. That can be while they read. */
  async #rehearse() {
    const rehearse = (/** @type {number} */ step) =>
      this.call({ op: "rehearse", step }, { seconds: 10 }).catch(() => false);
    for (let step = 0; this.status.state === "ready" && (await rehearse(step)); step++);
  }
}

export const python = new SharedPython();
