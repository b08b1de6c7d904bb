// Fetches a language: the catalogue of our own text, and what differs in a course's files.
import { bestOf } from "./language-choice.js";
import { fetchData, fetchWhole, siteRoot, updated } from "./site.js";
import { unzipped } from "./unzipped.js";
import { ENGLISH } from "./words.js";

/** @type {Map<string, Catalogue>} by the address of its first part */
const catalogues = new Map();
/** @type {Map<string, Promise<string>>} by address */
const parts = new Map();

/** @param {Response} response */
const unpacked = (response) => unzipped(response).text();

/** @param {CataloguePart} part @param {Catalogue} catalogue */
async function addPart(part, catalogue) {
  const url = catalogue.addresses?.[part];
  if (!url) return;
  if (!parts.has(url)) parts.set(url, fetchWhole(new URL(url), unpacked));
  const text = await parts.get(url)?.catch((error) => {
    parts.delete(url);
    throw error;
  });
  const path = `/languages/${url.split("/").at(-2)}.json`;
  if (!text || path in catalogue.files) return;
  const { texts, ...rules } = JSON.parse(text);
  Object.assign(catalogue, rules);
  Object.assign(catalogue.texts, texts);
  catalogue.files[path] = async () => new Blob([text]);
}

/**
 * @param {Language} language
 * @param {CataloguePart} part it comes with the first
 * @param {URL} root
 */
async function catalogueOf({ words }, part, root) {
  if (!words) return ENGLISH;
  const absolute = Object.entries(words).map(([name, url]) => [name, new URL(url, root).href]);
  const addresses = Object.fromEntries(absolute);
  const catalogue = catalogues.get(addresses.lesson) ?? {
    ...ENGLISH,
    texts: {},
    files: {},
    addresses,
  };
  catalogues.set(addresses.lesson, catalogue);
  await Promise.all([addPart("lesson", catalogue), addPart(part, catalogue)]);
  return catalogue;
}

/** @param {any} first @param {any} changes @returns {any} */
function overlaid(first, changes) {
  const areTables = [first, changes].every((each) => each && typeof each === "object");
  if (!areTables || Array.isArray(changes)) return changes;
  const copy = Array.isArray(first) ? [...first] : { ...first };
  for (const key of Object.keys(changes)) copy[key] = overlaid(first[key], changes[key]);
  return copy;
}

/** @param {Response} response @param {string} version */
async function ofVersion(response, version) {
  const changes = await response.json();
  if (changes.siteVersion !== version) throw updated();
  return changes;
}

/**
 * @template {{languages: Language[], siteVersion: string, title?: string}} T
 * @param {T} data a published file, which is in the course's own language
 * @param {string} path its address
 * @param {readonly string[]} wishes
 * @param {CataloguePart} part
 * @returns {Promise<T & Spoken>}
 */
export async function inLanguage(data, path, wishes, part, root = siteRoot) {
  const language = bestOf(data.languages, wishes);
  const file = path.startsWith("exercises/") ? `${path}.bin` : path;
  const url = new URL(`languages/${language.tag}/${file}?v=${data.siteVersion}`, root);
  const read = (/** @type {Response} */ response) =>
    ofVersion(file === path ? response : unzipped(response), data.siteVersion);
  const [changes, catalogue] = await Promise.all([
    language === data.languages[0] ? {} : fetchWhole(url, read),
    catalogueOf(language, part, root),
  ]);
  return { ...overlaid(data, changes), language, catalogue, ownTitle: data.title };
}

/** @param {string} path @param {readonly string[]} wishes @param {CataloguePart} part */
export const fetchIn = async (path, wishes, part, root = siteRoot) =>
  inLanguage(await fetchData(path, root), path, wishes, part, root);
