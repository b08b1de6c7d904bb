// Gets a sandbox with Python ready in it: from the snapshot if it can, and from scratch if it must.
import { FetchError } from "../site.js";
import { say } from "../words.js";
import { removeOldCaches } from "./caches.js";
import { download } from "./download.js";
import { laterPack, storedPack } from "./later.js";
import { BROTLI } from "./pack.js";
import { FrameError, Sandbox } from "./sandbox.js";
import * as store from "./store.js";

const SNAPSHOT = `snapshot ${navigator.userAgent}`; // it belongs to one build in one browser
const OVERLAP_BYTES = 150_000; // the next download starts this early, so the line is never idle
const BOOT_PATIENCE_MS = 60_000;

/** @typedef {(share: number) => void} OnProgress */

/**
 * Hands over each pack in the order that Python needs it, so it can start before the last has come.
 * @param {Sandbox} sandbox
 * @param {(Blob | undefined)[]} stored
 * @param {OnProgress} onProgress
 * @returns {Promise<Blob[]>}
 */
function supply(sandbox, stored, onProgress) {
  const total = RUNTIME.start.reduce((sum, pack) => sum + pack.size, 0);
  const received = RUNTIME.start.map((pack, index) => (stored[index] ? pack.size : 0));
  /** @type {Promise<unknown>} */
  let lineFree = Promise.resolve();
  const deliveries = RUNTIME.start.map(async (pack, index) => {
    if (stored[index]) {
      sandbox.give(pack.name, stored[index]);
      return stored[index];
    }
    const turn = lineFree;
    let release = () => {};
    lineFree = new Promise((resolve) => (release = () => resolve(null)));
    await turn;
    if (pack.size < OVERLAP_BYTES) release();
    const blob = await download(pack, (count) => {
      received[index] = count;
      if (pack.size - count < OVERLAP_BYTES) release();
      onProgress(received.reduce((sum, each) => sum + each) / total);
    });
    sandbox.give(pack.name, blob);
    store.write(pack.url, blob);
    return blob;
  });
  return Promise.all(deliveries);
}

/**
 * A recording leaves a snapshot and every pack decoded. A page that closes may have stored only some
 * of that, and then it is made again.
 */
async function whatIsStored() {
  const [snapshot, ...stored] = await Promise.all(
    [SNAPSHOT, ...RUNTIME.start.map((pack) => pack.url)].map(store.read),
  );
  const decoded = stored.every((blob) => blob && blob.type !== BROTLI);
  return { snapshot: decoded ? snapshot : undefined, stored };
}

/**
 * @param {Sandbox} sandbox
 * @param {OnProgress} onProgress
 * @param {"record" | "plain"} [only] in place of the quickest way
 * @returns {Promise<Blob[]>} the start's packs, which a recording leaves decoded
 */
async function bootIn(sandbox, onProgress, only) {
  const { snapshot, stored } = await whatIsStored();
  // Recording needs NumPy before Python may start, which would slow a first visit.
  const mode = only ?? (snapshot ? "restore" : stored.every(Boolean) ? "record" : "plain");
  const docstrings = mode === "record" && (await storedPack("docstrings"));
  if (docstrings) sandbox.give("docstrings", docstrings);
  const answer = sandbox.ask({ type: "boot", mode, snapshot });
  let timer = 0;
  const timeout = () =>
    new Promise((_, reject) => {
      timer = setTimeout(
        () => reject(new Error(say("it did not answer in time"))),
        BOOT_PATIENCE_MS,
      );
    });
  const supplied = Promise.all([supply(sandbox, stored, onProgress), sandbox.started]);
  const { snapshot: taken, decoded } = await Promise.race([answer, supplied.then(timeout)]).finally(
    () => clearTimeout(timer),
  );
  // No learner's code has run yet, so this one answer can be trusted.
  for (const { name, url } of RUNTIME.start) if (decoded?.[name]) store.write(url, decoded[name]);
  if (taken instanceof Blob) store.write(SNAPSHOT, taken);
  const [given] = await supplied;
  return RUNTIME.start.map(({ name }, index) => decoded?.[name] ?? given[index]);
}

/** @param {OnProgress} onProgress */
export async function boot(onProgress) {
  let reason = "";
  // Whatever is stored, and then from a clean slate without Pyodide's private API.
  for (const only of /** @type {const} */ ([undefined, "plain"])) {
    const sandbox = new Sandbox();
    try {
      await bootIn(sandbox, onProgress, only);
      removeOldCaches("runtime", RUNTIME.id);
      return sandbox;
    } catch (error) {
      sandbox.close();
      if (error instanceof FetchError || error instanceof FrameError) throw error;
      reason = /** @type {Error} */ (error).message;
      if (!(await store.removeIfDamaged())) await store.remove(SNAPSHOT);
    }
  }
  throw new Error(
    say("This browser could not start it ({reason}). It needs a recent browser with WebAssembly.", {
      reason: reason.trim().slice(-200),
    }),
  );
}

/**
 * Makes restarts and later visits quick.
 * @returns {Promise<Blob[] | null>} the start's packs, decoded, since a store may lose them at once
 */
export async function recordSnapshot() {
  const { snapshot, stored } = await whatIsStored();
  if (snapshot) return /** @type {Blob[]} */ (stored);
  await laterPack("docstrings").catch(() => {});
  const recorder = new Sandbox();
  return bootIn(recorder, () => {}, "record")
    .catch(() => null)
    .finally(() => recorder.close());
}
