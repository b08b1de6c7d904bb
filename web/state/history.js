// The work on one exercise as plain data: the text in the editor, its versions, and their scores.
// docs/architecture.md describes the format. Nothing here changes its arguments.
import { crc32 } from "../crc32.js";
import { bareKey, scoreKeys } from "./answers.js";

const MAX_VERSIONS = 50;
const MAX_CHARACTERS = 60_000;
const ALWAYS_KEPT = 10;
const THINNED_AT_ONCE = 3;
const MAX_TIED = 5;
const MAX_MISTAKES = 200;
const MAX_SOURCE = 1000; // characters of JSON, for one title
const MAX_READ_VERSIONS = 5000;

/** @typedef {Record<string, number>} Scores by the version of the exercise that gave them */
/** @typedef {{code: string, savedAt: number, questions?: string[]}} Text */
/** @typedef {Text & {reason: string, scores?: Scores}} Version */
/** @typedef {{id: string, title: string, at: number, question?: number, source?: unknown}} Mistake */
/**
 * @typedef {object} History
 * @property {Text | null} draft null while the editor holds the starter
 * @property {Version[]} versions one for each text, in the order in which they were kept
 * @property {Scores} carried scores that came without their code
 * @property {Mistake[]} mistakes
 * @property {boolean} [undoable] the draft has just replaced the last version
 * @property {boolean} [diverged] two drafts met, and the learner has yet to look
 */
/**
 * What the work is for. The playground has only a starter, and the overview all but the starter.
 * @typedef {{starter?: string, starterSums?: number[], version?: string, questionKeys?: string[],
 *   questions?: Question[] | null}} Subject
 */

/** @type {History} */
export const EMPTY = { draft: null, versions: [], carried: {}, mistakes: [] };

/** Whether a text holds nothing of the learner's. @param {string} code @param {Subject} subject */
export function isUntouched(code, { starter, starterSums }) {
  const text = code.trim();
  return !text || text === starter?.trim() || !!starterSums?.includes(crc32(text));
}

/** @param {(Scores | undefined)[]} all @returns {Scores} */
function highest(all) {
  const best = new Map();
  for (const [version, score] of all.flatMap((scores) => Object.entries(scores ?? {})))
    best.set(version, Math.max(score, best.get(version) ?? 0));
  return Object.fromEntries(best);
}

/** The best score under each version of the exercise. @param {History} history */
export const bestScores = ({ carried, versions }) =>
  highest([carried, ...versions.map(({ scores }) => scores)]);

/**
 * @param {Scores} scores @param {string} version
 * @param {{given: string, today: string}} keys
 * @returns {Scores}
 */
function stillHeld(scores, version, { given, today }) {
  const { [version]: score, ...others } = scores;
  // Once there are such keys, the score under the version itself is only a copy.
  const hasMoved = Object.keys(others).some((key) => key.startsWith(`${version}-`));
  if (!hasMoved && given === today) return scores;
  if (!hasMoved && version in scores) others[given] = score;
  return today in others ? { ...others, [version]: others[today] } : others;
}

/**
 * With only those scores under today's version that still hold.
 * @param {History} history @param {Subject} subject
 * @returns {History}
 */
export function asOfToday(history, subject) {
  const { version = "" } = subject;
  const versions = history.versions.map((each) => {
    const scores = each.scores && stillHeld(each.scores, version, scoreKeys(each, subject));
    return scores === each.scores ? each : { ...each, scores };
  });
  const key = bareKey(subject);
  const carried = stillHeld(history.carried, version, { given: key, today: key });
  const isSame = versions.every((each, at) => each === history.versions[at]);
  return isSame && carried === history.carried ? history : { ...history, versions, carried };
}

/** @param {Scores} [scores] */
export const topScore = (scores = {}) => Object.values(scores).reduce((a, b) => Math.max(a, b), 0);

/**
 * The latest of the versions that rank highest, if any ranks above 0.
 * @param {Version[]} versions
 * @param {(version: Version) => number} rank
 */
export function bestBy(versions, rank) {
  const top = versions.reduce((most, each) => Math.max(most, rank(each)), 0);
  return top ? versions.findLast((each) => rank(each) === top) : undefined;
}

/** @param {History} history @param {Subject} subject */
export const bestVersion = ({ versions }, { version = "" }) =>
  bestBy(versions, ({ scores }) => scores?.[version] ?? 0);

/**
 * The best under the exercise as it is now, or else under an earlier form of it.
 * @param {History} history @param {Subject} subject
 */
export const bestOf = (history, subject) =>
  bestVersion(history, subject) ?? bestBy(history.versions, ({ scores }) => topScore(scores));

/**
 * The last few versions that tie for the best, which private tests may tell apart. Where none has a
 * score under the exercise as it is now, a tie under any form of it will do.
 * @param {History} history @param {Subject} subject
 */
export function tiedForBest(history, subject) {
  const tops = bestScores({ ...history, carried: {} });
  const { version = "" } = subject;
  const forms = tops[version] ? [version] : Object.keys(tops).filter((form) => tops[form]);
  const tied = history.versions.filter(({ scores }) =>
    forms.some((form) => scores?.[form] === tops[form]),
  );
  const kept = [...new Set([bestOf(history, subject), ...tied.toReversed()])].slice(0, MAX_TIED);
  return tied.filter((each) => kept.includes(each));
}

/** The same answers to other questions are another text. @param {Text} text */
const idOf = ({ code, questions }) => `${questions ?? ""}\n${code}`;

/** @param {History} history @param {Text} text */
const versionOf = ({ versions }, text) =>
  versions.find((each) => each.code === text.code && idOf(each) === idOf(text));

/**
 * Makes a text the last version. It keeps any scores that it had.
 * @param {History} history @param {Version} version
 * @returns {History}
 */
export function withVersion(history, version) {
  const old = versionOf(history, version);
  const scores = (old?.scores ?? version.scores) && highest([old?.scores, version.scores]);
  const versions = [...history.versions.filter((each) => each !== old), { ...version, scores }];
  return { ...history, versions, undoable: false };
}

/** @param {History} history @param {Mistake[]} more @returns {History} */
export function withMistakes(history, more) {
  const all = new Map(
    [...history.mistakes, ...more].map((each) => [String([each.at, each.id, each.question]), each]),
  );
  const mistakes = [...all.values()].sort((a, b) => a.at - b.at).slice(-MAX_MISTAKES);
  return { ...history, mistakes };
}

/**
 * Drops a few old versions when there are many, starting with those that another soon followed.
 * Those that tie for the best stay, as do the last few, and the last few that were replaced or received.
 * @param {History} history @param {Subject} subject
 * @returns {History}
 */
export function thinned(history, subject) {
  let { versions } = history;
  const spared = new Set([
    ...tiedForBest(history, subject),
    bestBy(versions, ({ scores }) => topScore(scores)),
    ...versions.slice(-ALWAYS_KEPT),
    ...versions.filter(({ reason }) => reason !== "run").slice(-ALWAYS_KEPT),
  ]);
  for (let turn = 0; turn < THINNED_AT_ONCE; turn++) {
    const size = versions.reduce((sum, { code }) => sum + code.length, 0);
    if (versions.length <= MAX_VERSIONS && size <= MAX_CHARACTERS) break;
    const lives = versions.map((each, index, all) =>
      spared.has(each) ? Infinity : Math.abs(all[index + 1].savedAt - each.savedAt),
    );
    const shortest = Math.min(...lives);
    versions = versions.filter((_, i) => shortest === Infinity || i !== lives.indexOf(shortest));
  }
  return { ...history, versions };
}

/**
 * Adds every text and score of `theirs` to `mine`, and chooses the draft.
 * @param {History} mine @param {History} theirs @param {Subject} subject
 * @param {string} reason where theirs came from
 * @param {"mine" | "theirs"} [prefer] chooses between two drafts that both hold work
 * @returns {History}
 */
export function merged(mine, theirs, subject, reason, prefer) {
  const own = new Map(mine.versions.map((each) => [idOf(each), each]));
  const added = new Map();
  for (const version of theirs.versions) {
    const id = idOf(version);
    const known = own.get(id);
    if (!known) added.set(id, version);
    else if (version.scores)
      own.set(id, { ...known, scores: highest([known.scores, version.scores]) });
  }
  let history = withMistakes(
    {
      ...mine,
      versions: [...added.values(), ...own.values()],
      carried: highest([mine.carried, theirs.carried]),
    },
    theirs.mistakes,
  );
  const [ours, other] = [mine, theirs].map(({ draft }) =>
    draft && !isUntouched(draft.code, subject) ? draft : null,
  );
  if (!other || (ours && idOf(ours) === idOf(other))) return history;
  if (!versionOf(history, other)) history = withVersion(history, { ...other, reason });
  if (!ours) return { ...history, draft: other, undoable: false };

  // A side that has the other's draft among its versions has moved on from it.
  const [weMovedOn, theyMovedOn] = [!!versionOf(mine, other), !!versionOf(theirs, ours)];
  const passes = (/** @type {Text} */ text) =>
    Number(versionOf(history, text)?.scores?.[subject.version ?? ""] === 1);
  const lead =
    (prefer && (prefer === "theirs" ? 1 : -1)) ||
    Number(theyMovedOn) - Number(weMovedOn) ||
    (weMovedOn ? 0 : passes(other) - passes(ours)) ||
    other.savedAt - ours.savedAt;
  const diverged = mine.diverged || !(weMovedOn || theyMovedOn);
  if (lead <= 0) return { ...history, diverged };
  const kept = withVersion(history, { ...ours, reason: "before-merge" });
  return { ...kept, draft: other, diverged, undoable: !theyMovedOn };
}

/** The texts alone. @param {History} history @returns {History} */
export const withoutScores = (history) => ({
  ...history,
  versions: history.versions.map((each) => ({ ...each, scores: undefined })),
  carried: {},
});

/**
 * The form that is stored and sent. `code`, `savedAt` and `score` stand where version 1 had them.
 * @param {History} history @param {Subject} subject
 */
export function written(history, { version = "" }) {
  const { draft, versions, carried, mistakes } = history;
  return { ...draft, score: bestScores(history)[version] ?? 0, versions, carried, mistakes };
}

/** @param {unknown} sound @returns {asserts sound} */
function check(sound) {
  if (!sound) throw new Error("This work is damaged.");
}

/** @param {any} scores @returns {Scores} */
function readScores(scores) {
  check(scores?.constructor === Object);
  check(Object.values(scores).every((n) => typeof n === "number" && n >= 0 && n <= 1));
  return scores;
}

/** A clock that runs ahead must not win for ever. @param {any} data @returns {Text} */
function readText({ code, savedAt, questions }) {
  check(typeof code === "string" && Number.isFinite(savedAt));
  check(!questions || questions.every((/** @type {any} */ key) => key?.split));
  const time = Math.max(0, Math.min(savedAt, Date.now()));
  return { code, savedAt: time, questions: questions || undefined };
}

/** @param {any} data untrusted @returns {Mistake} */
export function readMistake({ id, title, at, question, source }) {
  check(typeof id === "string" && typeof title === "string" && Number.isFinite(at));
  // Version 0.2.0 kept a quiz's question only in the title, which was always English.
  const index = question ?? Number(/^Question (\d+): /.exec(title)?.[1]) - 1;
  const where = Number.isInteger(index) && { question: index };
  const hasSource = Array.isArray(source) && JSON.stringify(source).length <= MAX_SOURCE;
  return { id, title, at, ...where, ...(hasSource && { source }) };
}

/**
 * Reads what `written` wrote, and throws if any of it is damaged. A platform may give back an
 * absent field as null.
 * @param {any} data untrusted
 * @returns {History}
 */
export function readHistory(data) {
  const { versions = [], carried = {}, mistakes = [] } = data;
  check(versions.length <= MAX_READ_VERSIONS);
  return {
    draft: (data.code ?? null) === null ? null : readText(data),
    versions: versions.map((/** @type {any} */ each) => ({
      ...readText(each),
      reason: String(each.reason),
      scores: each.scores ? readScores(each.scores) : undefined,
    })),
    carried: readScores(carried),
    mistakes: mistakes.map(readMistake),
    undoable: data.undoable === true && versions.length > 0,
    diverged: data.diverged === true,
  };
}

/**
 * Version 1 did not record what gave a score or which questions were asked, so its work is taken
 * to be for the exercise as it is now. The draft may be what earned the score, and is marked to be
 * graded again should the exercise change.
 * @param {{code?: any, savedAt?: any, previous?: any, score?: any}} data untrusted
 * @param {Subject} subject
 * @param {string} reason where it came from
 */
export function readVersion1({ code, savedAt, previous, score }, subject, reason) {
  const text = { code, savedAt, questions: subject.questionKeys };
  const scored = score > 0 && typeof code === "string" && !isUntouched(code, subject);
  const undoable = typeof previous === "string" && previous !== code;
  return readHistory({
    ...text,
    versions: [
      ...(scored ? [{ ...text, reason, scores: { unknown: score } }] : []),
      ...(undoable ? [{ ...text, code: previous, reason: "before-replace" }] : []),
    ],
    carried: score === 0 ? {} : { [subject.version ?? ""]: score },
    undoable,
  });
}
