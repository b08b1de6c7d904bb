// Versions 1 and 2 kept a playground's files, trained networks and a class's scores in Cache
// Storage. This moves them to the vault, and removes them once that has been saved.
import { Store } from "./store.js";
import { newId } from "./token.js";
import { merge } from "./vault.js";

const ATTACHMENT = "forward-lab-attachment:";
const MARKS = "forward-lab-marks:";
const UPLOAD = /\/uploads\/[\d-]+/g;

/** @param {string} cache */
async function fileIn(cache) {
  if (!(await globalThis.caches?.has(cache))) return undefined;
  return (await (await caches.open(cache)).matchAll()).at(-1)?.blob();
}

/**
 * Neither version recorded when it was saved, so it counts as the newest.
 * @param {string} shelf @param {object} value @param {Map<string, Blob>} [files]
 */
const itemOf = (shelf, value, files = new Map()) => {
  const text = JSON.stringify(value);
  return { shelf, id: newId(), savedAt: Date.now(), effort: 1, text, files };
};

/** @param {Store} browser @param {string} shelf */
async function adoptPlayground(browser, shelf) {
  const record = browser.read("network", shelf);
  if (!record) return;
  const { history, ...value } = record;
  const cacheOf = (/** @type {string} */ path) =>
    `forward-lab-network:${shelf}${record.state ? ` ${path}` : ""}`;
  const paths = JSON.stringify(value).match(UPLOAD) ?? [];
  const files = new Map();
  for (const path of paths) {
    const file = await fileIn(cacheOf(path));
    if (file) files.set(path, file);
  }
  const steps = (Array.isArray(history) ? history : []).map((state) => itemOf(shelf, { state }));
  const last = itemOf(shelf, { ...value, undo: steps.map(({ id }) => id) }, files);
  if (!(await merge([...steps, last]))) return;
  browser.remove("network", shelf);
  for (const path of files.keys()) await caches.delete(cacheOf(path));
}

/** @param {string} cache */
async function adoptRuns(cache) {
  const { runs } = await new Response(await fileIn(cache)).json();
  const items = Object.entries(runs).map(([side, run]) =>
    itemOf(`${cache.slice(ATTACHMENT.length)} ${side}`, { run }),
  );
  if (await merge(items)) await caches.delete(cache);
}

/** @param {string} cache */
async function adoptMarks(cache) {
  const item = itemOf(cache.slice(MARKS.length), await new Response(await fileIn(cache)).json());
  if (await merge([{ ...item, id: "marks" }])) await caches.delete(cache);
}

async function adopt() {
  const browser = new Store("");
  const cacheNames = await (async () => caches.keys())().catch(() => []);
  await Promise.allSettled([
    ...browser.names("network").map((shelf) => adoptPlayground(browser, shelf)),
    ...cacheNames.filter((name) => name.startsWith(ATTACHMENT)).map(adoptRuns),
    ...cacheNames.filter((name) => name.startsWith(MARKS)).map(adoptMarks),
  ]);
}

/** @type {Promise<void> | undefined} */
let adopted;

export const adoptOldFiles = () => (adopted ??= adopt());
