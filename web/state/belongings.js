// All that a person has made here, to put in one file, to take from one, and to remove.
import { base64Of, fromBase64 } from "./base64.js";
import { readHistory, written } from "./history.js";
import { adoptOldFiles } from "./old-files.js";
import { readBackup } from "./progress.js";
import { shelfName } from "./shelf.js";
import { getAll, list, merge, remove } from "./vault.js";
import { Work } from "./work.js";

const MAX_FILE_BYTES = 400_000_000; // a browser's longest text is not much longer
const PLAYGROUND = "";

/** @typedef {import("./progress.js").Progress} Progress */
/** @typedef {import("./vault.js").Item} Item */
/** @typedef {{name: string, id: string}} Student */

/** @param {Work} work */
const shelvesOf = (work) => shelfName(work.store, work.name);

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

/** The text in the playground's editors. @param {Progress} progress */
const editorsOf = ({ playground: store }) =>
  store
    ? [...new Set(["work", "draft"].flatMap((kind) => store.names(kind)))].map(
        (name) => new Work(store, name, {}),
      )
    : [];

/** It changes whenever any of the work does. @param {Progress} progress */
export async function fingerprint(progress) {
  await adoptOldFiles();
  const labels = await Promise.all(places(progress).map(([, start]) => list(start)));
  const made = labels.flat().filter(({ effort }) => effort);
  const texts = [
    ...Object.values(progress.backup().exercises),
    ...editorsOf(progress).map((work) => work.history),
  ];
  return made.length + texts.length ? JSON.stringify([made, texts]) : "";
}

/** A progress file, with the networks and the playground. @param {Progress} progress */
export async function fileOf(progress) {
  await adoptOldFiles();
  const [networks, blobs] = [/** @type {object[]} */ ([]), new Map()];
  for (const [place, start] of places(progress))
    for (const { shelf, files, ...item } of await getAll(start)) {
      networks.push({ ...item, place, shelf: shelf.slice(start.length), files: [...files.keys()] });
      for (const [path, blob] of files) blobs.set(path, blob);
    }
  const tooLarge = new Error(
    "This work is over the limit of 400 MB for one file. Export your largest networks from the playground.",
  );
  if ([...blobs.values()].reduce((sum, { size }) => sum + size, 0) * (4 / 3) > MAX_FILE_BYTES)
    throw tooLarge;
  const files = await Promise.all(
    [...blobs].map(async ([path, blob]) => [path, await base64Of(blob)]),
  );
  const editors = editorsOf(progress).map(({ name, history }) => [name, written(history, {})]);
  const all = {
    ...progress.backup(),
    student: progress.student ?? undefined,
    playground: Object.fromEntries(editors),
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
      /^( .*)?$/.test(shelf) &&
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
    throw new Error("This file is too large to be a progress file (the limit is 400 MB).");
  const data = await new Response(file).json().catch(() => {
    throw new Error("This file is damaged or cut short, or is not a progress file.");
  });
  const histories = readBackup(data, exercises, "from-file");
  try {
    const [name, id] = [data.student?.name, data.student?.id].map((text) =>
      String(text ?? "")
        .trim()
        .slice(0, 200),
    );
    const editors = Object.entries(data.playground ?? {});
    return {
      histories,
      student: name || id ? { name, id } : null,
      editors: new Map(editors.map(([file, work]) => [file, readHistory(work)])),
      networks: readNetworks(data),
    };
  } catch {
    throw new Error("This progress file is damaged.");
  }
}

/** @typedef {Awaited<ReturnType<typeof readFile>>} Contents */

/** Adds a file's work to what is here, and says where it went. @param {Progress} progress @param {Contents} contents */
export async function takeIn(progress, { histories, student, editors, networks }) {
  const { playground } = progress;
  const report = progress.merge(histories, "from-file");
  if (student) progress.student ??= student;
  if (playground)
    for (const [name, history] of editors)
      new Work(playground, name, {}).merge(history, "from-file");
  const starts = new Map(places(progress).reverse()); // so that an exercise's own is chosen
  const items = networks.flatMap(({ place, ...item }) =>
    starts.has(place) ? { ...item, shelf: starts.get(place) + item.shelf } : [],
  );
  const saved = (await merge(items)) && progress.saved;
  return { ...report, saved, hasNetworks: items.some(({ effort }) => effort) };
}

/** Leaves nothing of this work in the browser. @param {Progress} progress */
export async function removeAll(progress) {
  for (const [, start] of places(progress)) await remove(start);
  const works = [...progress.works.values()].flatMap((work) => [work, ...work.linked()]);
  for (const work of [...works, ...editorsOf(progress)]) work.remove();
  for (const kind of ["student", "place"]) progress.store.remove(kind);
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
