// A quiz's code is a JSON list, with one object of answers for each question.
import { crc32 } from "../crc32.js";

export const MAX_WRITTEN = 20_000; // characters of one answer
const TYPO = 2; // letters added or removed

/** @param {string} code @returns {any[]} */
export function answersIn(code) {
  try {
    const answers = JSON.parse(code);
    return Array.isArray(answers) ? answers : [];
  } catch {
    return [];
  }
}

/** A key is about a question's words, and may go on to how it is marked. @param {string} key */
export const wordsOf = (key) => key.split(" ")[0];

/** @param {string} key */
function planOf(key) {
  const [, plan = ""] = key.split(" ");
  return { marking: plan.slice(0, 4), choices: Array.from(plan.slice(4).match(/.{8}/g) ?? []) };
}

/** With the same numbers, formulas and right answer. @param {string} one @param {string} other */
function areMarkedAlike(one, other) {
  const [was, is] = [one, other].map(planOf);
  const isAlike = was.marking === is.marking && was.choices.length === is.choices.length;
  return isAlike && !!is.marking && one.split("-")[2] === other.split("-")[2];
}

/**
 * With other words, and without the choices that were picked, it is another question.
 * @param {any} answers @param {string} old @param {string} key
 */
function isRewording(answers, old, key) {
  const { choices } = planOf(key);
  const picked = choices.length ? `${answers?.answer ?? ""}`.split(" ") : [];
  return areMarkedAlike(old, key) && picked.every((choice) => choices.includes(choice));
}

/** A choice that is gone was reworded, if a new one has its place. @param {any} answers @param {string} old @param {string} key */
function withChoicesReworded(answers, old, key) {
  const [was, is] = [old, key].map((each) => planOf(each).choices);
  if (typeof answers?.answer !== "string" || !is.length || !areMarkedAlike(old, key))
    return answers;
  const today = (/** @type {string} */ choice) => {
    const there = is[was.indexOf(choice)];
    return there && !is.includes(choice) && !was.includes(there) ? there : choice;
  };
  return { ...answers, answer: answers.answer.split(" ").map(today).join(" ") };
}

/**
 * How surely two keys from authoring/identity.py name one question, or 0 if they do not. A looser
 * measure of likeness cannot tell a reworded question from another on the same pattern.
 * @param {string} one @param {string} other
 */
function likeness(one, other) {
  const [subject, fields, maths, letters] = wordsOf(one).split("-");
  const theirs = wordsOf(other).split("-");
  if (subject === theirs[0]) return fields === theirs[1] ? 3 : 2;
  if (!letters || fields !== theirs[1] || maths !== theirs[2]) return 0;
  const changed = [...letters].reduce((sum, count, at) => {
    const gap = Math.abs(parseInt(count, 16) - parseInt(theirs[3]?.[at], 16));
    return sum + Math.min(gap, 16 - gap);
  }, 0);
  return changed <= TYPO ? 1 / (1 + changed) : 0;
}

/**
 * A text as it reads today: answers follow their questions when those have been added to, removed,
 * put in another order, had a typo mended, or been reworded where they stand.
 * @param {{code: string, questions?: string[]}} text
 * @param {string[]} [now] the keys of today's questions
 */
export function codeFor({ code, questions }, now) {
  if (!questions || !now || String(questions) === String(now)) return code;
  const pairs = now
    .flatMap((key, to) => questions.map((old, from) => ({ to, from, rank: likeness(key, old) })))
    .filter(({ rank }) => rank)
    .sort((a, b) => b.rank - a.rank);
  /** @type {number[]} */
  const sources = [];
  for (const { to, from } of pairs) if (!sources.includes(from)) sources[to] ??= from;
  const answers = answersIn(code);
  for (const [at, key] of now.entries())
    if (!sources.includes(at) && isRewording(answers[at], questions[at] ?? "", key))
      sources[at] ??= at;
  const today = (/** @type {string} */ key, /** @type {number} */ at) =>
    withChoicesReworded(answers[sources[at]] ?? {}, questions[sources[at]] ?? "", key);
  return JSON.stringify(now.map(today));
}

/** What its score rests on: each question's marking, and the answer by place. @param {string} code @param {string[]} keys */
function asMarked(code, keys) {
  const answers = answersIn(code);
  const each = keys.map(planOf).map(({ marking, choices }, at) => {
    const chosen = choices.length ? `${answers[at]?.answer ?? ""}`.split(" ") : null;
    const places = chosen?.map((choice) => choices.indexOf(choice)).sort();
    return JSON.stringify([marking, places ?? answers[at] ?? {}]);
  });
  return String(each.sort());
}

/**
 * The keys of a text's score as it was given, and as it reads today. Rewording keeps a quiz's
 * version, and so does swapping two choices' words, after which an answer stands elsewhere.
 * @param {{code: string, questions?: string[]}} text
 * @param {{version?: string, questionKeys?: string[]}} subject
 */
export function scoreKeys(text, { version = "", questionKeys: now }) {
  const { code, questions } = text;
  if (!questions || !now) return { given: version, today: version };
  const [given, today] = [asMarked(code, questions), asMarked(codeFor(text, now), now)];
  return { given: `${version}-${crc32(given)}`, today: `${version}-${crc32(today)}` };
}

/**
 * The key of a quiz's score that is carried without its answers. Nothing shows where those would
 * stand after an edit, so it holds only while the numbers and the choices stay as they are.
 * @param {{version?: string, questionKeys?: string[]}} subject
 */
export function bareKey({ version = "", questionKeys }) {
  const plans = questionKeys?.map((key) => [key.split("-")[2], key.split(" ")[1]]);
  return plans ? `${version}-${crc32(String(plans.sort()))}` : version;
}
