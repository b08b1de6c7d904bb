// Marks one student's answers. Their code runs in a bare interpreter, and the judge reads what it gave.
import { Python } from "../runtime/python.js";
import { answersIn, MAX_WRITTEN, wordsOf } from "../state/answers.js";
import { isUntouched } from "../state/history.js";
import { say } from "../words.js";
import { barePython } from "./bare-python.js";
import { filesOf } from "./exercises.js";
import { piecesOf } from "./final-marks.js";
import { answersOf, answersToGrade, readHandIn } from "./hand-in-file.js";
import { digestOf } from "./intake.js";

const JUDGE_SECONDS = 30;
const MAX_SHOWN = 100_000; // characters of code
const MAX_MET = 50;

/** @typedef {{score: number | null, passed?: boolean, unsettled?: boolean, imported?: string[]} & Evidence} Verdict */

/**
 * Asks again with the solution of each earlier exercise that the code imports, and never another.
 * @param {Python} python @param {object} request
 * @param {ClassExercise} exercise @param {ClassExercise[]} all
 */
export async function callWithImports(python, request, exercise, all) {
  const earlier = all.slice(0, all.indexOf(exercise));
  const given = earlier.filter(({ id }) => Object.hasOwn(exercise.program.imports, id));
  for (;;) {
    const solutions = {
      ...exercise.program.imports, // a built-in one may import another that the course leaves out
      ...Object.fromEntries(given.map(({ id, program }) => [id, program.solution])),
    };
    const options = { seconds: exercise.timeLimit, files: filesOf([...given, exercise]) };
    const reply = await python.call({ ...request, solutions }, options);
    const needed = earlier.find((each) => each.id === reply?.needs && !given.includes(each));
    if (!needed) return reply;
    given.push(needed);
  }
}

/** The interpreter that holds the solutions and the tests. No student's code is ever sent to it. */
export class Judge {
  python = new Python();

  /** @param {string} step @param {object} request @param {ClassExercise} [exercise] */
  ask(step, request, exercise) {
    const options = { seconds: JUDGE_SECONDS, files: filesOf(exercise ? [exercise] : []) };
    const call = () =>
      this.python.call({ op: "class", step, program: exercise?.program, ...request }, options);
    // Sandboxes may share a process, which a student's code can bring down.
    return call().catch((error) => (error.kind === "Refused" ? Promise.reject(error) : call()));
  }
}

/** @type {WeakMap<ClassExercise, Promise<{room: number}>>} */
const inputs = new WeakMap();

/** @param {Judge} judge @param {ClassExercise} exercise */
function inputsFor(judge, exercise) {
  const prepared = inputs.get(exercise) ?? judge.ask("prepare", {}, exercise);
  inputs.set(exercise, prepared);
  prepared.catch((error) => error.kind === "Refused" || inputs.delete(exercise));
  return prepared;
}

/** One student's turn, in an interpreter that nobody else has used or will use. */
class Sitting {
  /** @type {Python | null} */
  #python = null;
  /** @type {Record<string, string>} what `import` gives when it is their own earlier answer */
  own = {};
  /** @type {Record<string, string>} the same with no wrong answer put right, as in their notebook */
  unaided = {};

  /** @param {Judge} judge @param {ClassExercise[]} exercises */
  constructor(judge, exercises) {
    this.judge = judge;
    this.exercises = exercises;
  }

  close() {
    this.#python?.close();
    this.#python = null;
  }

  /**
   * @param {ClassExercise} exercise @param {string} code @param {Record<string, string>} answers
   * @returns {Promise<Verdict>}
   */
  async #run(exercise, code, answers) {
    const { judge } = this;
    /** @type {string[]} the failures, at this point, that the student's code is to blame for */
    let theirs = [];
    try {
      if (exercise.questions) {
        const { score, passed, tests, diagnosis } = await judge.ask("quiz", { code }, exercise);
        return { code, score, passed, tests, diagnosis };
      }
      if (exercise.byHand) return { code, score: 1, passed: true };
      const given = await inputsFor(judge, exercise);
      theirs = ["TimeLimit", "Crashed"];
      this.#python ??= barePython();
      const request = { ...given, code, answers };
      const reply = await callWithImports(this.#python, request, exercise, this.exercises);
      theirs = ["Refused"];
      const sound = typeof reply?.report === "string" && reply.report.length <= given.room;
      const { score, passed, tests, parts, notes, error } = await judge.ask(
        "mark",
        { report: sound ? reply.report : "" },
        exercise,
      );
      const imported = Object.keys(this.own).filter((id) => reply.imported?.includes?.(id));
      const unsettled = reply.cutShort === true;
      return { code, answers, score, passed, tests, parts, notes, error, imported, unsettled };
    } catch (error) {
      const { kind, message } = /** @type {import("../runtime/python.js").PythonError} */ (error);
      if (!theirs.length && kind === "Refused") return { code, score: null, error: message };
      this.close(); // so that this costs no later answer
      if (!theirs.includes(kind)) return { code, score: null, error: message, unsettled: true };
      const why =
        kind === "Refused" ? say("The code interfered with the reply to the judge.") : message;
      return { code, score: 0, error: why, unsettled: true };
    }
  }

  /**
   * The best of their answers. Each is tried on the solutions of what it imports, so that an earlier
   * mistake is not charged again, and then on their own code, whose helpers it may use.
   * @param {ClassExercise} exercise @param {string[]} codes
   */
  async mark(exercise, codes) {
    /** @type {Verdict[]} */
    const tries = [];
    const open = () => tries.every(({ score }) => score !== 1);
    for (const code of codes) {
      if (!open()) break;
      const first = await this.#run(exercise, code, {});
      tries.push(first);
      const { imported = [] } = first;
      if (open() && imported.length) tries.push(await this.#run(exercise, code, this.own));
      const isAided = imported.some((id) => this.own[id] !== this.unaided[id]);
      if (open() && isAided && "tests" in exercise.program)
        tries.push(await this.#run(exercise, code, this.unaided));
    }
    const rank = (/** @type {Verdict} */ { score }) => score ?? 0.99999; // it may be worth anything
    const best = tries.reduce((most, each) => (rank(each) > rank(most) ? each : most));
    return { ...best, unsettled: open() && tries.some(({ unsettled }) => unsettled) };
  }

  /** @param {ClassExercise} exercise @param {string} code @param {number | null} score */
  offer({ id, program, questions, byHand }, code, score) {
    if (questions || code.length > MAX_SHOWN) return;
    const right = (score === 1 && !byHand) || program.recorded || program.withheld; // without the solution, theirs is all there is
    this.own = { ...this.own, [id]: right ? code : `${code}\n${program.solution}` };
    this.unaided = { ...this.unaided, [id]: code };
  }
}

/** @param {StudentResult} result @returns {Promise<Record<string, Evidence>>} */
export const evidenceOf = (result) => new Response(result.evidence).json();

/**
 * In a quiz, each question's mistakes are its own.
 * @param {NamedMistake} mistake @returns {NamedMistake}
 */
export const named = ({ id, title, question }) => ({
  id: `${question === undefined ? "" : question + 1}${id}`.slice(0, 80),
  question,
  title: title.slice(0, 200),
});

/**
 * Every wrong question counts, and where the tutor has no name for it, each wrong answer apart.
 * @param {(Test & {untranslated?: string})[]} tests
 */
function wrongAnswers(tests) {
  const each = tests.flatMap(({ question = 0, answer, untranslated, diagnosis }) => {
    if (!diagnosis) return [];
    const mistake = (/** @type {string} */ id, /** @type {string} */ text) =>
      named({
        id,
        question,
        title: say("Question {number}: {text}", { number: question + 1, text }),
      });
    const general = mistake(diagnosis.id, diagnosis.title);
    if (!/^answer-(wrong|incomplete)$/.test(diagnosis.id)) return [general];
    const id = `${diagnosis.id} ${untranslated?.replace(/\s/g, "")}`;
    return [{ ...mistake(id, say("Answers “{answer}”", { answer })), general }];
  });
  return [...new Map(each.map((mistake) => [mistake.id, mistake])).values()];
}

/**
 * Whether a question is blank that the student never saw as it is now.
 * @param {import("../state/history.js").History | undefined} history
 * @param {ClassExercise} exercise @param {Test[]} tests @param {Record<string, string>} written
 */
function isReworded(history, exercise, tests, written) {
  const { questionKeys = [] } = exercise;
  const seen = (history?.draft?.questions ?? questionKeys).map(wordsOf);
  const blank = [
    ...tests.flatMap(({ question = 0, answer }) => (answer === "" ? question : [])),
    ...piecesOf(exercise).flatMap(({ key, index = 0 }) => (written[key] === "" ? index : [])),
  ];
  return blank.some((question) => !seen.includes(wordsOf(questionKeys[question])));
}

/** By piece. @param {string} code @param {ClassExercise} exercise */
function writtenIn(code, exercise) {
  const answers = answersIn(code);
  const texts = piecesOf(exercise).flatMap(({ key, index }) =>
    index === undefined
      ? []
      : [
          [
            key,
            String(answers[index]?.answer ?? "")
              .trim()
              .slice(0, MAX_WRITTEN),
          ],
        ],
  );
  return /** @type {Record<string, string>} */ (Object.fromEntries(texts));
}

/**
 * When each text was saved, and each mistake met.
 * @param {import("../state/history.js").History} history @param {ClassExercise} exercise
 * @returns {[number, string][]}
 */
const momentsIn = ({ draft, versions, mistakes }, exercise) => [
  ...[...versions, ...(draft ? [draft] : [])]
    .filter(({ code }) => !isUntouched(code, exercise))
    .map(({ savedAt, code }) => /** @type {[number, string]} */ ([savedAt, digestOf(code)])),
  ...mistakes.map(({ at, id }) => /** @type {[number, string]} */ ([at, id.slice(0, 80)])),
];

/**
 * The work on each exercise, from the first file that has an answer to it.
 * @param {ClassFile[]} files @param {ClassExercise[]} exercises
 */
async function workIn(files, exercises) {
  /** @type {Map<string, import("../state/history.js").History | undefined>} */
  const found = new Map();
  for (const file of files) {
    const { work } = readHandIn((await (await file.read?.())?.text()) ?? "", exercises);
    for (const each of exercises)
      if (work.has(each.id) && !answersOf(found.get(each.id), each).length)
        found.set(each.id, work.get(each.id));
  }
  return found;
}

/**
 * By exercise, and in the teacher's language. A release that kept no source wrote only English.
 * @param {Awaited<ReturnType<typeof workIn>>} work @param {ClassExercise[]} exercises @param {Judge} judge
 * @returns {Promise<Record<string, NamedMistake[]>>}
 */
async function metAlongTheWay(work, exercises, judge) {
  const met = exercises.map(({ id }) => {
    const all = work.get(id)?.mistakes ?? [];
    return [...new Map(all.map((each) => [named(each).id, each])).values()].slice(-MAX_MET);
  });
  const asked = met.map((some, at) => ({
    words: some.length ? exercises[at].program.words : null,
    sources: some.map((each) => each.source ?? ["text", named(each).title]),
  }));
  /** @type {(string | null)[][]} */
  const titles = met.flat().length
    ? await judge.ask("retell", { exercises: asked }).catch(() => [])
    : [];
  const retold = met.map((some, at) =>
    some.map((each, index) => named({ ...each, title: titles[at]?.[index] ?? each.title })),
  );
  return Object.fromEntries(exercises.map(({ id }, at) => [id, retold[at]]));
}

/**
 * Exercises go in the course's order, so the interpreter has never held the solution of the one in
 * hand. With `earlier`, only its unsettled answers are tried, each in an interpreter of its own.
 * @param {ClassFile[]} files newest first
 * @param {ClassExercise[]} exercises @param {Judge} judge
 * @param {StudentResult} [earlier]
 * @returns {Promise<StudentResult>}
 */
export async function markStudent(files, exercises, judge, earlier) {
  const now = Date.now();
  const work = await workIn(files, exercises);
  const marks = { ...earlier?.marks };
  const evidence = earlier ? await evidenceOf(earlier) : {};
  const met = earlier ? {} : await metAlongTheWay(work, exercises, judge);
  const sitting = new Sitting(judge, exercises);
  for (const exercise of exercises) {
    const { id } = exercise;
    const history = work.get(id);
    const codes = answersToGrade(history, exercise);
    marks[id] ??= { score: 0, answered: codes.length > 0, met: met[id], unsettled: true };
    if (codes.length && marks[id].unsettled) {
      const { score, passed, unsettled, imported, code, ...found } = await sitting.mark(
        exercise,
        codes,
      );
      const last = answersOf(history, exercise).at(-1);
      const latest = last === code ? undefined : last?.slice(0, MAX_SHOWN);
      if (score === null || score >= (marks[id].score ?? 0)) {
        const fault = score === null ? `${found.error}` : undefined;
        const mistakes = exercise.questions ? wrongAnswers(found.tests ?? []) : [];
        const written = writtenIn(code ?? "", exercise);
        const reworded = isReworded(history, exercise, found.tests ?? [], written);
        const texts = Object.entries({ ...written, "": JSON.stringify(codes) });
        const digests = Object.fromEntries(
          texts.map(([key, text]) => [key, text && digestOf(text)]),
        );
        marks[id] = { ...marks[id], score, passed, unsettled, fault, mistakes, reworded, digests };
        const moments = history ? momentsIn(history, exercise).filter(([time]) => time < now) : [];
        evidence[id] = { ...found, latest, written, moments, code: code?.slice(0, MAX_SHOWN + 1) };
      }
      if (earlier) sitting.close();
    }
    marks[id].unsettled &&= codes.length > 0;
    if (codes.length) sitting.offer(exercise, evidence[id].code ?? "", marks[id].score);
  }
  sitting.close();
  return { marks, evidence: new Blob([JSON.stringify(evidence)]) };
}
