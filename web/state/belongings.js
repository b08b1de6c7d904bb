// All that a person has made here, to put in one file, to take from one, and to remove.

import { say } from "../words.js";
import { base64Of, fromBase64 } from "./base64.js";
import { isAnyones } from "./elsewhere.js";
import { readHistory, written } from "./history.js";
import { reloadOtherTabs } from "./leaving.js";
import { adoptOldFiles } from "./old-files.js";
import { readBackup } from "./progress.js";
import { shelfName } from "./shelf.js";
import { Store } from "./store.js";
import { get, getAll, list, merge, remove } from "./vault.js";
import { Work } from "./work.js";

const MAX_FILE_BYTES = 400_000_000; // a browser's longest text is not much longer
const [PLAYGROUND, ELSEWHERE] = ["", " "]; // no exercise is called so

/** @typedef {import("./progress.js").Progress} Progress */
/** @typedef {import("./vault.js").Item} Item */
/** @typedef {{name: string, id: string}} Student */

/** @param {Work} work */
const shelvesOf = (work) => shelfName(work.store, work.name);

/** @param {Store} store */
const allIn = (store) =>
  [...new Set(["work", "draft"].flatMap((kind) => store.names(kind)))].map(
    (name) => new Work(store, name, {}),
  );

/** @param {Progress} progress */
const worksOf = ({ works }) => [...works.values()].flatMap((work) => [work, ...work.linked()]);

/** The text in the playground's editors. @param {Progress} progress */
const editorsOf = ({ playground }) => (playground ? allIn(playground) : []);

/** What this site's other pages, frames and elements would show to anyone. @param {Progress} progress */
function othersOf(progress) {
  const own = new Set([...worksOf(progress), ...editorsOf(progress)].map(shelvesOf));
  return allIn(new Store("")).filter(({ name }) => isAnyones(name) && !own.has(name));
}

/**
 * Each exercise's id, or `PLAYGROUND`, with the start of its shelves' names.
 * @param {Progress} progress
 * @returns {[string, string][]}
 */
function places({ works, playground }) {
  const all = [...works].flatMap(([id, work]) =>
    [work, ...work.linked()].map((each) => /** @type {[string, string]} */ ([id, shelvesOf(each)])),
  );
  return playground ? [...all, [PLAYGROUND, shelfName(playground)]] : all;
}

/**
 * Each network's label, with its place and what its shelf is called within that.
 * @param {Progress} progress @param {boolean} everywhere
 */
async function networksOf(progress, everywhere) {
  await adoptOldFiles();
  const known = places(progress);
  return (await list("")).flatMap((label) => {
    const [place, start] = known.find(([, each]) => `${label.shelf} `.startsWith(`${each} `)) ?? [
      ELSEWHERE,
      "",
    ];
    const isTheirs = place !== ELSEWHERE || (everywhere && isAnyones(label.shelf));
    return isTheirs ? { label, place, shelf: label.shelf.slice(start.length) } : [];
  });
}

/** @param {Work[]} works */
const byName = (works) =>
  Object.fromEntries(works.map(({ name, history }) => [name, written(history, {})]));

/** @param {Progress} progress @param {boolean} everywhere */
const textsOf = (progress, everywhere) => ({
  ...progress.backup(),
  playground: byName(editorsOf(progress)),
  elsewhere: byName(everywhere ? othersOf(progress) : []),
});

/**
 * It changes whenever any of the work does, and is empty when there is none.
 * @param {Progress} progress @param {boolean} [everywhere] takes in this site's other pages
 */
export async function fingerprint(progress, everywhere = false) {
  const made = (await networksOf(progress, everywhere)).filter(({ label }) => label.effort);
  const { exercises, playground, elsewhere } = textsOf(progress, everywhere);
  const all = [made, exercises, playground, elsewhere].flatMap(Object.values);
  return all.length ? JSON.stringify(all) : "";
}

/** A progress file, with the networks and the playground. @param {Progress} progress */
export async function fileOf(progress, everywhere = false) {
  const [networks, blobs] = [/** @type {object[]} */ ([]), new Map()];
  for (const { label, place, shelf } of await networksOf(progress, everywhere)) {
    const item = await get(label);
    if (item) networks.push({ ...item, place, shelf, files: [...item.files.keys()] });
    for (const [path, blob] of item?.files ?? []) blobs.set(path, blob);
  }
  const tooLarge = new Error(
    say(
      "This work is over the limit of 400 MB for one file. Export your largest networks from the playground.",
    ),
  );
  if ([...blobs.values()].reduce((sum, { size }) => sum + size, 0) * (4 / 3) > MAX_FILE_BYTES)
    throw tooLarge;
  const files = await Promise.all(
    [...blobs].map(async ([path, blob]) => [path, await base64Of(blob)]),
  );
  const all = {
    ...textsOf(progress, everywhere),
    student: progress.student ?? undefined,
    networks,
    files: Object.fromEntries(files),
  };
  const file = new Blob([JSON.stringify(all, null, 2)], { type: "application/json" });
  if (file.size > MAX_FILE_BYTES) throw tooLarge;
  return file;
}

/** @param {any} data untrusted @returns {(Item & {place: string})[]} */
function readNetworks({ networks = [], files = {} }) {
  const blobs = new Map();
  for (const [path, text] of Object.entries(files)) {
    if (!/^\/uploads\/[\w-]+$/.test(path)) throw new TypeError();
    blobs.set(path, new Blob([fromBase64(text)]));
  }
  return networks.map((/** @type {any} */ each) => {
    const { place, shelf, id, savedAt, effort, continues, text } = each;
    const sound =
      [place, id, text, continues ?? ""].every((field) => typeof field === "string") &&
      (place === ELSEWHERE ? isAnyones(shelf) && shelf.length > 0 : /^( .*)?$/.test(shelf)) &&
      savedAt >= 0 &&
      effort >= 0 &&
      JSON.parse(text).constructor === Object &&
      each.files.every((/** @type {string} */ path) => blobs.has(path));
    if (!sound) throw new TypeError();
    const files = new Map([...blobs].filter(([path]) => each.files.includes(path)));
    const when = Math.min(savedAt, Date.now());
    return { place, shelf, id, savedAt: when, effort: Number(effort), continues, text, files };
  });
}

/**
 * Reads the whole of it, so that a damaged file changes nothing.
 * @param {Blob} file
 * @param {import("./progress.js").Exercise[]} exercises
 */
export async function readFile(file, exercises) {
  if (file.size > MAX_FILE_BYTES)
    throw new Error(say("This file is too large to be a progress file (the limit is 400 MB)."));
  const data = await new Response(file).json().catch(() => {
    throw new Error(say("This file is damaged or cut short, or is not a progress file."));
  });
  const histories = readBackup(data, exercises, "from-file");
  try {
    const [name, id] = [data.student?.name, data.student?.id].map((text) =>
      String(text ?? "")
        .trim()
        .slice(0, 200),
    );
    const [editors, others] = [data.playground, data.elsewhere].map(
      (works) =>
        new Map(Object.entries(works ?? {}).map(([name, work]) => [name, readHistory(work)])),
    );
    return {
      histories,
      student: name || id ? { name, id } : null,
      editors,
      others,
      networks: readNetworks(data),
    };
  } catch {
    throw new Error(say("This progress file is damaged."));
  }
}

/** @typedef {Awaited<ReturnType<typeof readFile>>} Contents */

/** Adds a file's work to what is here, and says where it went. @param {Progress} progress @param {Contents} contents */
export async function takeIn(progress, { histories, student, editors, others, networks }) {
  const { playground } = progress;
  const report = progress.merge(histories, "from-file");
  if (student) progress.student ??= student;
  if (playground)
    for (const [name, history] of editors)
      new Work(playground, name, {}).merge(history, "from-file");
  for (const [name, history] of others)
    if (isAnyones(name)) new Work(new Store(""), name, {}).merge(history, "from-file");
  const starts = new Map(places(progress).reverse()); // so that an exercise's own is chosen
  starts.set(ELSEWHERE, "");
  const items = networks.flatMap(({ place, ...item }) =>
    starts.has(place) ? { ...item, shelf: starts.get(place) + item.shelf } : [],
  );
  const saved = (await merge(items)) && progress.saved;
  return { ...report, saved, hasNetworks: items.some(({ effort }) => effort) };
}

/** Leaves nothing in the browser that the next person would be shown. @param {Progress} progress */
export async function removeAll(progress) {
  const shelves = (await networksOf(progress, true)).map(({ label }) => label.shelf);
  for (const shelf of new Set(shelves)) await remove(shelf);
  for (const work of [...worksOf(progress), ...editorsOf(progress), ...othersOf(progress)])
    work.remove();
  const browser = new Store("");
  for (const kind of ["student", "place"]) {
    progress.store.remove(kind);
    for (const name of browser.names(kind).filter(isAnyones)) browser.remove(kind, name);
  }
  reloadOtherTabs();
}

/**
 * Gives one exercise's networks to other work.
 * @param {Work} from @param {Work} to @param {boolean} moves whether `from` then loses them
 */
export async function handOverNetworks(from, to, moves) {
  const [old, start] = [from, to].map(shelvesOf);
  await adoptOldFiles();
  const items = (await getAll(old)).map((item) => ({
    ...item,
    shelf: start + item.shelf.slice(old.length),
  }));
  if ((await merge(items)) && moves) await remove(old);
}
