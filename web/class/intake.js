// Opens what a teacher gives the page: files, and zips of them.
import { BlobReader, BlobWriter, ZipReader } from "@zip.js/zip.js/lib/zip-core-custom.js";
import { say, wording } from "../words.js";
import { answersOf, readHandIn } from "./hand-in-file.js";

const MAX_FILE_BYTES = 20_000_000;
// For the teacher's zip, and then for each student's inside it, which cannot use up another's room.
const ZIP_LIMITS = [
  {
    files: 20_000,
    bytes: 1_000_000_000,
    words: wording(
      "This zip is too large: it unpacks to more than the limit of 20,000 files or 1 GB.",
    ),
  },
  {
    files: 50,
    bytes: MAX_FILE_BYTES,
    words: wording(
      "This zip is too large: it unpacks to more than the limit of 50 files or 20 MB, for a zip inside another.",
    ),
  },
];
const ZIP = /** @type {const} */ ({
  useWebWorkers: false,
  checkSignature: true,
  filenameEncoding: "utf-8",
  filenameValidation: "tolerant", // nothing is unpacked to disk, and one odd name must not cost the rest
});
const BLACKBOARD_RECEIPT = /_attempt_\d{4}(-\d\d){5}\.txt$/;
const LITTER = /(^|[/\\])(__MACOSX[/\\]|\._[^/\\]*$|(\.DS_Store|Thumbs\.db|desktop\.ini)$)/i;

/** @typedef {{paths: string[], size: number, read: () => Promise<Blob>, problem?: string}} Found */
/** @typedef {{path: string, file: File}} Given */
/** @typedef {{ownTitle?: string, exercises: ExerciseSummary[]}} Course */

/** Tells files apart, and no more: nothing that earns marks rests on it. @param {string} text */
export function digestOf(text) {
  let [a, b] = [1, 2];
  for (let at = 0; at < text.length; at++) {
    a = Math.imul(a ^ text.charCodeAt(at), 0x01000193);
    b = Math.imul(b + (a >>> 15), 0x5bd1e995);
  }
  return [a >>> 0, b >>> 0, text.length].map((number) => number.toString(36)).join("-");
}

/** @param {string[]} paths @param {string} problem @returns {ClassFile} */
export const refused = (paths, problem) => ({ paths, problem, digest: "" });

/** @param {string} path */
const isLitter = (path) => LITTER.test(path) || BLACKBOARD_RECEIPT.test(path);

/** @param {Found} file */
const isZip = ({ paths }) => /\.zip$/i.test(paths[paths.length - 1]);

/** A zip that the teacher gave may be of any size. @param {Found} file */
const isTooLarge = (file) => file.size > MAX_FILE_BYTES && (!isZip(file) || file.paths.length > 1);

/**
 * The file itself, or all that is in it if it is a zip. Only a zip's index is read, so one that is
 * too large is refused before it is unpacked. The library refuses a file that outgrows its entry.
 * @param {Found} zip
 * @returns {Promise<Found[]>}
 */
async function filesIn(zip) {
  const refuse = (/** @type {string} */ problem) => [{ ...zip, size: 0, problem }];
  if (isTooLarge(zip))
    return refuse(say("This file is past the limit of 20 MB for a hand-in file."));
  if (!isZip(zip)) return [zip];
  const limit = ZIP_LIMITS[zip.paths.length - 1];
  if (!limit) return refuse(say("This zip is inside two others, and was not opened."));
  /** @type {Found[]} */
  const found = [];
  let [files, bytes] = [0, 0];
  try {
    const reader = new ZipReader(new BlobReader(await zip.read()), ZIP);
    for await (const entry of reader.getEntriesGenerator()) {
      const paths = [...zip.paths, entry.filename];
      const inner =
        entry.directory || isLitter(entry.filename)
          ? []
          : await filesIn({
              paths,
              size: entry.uncompressedSize,
              read: () => entry.getData(new BlobWriter()),
            });
      found.push(...inner);
      files += Math.max(inner.length, 1);
      bytes += inner.reduce((sum, { size }) => sum + size, 0);
      if (/\.zip$/i.test(entry.filename)) bytes += Math.min(entry.uncompressedSize, MAX_FILE_BYTES);
      if (files > limit.files || bytes > limit.bytes) return refuse(say(limit.words));
    }
  } catch (error) {
    return refuse(
      say("This zip is damaged or cut short ({error}).", {
        error: /** @type {Error} */ (error).message,
      }),
    );
  }
  return found.length ? found : refuse(say("This zip is empty."));
}

/** @param {Found} file @param {Course} course @returns {Promise<ClassFile>} */
async function identified({ paths, read }, { ownTitle, exercises }) {
  const text = await read()
    .then((blob) => blob.text())
    .catch((error) => {
      throw new Error(
        say("This file is damaged, and could not be read ({error}).", { error: error.message }),
      );
    });
  const { work, course, ...student } = readHandIn(text, exercises);
  const known = exercises.filter(({ id }) => work.has(id));
  if (work.size && !known.length)
    throw new Error(say("This file is from another course: none of its exercises is in this one."));
  const answered = known
    .filter((each) => answersOf(work.get(each.id), each).length)
    .map(({ id }) => id);
  const note = !answered.length
    ? say("This file holds no answers, so it earns nothing. Scores alone do not count.")
    : course && ownTitle && course !== ownTitle
      ? say(
          "This file was saved from “{course}”. The exercises that it shares with this course are graded.",
          { course },
        )
      : undefined;
  return { paths, read, note, answered, digest: digestOf(text), ...student };
}

/**
 * Every file comes back, with the reason if it cannot be graded.
 * @param {Given[]} given @param {Course} course
 * @param {(done: number, total: number) => void} onProgress
 */
export async function openFiles(given, course, onProgress) {
  /** @type {Found[]} */
  const found = [];
  for (const { path, file } of given.filter(({ path }) => !isLitter(path)))
    found.push(...(await filesIn({ paths: [path], size: file.size, read: async () => file })));
  /** @type {ClassFile[]} */
  const files = [];
  for (const file of found) {
    onProgress(files.length, found.length);
    const fail = (/** @type {string} */ problem) => refused(file.paths, problem);
    files.push(
      file.problem
        ? fail(file.problem)
        : await identified(file, course).catch(({ message }) => fail(message)),
    );
  }
  return files;
}

/** @param {FileSystemEntry} entry @returns {Promise<Given[]>} */
async function filesUnder(entry) {
  const handle = /** @type {any} */ (entry);
  if (entry.isFile)
    return [{ path: entry.fullPath.slice(1), file: await new Promise(handle.file.bind(handle)) }];
  const reader = handle.createReader();
  const found = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const some = await new Promise(reader.readEntries.bind(reader));
    if (!some.length) return (await Promise.all(found)).flat();
    found.push(...some.map(filesUnder));
  }
}

/** Folders too: Safari unpacks a zip as it downloads it. @param {DataTransfer} dropped */
export async function droppedFiles({ items }) {
  const each = [...items].map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? filesUnder(entry) : file ? [{ path: file.name, file }] : [];
  });
  return (await Promise.all(each)).flat();
}
