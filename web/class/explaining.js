// The tutor's words on a student's answers. It runs beside their code, so only once the marks are fixed.
import { Python } from "../runtime/python.js";
import { say } from "../words.js";
import { callWithImports, evidenceOf, named } from "./marking.js";

const MAX_WORDS = 2000; // characters
const MAX_SHOWN = 2_000_000; // of what code prints and draws

/** Code that is marked by hand is run too, for what it shows. @param {Mark} mark @param {ClassExercise} exercise */
export const needsTheTutor = ({ answered, score, passed }, { questions, byHand }) =>
  answered && !questions && score !== null && (!!byHand || !passed);

/** @param {any} reply untrusted @returns {Diagnosis | undefined} */
function diagnosisIn(reply) {
  const { id, kind, title, body, why, line } = reply?.diagnosis ?? {};
  if (![id, title, body, why].every((text) => typeof text === "string")) return undefined;
  const words = { body: body.slice(0, MAX_WORDS), why: why.slice(0, MAX_WORDS) };
  return {
    ...named({ id, title }),
    ...words,
    kind: String(kind).slice(0, 8),
    message: "",
    line: Number(line),
  };
}

/**
 * In an interpreter of this student's own.
 * @param {ClassExercise[]} exercises @param {ClassExercise[]} some of them
 * @param {(exercise: ClassExercise) => object} requestFor
 * @param {(exercise: ClassExercise, reply: any) => void} take
 */
async function runEach(exercises, some, requestFor, take) {
  const python = new Python();
  for (const exercise of some) {
    const request = { op: "run", program: exercise.program, ...requestFor(exercise) };
    take(exercise, await callWithImports(python, request, exercise, exercises).catch(() => null));
  }
  python.close();
}

/** @param {StudentResult} result @param {ClassExercise[]} exercises */
export async function explain(result, exercises) {
  const evidence = await evidenceOf(result);
  const due = exercises.filter((each) => needsTheTutor(result.marks[each.id], each));
  const requestFor = (/** @type {ClassExercise} */ { id }) => {
    const { code, answers } = evidence[id];
    const unproven = Object.keys(answers ?? {}).filter(
      (id) => !result.marks[id].passed && answers?.[id] === evidence[id].code,
    );
    return { code, answers, unproven };
  };
  await runEach(exercises, due, requestFor, ({ id, byHand }, reply) => {
    const diagnosis = diagnosisIn(reply);
    if (byHand) {
      const isSound =
        Array.isArray(reply?.transcript) && JSON.stringify(reply.transcript).length < MAX_SHOWN;
      evidence[id].transcript = isSound
        ? reply.transcript.filter(Boolean)
        : [{ kind: "error", text: say("It did not finish, or shows too much.") }];
    } else if (diagnosis) {
      result.marks[id].mistakes = [
        { id: diagnosis.id, kind: diagnosis.kind, title: diagnosis.title },
      ];
      evidence[id].diagnosis = diagnosis;
    }
  });
  result.evidence = new Blob([JSON.stringify(evidence)]);
}

/**
 * What a student may be told. Their code can put whatever it reaches into a message, so every word
 * comes from a new run with only what the public site has, as far as the marks bear it out.
 * @param {StudentResult} result @param {ClassExercise[]} all
 */
export async function publicEvidence(result, all) {
  const evidence = await evidenceOf(result);
  const exercises = all.map((each) => ({ ...each, program: each.publicProgram ?? each.program }));
  const coded = exercises.filter(({ id, questions }) => evidence[id] && !questions);
  const withheld = coded.filter((each) => each.withheld);
  const answers = Object.fromEntries(withheld.map(({ id }) => [id, evidence[id].code]));
  const due = coded.filter((each) => !each.byHand && needsTheTutor(result.marks[each.id], each));
  for (const { id, publicProgram } of coded) {
    const { code, tests, parts, notes } = evidence[id];
    const bare = tests?.map(({ name, passed }) => ({ name, passed }));
    evidence[id] = { code, parts, tests: bare, notes: publicProgram ? [] : notes };
  }
  const requestFor = (/** @type {ClassExercise} */ { id }) => ({
    code: evidence[id].code,
    answers,
    unproven: withheld.map(({ id }) => id).filter((id) => !result.marks[id].passed),
  });
  await runEach(exercises, due, requestFor, ({ id }, reply) => {
    const found = evidence[id];
    /** @type {Test[]} */
    const seen = Array.isArray(reply?.tests) ? reply.tests.map(Object) : [];
    const failsToo = (/** @type {Test} */ { name }) =>
      found.tests?.some((each) => each.name === name && !each.passed);
    if (seen.every((each) => each.passed || failsToo(each)) && seen.some((each) => !each.passed))
      found.diagnosis = diagnosisIn(reply);
    found.tests = found.tests?.map((test) => {
      const same = seen.find(({ name }) => name === test.name);
      if (test.passed || !reply) return { name: say("A test"), passed: test.passed };
      return same && !same.passed ? same : { name: say("A private test"), passed: false };
    });
  });
  return evidence;
}
