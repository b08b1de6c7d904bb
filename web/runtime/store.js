// Keeps unpacked runtime files: in Cache Storage, or in memory when that is blocked or full.
// They travel as Blobs, which the worker reads for itself without the page copying them.
import { siteRoot } from "../site.js";
import { cacheName, holdCache } from "./caches.js";

const NAME = cacheName("runtime", RUNTIME.id);
/** @type {Map<string, Blob>} */
const inMemory = new Map();
let held = false;
let writing = Promise.resolve();

const urlOf = (/** @type {string} */ key) =>
  new URL(`runtime/${encodeURIComponent(key)}`, siteRoot);

async function open() {
  if (!held) holdCache(NAME);
  held = true;
  return caches.open(NAME);
}

/** @param {Blob} blob */
async function digest(blob) {
  const hash = new Uint8Array(await crypto.subtle.digest("SHA-256", await blob.arrayBuffer()));
  return Array.from(hash, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * Only the size is checked here, since hashing would delay the start.
 * @param {string} key
 */
export async function read(key) {
  try {
    const response = inMemory.has(key) ? null : await (await open()).match(urlOf(key));
    const blob = await response?.blob();
    return blob && String(blob.size) === response?.headers.get("Size") ? blob : inMemory.get(key);
  } catch {
    return undefined;
  }
}

/** Whether this browser has been here before, so that starting needs no download. */
export const isStored = async () => !!(await read(RUNTIME.start[0].url));

/** @param {string} key @param {Blob} blob */
export function write(key, blob) {
  const done = store(key, blob);
  writing = Promise.all([writing, done]).then(() => {});
  return done;
}

/** Whether they will all be there on the next visit. @param {string[]} keys */
export async function holdsAll(keys) {
  await writing;
  const stored = new Set((await (await open()).keys()).map(({ url }) => url));
  return keys.every((key) => stored.has(urlOf(key).href));
}

/** @param {string} key @param {Blob} blob */
async function store(key, blob) {
  inMemory.set(key, blob);
  try {
    const headers = { Size: String(blob.size), Digest: await digest(blob) };
    await (await open()).put(urlOf(key), new Response(blob, { headers }));
    if (inMemory.get(key) === blob) inMemory.delete(key); // else a later write is under way
  } catch {
    // It stays in memory, which still makes a restart quick.
  }
}

/** Hashes every stored file, and removes them all if one has changed. */
export async function removeIfDamaged() {
  const stored = await open().then(
    (cache) => cache.matchAll(),
    () => [],
  );
  for (const response of stored) {
    const hash = await response
      .blob()
      .then(digest)
      .catch(() => "unreadable");
    if (hash !== response.headers.get("Digest")) {
      await clear();
      return true;
    }
  }
  return false;
}

async function clear() {
  inMemory.clear();
  await open().then(
    () => caches.delete(NAME),
    () => {},
  );
}

/** @param {string} key */
export async function remove(key) {
  inMemory.delete(key);
  await open().then(
    (cache) => cache.delete(urlOf(key)),
    () => {},
  );
}
