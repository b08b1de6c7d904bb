// What an answer earns once the teacher has had the last word.

import { say } from "../words.js";
import { earned, pointsFigure } from "./numbers.js";
import { EVERYONE } from "./teachers-log.js";

/** @typedef {import("./teachers-log.js").TeachersLog} Log */

/** These say only that something is wrong, so those who have one need not share a mistake. */
export const isVague = (/** @type {string} */ id) => /^\d*(unknown|exception)$/.test(id);

/** @type {WeakMap<ClassExercise, Piece[]>} */
const pieces = new WeakMap();

/** What the teacher has to mark: its written questions, or the whole of it. @param {ClassExercise} exercise */
export function piecesOf(exercise) {
  const { byHand, points, questionKeys = [] } = exercise;
  const questions = exercise.questions ?? [];
  const total = questions.reduce((sum, each) => sum + (each.points ?? 1), 0);
  const written = () =>
    questions.flatMap((question, index) => {
      if (question.kind !== "written") return [];

      const share = ((question.points ?? 1) * points) / total;
      return [{ key: ` ${questionKeys[index].split("-")[0]}`, points: share, index, question }];
    });
  if (!pieces.has(exercise)) pieces.set(exercise, byHand ? [{ key: "", points }] : written());
  return /** @type {Piece[]} */ (pieces.get(exercise));
}

/** @param {ClassExercise} exercise @param {Piece} piece */
export const nameOf = ({ title, questions }, { index = 0 }) =>
  questions?.[1] ? say("{title}, question {number}", { title, number: index + 1 }) : title;

/** The points that the tests decide. @param {ClassExercise} exercise */
export const testedPoints = (exercise) =>
  Math.max(
    piecesOf(exercise).reduce((left, { points }) => left - points, exercise.points),
    0,
  );

/**
 * @param {Student} student @param {ClassExercise} exercise @param {"mark" | "comment"} kind
 * @param {{key: string, points: number}} [piece] the whole answer, without one
 */
export function targetOf(student, exercise, kind, piece = { key: "", points: exercise.points }) {
  const digest = student.result.marks[exercise.id].digests?.[piece.key] ?? "";
  return {
    ...student.identity,
    exercise: exercise.id,
    field: kind + piece.key,
    answer: kind === "mark" ? `${digest} of ${pointsFigure(piece.points)}` : digest,
  };
}

/** @param {ClassExercise} exercise @param {NamedMistake} mistake */
export const sharedTarget = ({ id }, mistake) => ({
  student: EVERYONE,
  exercise: id,
  field: `comment ${mistake.id} ${mistake.kind ?? ""}`,
  answer: "",
});

/** Whether they answered it, and it has no mark yet. @param {Log} log @param {Student} student @param {ClassExercise} exercise @param {Piece} piece */
export const awaitsMark = (log, student, exercise, piece) =>
  piece.points > 0 &&
  !!student.result.marks[exercise.id].digests?.[piece.key] &&
  log.read(targetOf(student, exercise, "mark", piece)).value === null &&
  log.read(targetOf(student, exercise, "mark")).value === null;

/** @param {Log} log @param {Student} student @param {ClassExercise} exercise @returns {FinalMark} */
export function finalMark(log, student, exercise) {
  const { score, mistakes = [] } = student.result.marks[exercise.id];
  const read = (/** @type {"mark" | "comment"} */ kind, /** @type {Piece | undefined} */ piece) =>
    log.read(targetOf(student, exercise, kind, piece));
  const own = piecesOf(exercise);
  const [whole, parts] = [read("mark", undefined), own.map((piece) => read("mark", piece))];
  const written = own.filter(({ key }) => key);
  const said = [undefined, ...written].map((piece) => read("comment", piece));
  const shared = mistakes
    .filter(({ id }) => !isVague(id))
    .map((each) => log.read(sharedTarget(exercise, each)));
  const doubt = [whole, ...parts, ...said, ...shared].find((each) => each.doubt)?.doubt;
  const unmarked = own.some((piece) => awaitsMark(log, student, exercise, piece));
  const added = parts.reduce(
    (sum, { value }) => sum + value,
    earned(score, testedPoints(exercise)),
  );
  return {
    points: doubt || unmarked ? NaN : (whole.value ?? added),
    waits: doubt ?? (unmarked ? "unmarked" : undefined),
    isTeachers: [whole, ...parts].some(({ value }) => value !== null),
    comments: [...said, ...shared].flatMap(({ value }) => value || []),
  };
}

/** Who each is from one visit to the next. @param {Omit<Student, "result">[]} students @param {ClassFile[]} files */
export function identities(students, files) {
  const names = students.map(({ source, id, name }) => `${source} ${(id || name).toLowerCase()}`);
  const counts = new Map();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return students.map((each, at) => {
    const digests = each.files.map((place) => files[place].digest);
    return {
      student: names[at],
      file: digests[0],
      files: counts.get(names[at]) > 1 ? digests : undefined,
    };
  });
}
