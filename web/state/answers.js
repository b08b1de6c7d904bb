// A quiz's code is a JSON list, with one object of answers for each question.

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

/**
 * How surely two keys from authoring/identity.py name one question, or 0 if they do not. A looser
 * measure of likeness cannot tell a reworded question from another on the same pattern.
 * @param {string} one @param {string} other
 */
function likeness(one, other) {
  const [subject, fields, maths, letters] = one.split("-");
  const theirs = other.split("-");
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
 * put in another order or had a typo mended.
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
  return JSON.stringify(now.map((_, index) => answers[sources[index]] ?? {}));
}
