// A hand-in file is a progress file with its student's name, and only the code that can count.
import { codeFor } from "../state/answers.js";
import { bestOf, isUntouched, tiedForBest, written } from "../state/history.js";
import { readBackup } from "../state/progress.js";
import { say } from "../words.js";

/** @typedef {import("../state/history.js").History} History */

/** @param {(import("../state/history.js").Text | null | undefined)[]} texts @param {ExerciseSummary} exercise */
function codesOf(texts, exercise) {
  const codes = texts.flatMap((text) => (text ? [codeFor(text, exercise.questionKeys)] : []));
  return [...new Set(codes)].filter((code) => !isUntouched(code, exercise));
}

/**
 * The best code and then the latest, each once. A claimed score only says which is the best.
 * @param {History | undefined} history @param {ExerciseSummary} exercise
 */
export const answersOf = (history, exercise) =>
  codesOf(history ? [bestOf(history, exercise), history.draft] : [], exercise);

/**
 * All that may earn the mark, the likeliest first.
 * @param {History | undefined} history @param {ExerciseSummary} exercise
 */
export function answersToGrade(history, exercise) {
  const answers = answersOf(history, exercise);
  // Nothing tells a student which answers to a withheld quiz are right, so they get one guess.
  if (!history || exercise.byHand || (exercise.questionKeys && exercise.withheld))
    return answers.slice(-1);
  const tied = codesOf(tiedForBest(history, exercise).toReversed(), exercise);
  return [...new Set([...answers, ...tied])];
}

/**
 * @param {import("../state/progress.js").Progress} progress
 * @param {{name: string, id: string}} student
 * @param {string} course its title
 */
export function handInFile(progress, student, course) {
  const { exercises: all, ...format } = progress.backup();
  const exercises = Object.keys(all).map((id) => {
    const { history, subject } = progress.work(id);
    return [id, written({ ...history, versions: tiedForBest(history, subject) }, subject)];
  });
  const file = { course, student, savedAt: Date.now(), exercises: Object.fromEntries(exercises) };
  return new Blob([JSON.stringify({ ...format, ...file }, null, 2)], { type: "application/json" });
}

/** @param {unknown} value */
const textOf = (value) => (typeof value === "string" ? value.slice(0, 200) : "");

/**
 * Reads a hand-in file, or a progress file of any version. It throws the reason why it cannot.
 * @param {string} text untrusted
 * @param {ExerciseSummary[]} exercises
 */
export function readHandIn(text, exercises) {
  let data;
  try {
    data = JSON.parse(text);
  } catch {
    throw new Error(
      text.includes("forward-lab-progress") || /^\s*(\{|$)/.test(text)
        ? say("This file is damaged or cut short. Ask for it again.")
        : say("This is not a hand-in file or a progress file."),
    );
  }
  if (Array.isArray(data?.cells))
    throw new Error(say("This is a notebook. Ask for the file that Hand in saves."));
  const work = readBackup(data, exercises, "from-file");
  const times = [...work.values()].map(({ draft }) => draft?.savedAt ?? 0);
  return {
    work,
    course: textOf(data.course),
    name: textOf(data.student?.name),
    id: textOf(data.student?.id),
    savedAt: Number.isFinite(data.savedAt)
      ? data.savedAt
      : times.reduce((a, b) => Math.max(a, b), 0),
  };
}
