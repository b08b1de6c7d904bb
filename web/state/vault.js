// Work that is too large for a record, such as a trained network or a table, in IndexedDB.
// Each write and each tidying is one transaction, which is the lock between tabs.
import { openDB } from "idb";
import { askBeforeLeaving } from "./leaving.js";

const MAX_ITEMS = 30;
const MAX_BYTES = 200 * 2 ** 20;
const ALWAYS_KEPT = 8;
const TABLES = ["labels", "values", "files"];

/** A shelf whose name begins so is never written to the browser. */
export const FOR_THIS_VISIT = "\0";

/**
 * @typedef {object} Label
 * @property {string} shelf
 * @property {string} id
 * @property {number} savedAt
 * @property {number} effort how much went into it, such as steps of training. 0 is nothing
 * @property {string} [continues] the `stampOf` an item that this one carries on from
 */
/** @typedef {Label & {text: string, files: Map<string, Blob>}} Item `files` are by path */
/** @typedef {Label & {sizes: Record<string, number>}} Listed */

/** @type {Map<string, {item: Item, failed: boolean}>} what is in memory alone */
const held = new Map();
/** @type {Set<string>} paths that need not be written again */
const written = new Set();
/** @type {Promise<import("idb").IDBPDatabase> | null} */
let opening = null;

/** Fires "change" when a write fails or succeeds, and "arrive" when items come from elsewhere. */
export const vault = new EventTarget();

askBeforeLeaving(() => [...held.values()].some(({ item }) => item.effort > 0));

const keyOf = (/** @type {Label} */ { shelf, id }) => `${shelf}\n${id}`;
export const stampOf = (/** @type {Label} */ { id, savedAt }) => `${id} ${savedAt}`;
const oldestFirst = (/** @type {Label} */ a, /** @type {Label} */ b) =>
  a.savedAt - b.savedAt || (a.id < b.id ? -1 : 1);

/** @param {string} shelf @param {string} start whole words of its name */
const isUnder = (shelf, start) => !start || `${shelf} `.startsWith(`${start} `);

/** @param {Item} item @returns {Listed} */
const listed = ({ text: _, files, ...label }) => ({
  ...label,
  sizes: Object.fromEntries([...files].map(([path, { size }]) => [path, size])),
});

/**
 * @template T
 * @param {"readonly" | "readwrite"} mode
 * @param {(tables: Record<string, any>, transaction: any) => Promise<T>} work
 * @returns {Promise<T>}
 */
async function locked(mode, work) {
  opening ??= openDB("forward-lab", 1, {
    upgrade: (database) => TABLES.map((name) => database.createObjectStore(name)),
  });
  try {
    const transaction = (await opening).transaction(TABLES, mode);
    const tables = Object.fromEntries(TABLES.map((name) => [name, transaction.objectStore(name)]));
    return (await Promise.all([work(tables, transaction), transaction.done]))[0];
  } catch (error) {
    opening = null; // a browser may close the connection of a tab in the background
    throw error;
  }
}

/**
 * What a full shelf gives up: first what took no effort or was carried on from, and then the
 * oldest. The last few stay, and so does the one that took most.
 * @param {Listed[]} labels one shelf's
 */
function surplus(labels) {
  const all = labels.toSorted(oldestFirst);
  const continued = new Set(all.map(({ continues }) => continues));
  const most = all.findLast(({ effort }) => all.every((other) => other.effort <= effort));
  const isSpare = (/** @type {Listed} */ each) => !each.effort || continued.has(stampOf(each));
  const [older, recent] = [all.slice(0, -ALWAYS_KEPT), all.slice(-ALWAYS_KEPT, -1)];
  const order = [older, recent].flatMap((part) => [
    ...part.filter(isSpare),
    ...part.filter((each) => !isSpare(each)),
  ]);
  const kept = new Set(all);
  const bytes = () => {
    const sizes = new Map([...kept].flatMap(({ sizes }) => Object.entries(sizes)));
    return [...sizes.values()].reduce((a, b) => a + b, 0);
  };
  for (const each of order)
    if (each !== most && (kept.size > MAX_ITEMS || bytes() > MAX_BYTES)) kept.delete(each);
  return all.filter((each) => !kept.has(each));
}

/**
 * Removes some items, and every file that the rest do not need.
 * @param {Record<string, any>} tables
 * @param {(labels: Listed[]) => Listed[]} choose
 */
async function drop({ labels, values, files }, choose) {
  /** @type {Listed[]} */
  const all = await labels.getAll();
  const gone = choose(all);
  const needed = new Set(
    all.flatMap((each) => (gone.includes(each) ? [] : Object.keys(each.sizes))),
  );
  /** @type {string[]} */
  const unused = (await files.getAllKeys()).filter((/** @type {any} */ path) => !needed.has(path));
  for (const path of unused) written.delete(path);
  await Promise.all([
    ...gone.flatMap((each) => [labels.delete(keyOf(each)), values.delete(keyOf(each))]),
    ...unused.map((path) => files.delete(path)),
  ]);
}

/** @param {Item} item */
async function write(item) {
  if (item.shelf.startsWith(FOR_THIS_VISIT)) throw new Error("A visit leaves nothing behind.");
  await locked("readwrite", ({ labels, values, files }, transaction) => {
    const fresh = [...item.files].filter(([path]) => !written.has(path));
    const requests = [
      ...fresh.map(([path, file]) => files.put(file, path)),
      values.put(item.text, keyOf(item)),
      labels.put(listed(item), keyOf(item)),
    ];
    transaction.commit(); // it then finishes even if the page is closing
    for (const [path] of fresh) written.add(path);
    return Promise.all(requests);
  });
  await locked("readwrite", async (tables) => {
    // Another tab may have tidied away a file that this one had written.
    for (const [path, file] of item.files)
      if (!(await tables.files.getKey(path))) await tables.files.put(file, path);
    await drop(tables, (all) => surplus(all.filter(({ shelf }) => shelf === item.shelf)));
  });
}

/**
 * An item that cannot be stored is still read back until the page closes.
 * @param {Item} item
 * @returns {Promise<boolean>} whether it will be there after a reload
 */
export async function put(item) {
  const key = keyOf(item);
  const entry = { item, failed: !!held.get(key)?.failed };
  held.set(key, entry);
  const lasts = await write(item).then(
    () => true,
    () => false,
  );
  if (held.get(key) !== entry) return lasts;
  if (lasts) held.delete(key);
  else for (const path of item.files.keys()) written.delete(path);
  if (entry.failed === lasts) {
    entry.failed = !lasts;
    vault.dispatchEvent(new Event("change"));
  }
  const others = [...held.values()].filter(({ failed }) => failed).map((each) => each.item);
  // There may be room again. If there is none, memory is not to fill up as well.
  if (lasts && others.length) put(others[0]);
  for (const each of surplus(others.filter(({ shelf }) => shelf === item.shelf).map(listed)))
    held.delete(keyOf(each));
  return lasts;
}

/** @param {string} start of the shelves' names */
export const hasFailed = (start) =>
  [...held.values()].some(({ item, failed }) => failed && isUnder(item.shelf, start));

/**
 * @param {string} start of the shelves' names
 * @returns {Promise<Label[]>} newest first
 */
export async function list(start) {
  const inMemory = [...held.values()].map(({ item }) => listed(item));
  /** @type {Listed[]} */
  const stored = await locked("readonly", ({ labels }) => labels.getAll()).catch(() => []);
  const all = new Map([...stored, ...inMemory].map((each) => [keyOf(each), each]));
  return [...all.values()]
    .filter(({ shelf }) => isUnder(shelf, start))
    .sort((a, b) => oldestFirst(b, a));
}

/** @param {Label} label @returns {Promise<Item | null>} null if it has gone meanwhile */
export async function get(label) {
  const key = keyOf(label);
  const read = async (/** @type {Record<string, any>} */ { labels, values, files }) => {
    const [{ sizes, ...stored }, text] = await Promise.all([labels.get(key), values.get(key)]);
    const item = { ...stored, text, files: new Map() };
    for (const path in sizes) item.files.set(path, await files.get(path));
    for (const [path, file] of item.files) file ? written.add(path) : item.files.delete(path);
    return item;
  };
  return held.get(key)?.item ?? locked("readonly", read).catch(() => null);
}

/** @param {string} start of the shelves' names @returns {Promise<Item[]>} newest first */
export const getAll = async (start) =>
  (await Promise.all((await list(start)).map(get))).filter((item) => item !== null);

/**
 * Takes in items from elsewhere. Of two forms of one item, the later stays.
 * @param {Item[]} items
 * @returns {Promise<boolean>} whether all of them will be there after a reload
 */
export async function merge(items) {
  let last = true;
  for (const item of items.toSorted(oldestFirst)) {
    const known = (await list(item.shelf)).find((each) => keyOf(each) === keyOf(item));
    if (!known || known.savedAt < item.savedAt) last = (await put(item)) && last;
  }
  if (items.length) vault.dispatchEvent(new Event("arrive"));
  return last;
}

/** @param {string} start of the shelves' names */
export async function remove(start) {
  for (const [key, { item }] of held) if (isUnder(item.shelf, start)) held.delete(key);
  const choose = (/** @type {Listed[]} */ all) => all.filter(({ shelf }) => isUnder(shelf, start));
  if ((await list(start)).length) await locked("readwrite", (tables) => drop(tables, choose));
}
