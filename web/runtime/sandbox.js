// One worker in one sandboxed frame, with no reach to the page's cookies, storage or network.
import { fetchFile, policyAdvice, siteRoot, siteVersion } from "../site.js";
import { say } from "../words.js";
import page from "./sandbox.html";

const FRAME_PATIENCE_MS = 4000;
const GRACE_SECONDS = 1.5; // Python ends a run by itself if it can, and then it knows the line
const MAX_SLOWNESS = 6; // these two are the bounds in tutor/running/speed.py and limits.py
const MAX_IMPORT_SECONDS = 60;

/** The watchdog gave up on an answer. The sandbox is still busy, and has to be closed. */
export class Overdue extends Error {}

/** The frame never came up. No cache is to blame for that, so starting again would not help. */
export class FrameError extends Error {}

export class Sandbox {
  #frame = document.createElement("iframe");
  #channel = new MessageChannel();
  #closing = new AbortController();
  /** @type {{resolve: (answer: any) => void, reject: (error: Error) => void, extend: (seconds: number) => void, show?: (text: string) => void} | null} */
  #waiting = null;
  #interrupts = 0;
  /** The paths of the files and the names of the packs that it has been given. */
  holds = new Set();
  /** @type {Map<string, Blob>} the packs that have been given once only */
  #given = new Map();

  constructor() {
    const frame = this.#frame;
    frame.setAttribute("sandbox", "allow-scripts");
    frame.title = "Forward Lab's Python";
    frame.style.setProperty("display", "none", "important");
    // `srcdoc` works offline but inherits the page's policy, so it suits only our own pages.
    if (siteVersion) frame.srcdoc = page;
    else frame.src = new URL(`sandbox.html?v=${BUILD}`, siteRoot).href;
    // Messages wait in the channel until the worker has its end.
    this.started = this.#whenListening().then(() =>
      frame.contentWindow?.postMessage(WORKER, "*", [this.#channel.port2]),
    );
    this.started.catch(() => {});
    this.#channel.port1.onmessage = ({ data }) => {
      if (data?.extend !== undefined) this.#waiting?.extend(Number(data.extend));
      else if (data?.shown !== undefined) this.#waiting?.show?.(String(data.shown));
      else if (data?.failed === undefined) this.#waiting?.resolve(data ?? {});
      else this.#waiting?.reject(new Error(String(data.failed)));
    };
    document.documentElement.append(frame); // outside <body>, which some sites replace
  }

  /** @returns {Promise<void>} */
  #whenListening() {
    const { signal } = this.#closing;
    return new Promise((resolve, reject) => {
      let listening = false;
      const onMessage = (/** @type {MessageEvent} */ { source, data }) => {
        if (source !== this.#frame.contentWindow) return;
        if (data?.failed !== undefined) this.#waiting?.reject(new Error(String(data.failed)));
        listening = true;
        resolve();
      };
      // A frame that the page's policy blocks still reports that it has loaded.
      const giveUp = async () => listening || signal.aborted || reject(await whySilent());
      addEventListener("message", onMessage, { signal });
      this.#frame.addEventListener("load", () => setTimeout(giveUp, FRAME_PATIENCE_MS), { signal });
    });
  }

  /** @param {string} name @param {Blob} blob */
  give(name, blob) {
    if (this.holds.has(name)) return;
    this.holds.add(name);
    this.#given.set(name, blob);
    this.#channel.port1.postMessage({ type: "pack", name, blob });
  }

  /**
   * For a pack that it could not read: the same bytes from memory, and only once.
   * @param {string} name
   * @returns {Promise<boolean>} whether they were sent
   */
  async giveAgain(name) {
    const bytes = await this.#given.get(name)?.arrayBuffer();
    if (!bytes || !this.#given.delete(name)) return false;
    this.#channel.port1.postMessage({ type: "pack", name, blob: new Blob([bytes]) });
    return true;
  }

  /**
   * One question at a time. The answer is untrusted.
   * @param {object} message
   * @param {number} [seconds] Python may extend this, within bounds, since it measures the device
   * @param {(text: string) => void} [show] hears what the code has shown, while it runs
   * @returns {Promise<any>}
   */
  ask(message, seconds, show) {
    let timer = 0;
    return new Promise((resolve, reject) => {
      const latest = performance.now() / 1000 + MAX_SLOWNESS * (seconds ?? 0) + MAX_IMPORT_SECONDS;
      const extend = (/** @type {number} */ left) => {
        if (seconds === undefined) return;
        const allowed = Math.min(left, latest - performance.now() / 1000) + GRACE_SECONDS;
        clearTimeout(timer);
        timer = setTimeout(() => reject(new Overdue()), allowed * 1000);
      };
      this.#waiting = { resolve, reject, extend, show };
      extend(seconds ?? 0);
      this.#channel.port1.postMessage({ ...message, interrupts: this.#interrupts });
    }).finally(() => clearTimeout(timer));
  }

  /**
   * Asks Python to end the question in hand. If it does not, the answer is soon Overdue.
   * @param {number} milliseconds
   */
  interrupt(milliseconds) {
    const waiting = this.#waiting;
    this.#interrupts += 1;
    this.#frame.contentWindow?.postMessage("interrupt", "*");
    setTimeout(() => waiting?.reject(new Overdue()), milliseconds);
  }

  close() {
    this.#closing.abort();
    this.#channel.port1.close();
    this.#frame.remove();
  }
}

async function whySilent() {
  if (siteVersion) {
    return new FrameError(
      say(
        "The server's Content-Security-Policy blocks the sandbox. It needs {scripts} and {workers}.",
        {
          scripts: "script-src 'unsafe-inline' 'wasm-unsafe-eval' blob:",
          workers: "worker-src blob:",
        },
      ),
    );
  }
  const missing = await fetchFile("sandbox.html").then(
    () => null,
    (error) => error.message,
  );
  const framing = say(
    "If it is there already, check that its server sends no X-Frame-Options or policy of its own.",
  );
  return new FrameError(missing ?? `${policyAdvice("frame-src", siteRoot)} ${framing}`);
}
