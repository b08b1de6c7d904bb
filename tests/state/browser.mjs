// A browser for web/state/ to run in, with a clock that a test moves and storage that it can fill.
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import * as databases from "fake-indexeddb";

const MODULES = [
  ..."answers belongings elsewhere figure-model history progress score scorm splice store unfinished vault work"
    .split(" ")
    .map((name) => `state/${name}`),
  "figures/training/trainer",
  "playground/model",
  "playground/saved",
];
const python = (builder) =>
  builder.onLoad({ filter: /runtime.python\.js$/ }, () => ({
    contents: "export const python = standInForPython;",
  }));
const { outputFiles } = await build({
  stdin: {
    contents: MODULES.map((name) => `export * from "./${name}.js";`).join(""),
    resolveDir: fileURLToPath(new URL("../../web", import.meta.url)),
  },
  bundle: true,
  write: false,
  globalName: "state",
  plugins: [{ name: "python", setup: python }],
});
const [bundle] = outputFiles;
const load = new Function("globals", `with (globals) { ${bundle.text}; return state; }`);

export function randomFrom(seed) {
  let state = (seed * 2654435761) % 2147483647;
  const below = (limit) => (state = (state * 48271) % 2147483647) % limit;
  return { below, pick: (list) => list[below(list.length)] };
}

class FileReader {
  async readAsDataURL(blob) {
    this.result = `data:,${Buffer.from(await blob.arrayBuffer()).toString("base64")}`;
    this.onload();
  }
}

export class Browser {
  now = 1_800_000_000_000;
  full = false;
  items = {};
  #timers = new Map();
  #timerIds = 0;
  #reads = new Set();
  #pages = new Set();
  #databases = new databases.IDBFactory();

  #track(read) {
    const done = read.catch(() => {}).then(() => this.#reads.delete(done));
    this.#reads.add(done);
    return read;
  }

  /** `wait` waits for its transactions, and they fail while storage is full. */
  #openDatabase = (...names) => {
    const request = this.#databases.open(...names);
    this.#track(new Promise((resolve) => request.addEventListener("success", resolve)));
    request.addEventListener("success", () => {
      const begin = request.result.transaction.bind(request.result);
      request.result.transaction = (tables, mode) => {
        if (this.full && mode === "readwrite") throw new Error("full");
        const transaction = begin(tables, mode);
        const ended = (resolve) =>
          ["complete", "abort"].map((type) => transaction.addEventListener(type, resolve));
        this.#track(new Promise(ended));
        return transaction;
      };
    });
    return request;
  };

  /** Loads the modules afresh, as a new tab does. A reload has its tab's `session`. */
  open({ session = new Map(), python } = {}) {
    const page = new EventTarget();
    const tell = (key) => {
      for (const other of this.#pages)
        if (other !== page)
          queueMicrotask(() => other.dispatchEvent(Object.assign(new Event("storage"), { key })));
    };
    const methods = {
      getItem: (key) => this.items[key] ?? null,
      setItem: (key, text) => {
        if (this.full) throw new Error("full");
        this.items[key] = text;
        tell(key);
      },
      removeItem: (key) => delete this.items[key] && tell(key),
    };
    const tracked = (read) => this.#track(read);
    const modules = load({
      ...databases,
      indexedDB: { open: this.#openDatabase },
      sessionStorage: { getItem: (key) => session.get(key), setItem: session.set.bind(session) },
      standInForPython: python,
      FileReader,
      requestAnimationFrame: () => 0,
      cancelAnimationFrame() {},
      performance: { now: () => this.now, getEntriesByType: () => [{ type: "reload" }] },
      localStorage: new Proxy(this.items, { get: (_, name) => methods[name] }),
      addEventListener: page.addEventListener.bind(page),
      navigator: { userAgent: "" },
      Date: { now: () => (this.now += 1) },
      setTimeout: (work, wait) => {
        this.#timers.set(++this.#timerIds, { work, at: this.now + wait, page });
        return this.#timerIds;
      },
      clearTimeout: (id) => this.#timers.delete(id),
      Response: class extends Response {
        arrayBuffer = () => tracked(super.arrayBuffer());
        json = () => tracked(super.json());
      },
    });
    this.#pages.add(page);
    const close = () => {
      page.dispatchEvent(new Event("pagehide"));
      this.#pages.delete(page);
    };
    const asksBeforeLeaving = () => {
      const event = new Event("beforeunload", { cancelable: true });
      return !page.dispatchEvent(Object.defineProperty(event, "returnValue", { writable: true }));
    };
    return { ...modules, session, close, asksBeforeLeaving };
  }

  /** Lets time pass, and everything that is due finish. */
  async wait(milliseconds = 0) {
    const end = this.now + milliseconds;
    for (;;) {
      do {
        await Promise.all(this.#reads);
        await new Promise(setImmediate);
      } while (this.#reads.size);
      const [due] = [...this.#timers]
        .filter(([, { at, page }]) => at <= end && this.#pages.has(page))
        .sort(([, a], [, b]) => a.at - b.at);
      if (!due) break;
      this.#timers.delete(due[0]);
      this.now = Math.max(this.now, due[1].at);
      due[1].work();
    }
    this.now = Math.max(this.now, end);
  }
}

export const EXERCISE = { id: "one", version: "v1", starter: "def f():\n    pass\n" };

/** Every text that the learner can get back. */
export const textsOf = (work) => [work.code, ...work.versions.map(({ code }) => code)];

export const run = (work, score) =>
  work.attempt()({ score, diagnosis: score < 1 ? { id: "slip", title: "A slip" } : null });
