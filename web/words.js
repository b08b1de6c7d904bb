// Text for users: whole sentences with named blanks, from the catalogue that Python reads too.
import { crc32 } from "./crc32.js";

const GROUP_GAP = "\u202f"; // as in tutor/words.py

/** @type {Catalogue} */
export const ENGLISH = {
  tag: "en",
  direction: "ltr",
  plurals: "10".padEnd(200, "1"),
  texts: {},
  files: {},
};

let current = ENGLISH;

export const spoken = () => current;

/**
 * From now on, outside `speaking`. Where a page's elements differ, that is the one last used.
 * @param {Catalogue} catalogue
 */
export function speak(catalogue) {
  current = catalogue;
}

/**
 * @template T
 * @param {Catalogue} catalogue
 * @param {() => T} work
 */
export function speaking(catalogue, work) {
  const before = current;
  current = catalogue;
  try {
    return work();
  } finally {
    current = before;
  }
}

/** @type {Map<string, string>} */
const keys = new Map();

/** @param {string} source */
function found(source) {
  if (current === ENGLISH) return undefined;
  if (!keys.has(source)) keys.set(source, crc32(source).toString(16));
  return current.texts[keys.get(source) ?? ""];
}

/** Marks text that is said later, such as a constant's. @type {<T extends string>(text: T) => T} */
export const wording = (text) => text;

/** With its blanks still empty. @param {string} sentence */
export function translated(sentence) {
  const text = found(sentence);
  return typeof text === "string" ? text : sentence;
}

/** Among right-to-left words, a shape or a negative number would be scrambled. @type {<T>(blank: T) => T | string} */
export const isolated = (blank) =>
  current.direction === "rtl" && typeof blank !== "object" ? `\u2068${blank}\u2069` : blank;

/** @param {string} sentence @param {Record<string, unknown>} blanks */
function filled(sentence, blanks) {
  return sentence.replace(/\{(\w+)\}/g, (blank, name) => {
    return name in blanks ? String(isolated(blanks[name])) : blank;
  });
}

/** @param {string} sentence @param {Record<string, unknown>} [blanks] */
export const say = (sentence, blanks = {}) => filled(translated(sentence), blanks);

/**
 * The sentence whose plural suits `count`, which is also a blank.
 * @param {number} count
 * @param {string} one
 * @param {string} many
 * @param {Record<string, unknown>} [blanks]
 */
export function sayCount(count, one, many, blanks = {}) {
  const [known, size] = [found(one), Math.abs(count)];
  const [forms, { plurals }] = Array.isArray(known) ? [known, current] : [[one, many], ENGLISH];
  const form = Number.isInteger(size) ? Number(plurals[Math.min(size, 100 + (size % 100))]) : -1;
  return filled(forms.at(form) ?? many, { count: grouped(count), ...blanks });
}

/**
 * With its thousands apart. It keeps the decimal point that code has.
 * @param {number} number
 * @param {Intl.NumberFormatOptions} [options]
 */
export function grouped(number, options) {
  // The first use of Intl takes some 30 ms, which a lesson's start can do without.
  if (!options && Number.isInteger(number) && Math.abs(number) < 1000) return String(number);
  const text = number.toLocaleString("en", options);
  return current === ENGLISH ? text : text.replaceAll(",", GROUP_GAP);
}

/** As in "a, b and c". @param {string[]} items */
export const allOf = (items) => new Intl.ListFormat(current.tag).format(items);

/** As the reader's own country writes it, if they read its language. @param {number} time @param {Intl.DateTimeFormatOptions} options */
export function dateText(time, options) {
  const own = navigator.languages
    .map((tag) => tag.split("@")[0]) // Chromium on Linux may give "en-US@posix", which Intl refuses
    .filter((tag) => tag.split("-")[0] === current.tag.split("-")[0]);
  return new Date(time).toLocaleString([...own, current.tag], options);
}
