// Pairs whose work has too much in common, side by side. classroom/copies.py finds them.
import { html, nothing, render } from "lit";
import { select } from "../components/controls.js";
import { createDialog } from "../components/dialog.js";
import { Python } from "../runtime/python.js";
import { allOf, dateText, say } from "../words.js";
import { listing } from "./findings.js";
import { evidenceOf } from "./marking.js";

const SECONDS = 300;

/** @param {Evidence} [evidence] @param {ClassExercise} [exercise] */
const textOf = (evidence, exercise) =>
  exercise?.questions
    ? Object.values(evidence?.written ?? {}).join("\n\n")
    : (evidence?.code ?? "");

/** @param {Student[]} students @param {ClassExercise[]} exercises @returns {Promise<Copies>} */
export async function findCopies(students, exercises) {
  const asked = exercises.map(({ id, starter, program, lesson, questions }) => ({
    id,
    isProse: !!questions,
    given: [starter, program.solution, program.before ?? "", program.tests ?? ""],
    pages: [
      lesson.task,
      ...lesson.hints,
      ...lesson.sections.map(({ parts }) => parts),
      questions ?? [],
    ]
      .flat()
      .map((part) => ("html" in part && part.html) || ""),
    answers: /** @type {string[]} */ ([]),
    moments: /** @type {unknown[]} */ ([]),
  }));
  for (const { result } of students) {
    const evidence = await evidenceOf(result);
    for (const [at, each] of asked.entries()) {
      each.answers.push(textOf(evidence[each.id], exercises[at]));
      each.moments.push(evidence[each.id]?.moments ?? []);
    }
  }
  const python = new Python();
  const request = { op: "class", step: "copies", students: students.length, exercises: asked };
  return python.call(request, { seconds: SECONDS }).finally(() => python.close());
}

/** @param {CopiedPair} pair */
function reasons({ times, history, alike }) {
  const first =
    times[0] &&
    dateText(times[0], {
      year: "numeric",
      month: "short",
      day: "numeric",
      hour: "numeric",
      minute: "2-digit",
      second: "2-digit",
      fractionalSecondDigits: 3,
    });
  return [
    times.length &&
      say(
        "Their files record the same work at the same millisecond, in {exercises}. Such moments: {count}, from {first}.",
        { exercises: allOf(history), count: times.length, first },
      ),
    alike.length &&
      say(
        "Their answers are alike, apart from names and comments, in ways that next to nobody else's are, in {exercises}.",
        { exercises: allOf(alike) },
      ),
  ]
    .filter(Boolean)
    .join(" ");
}

/** @param {Element} near @param {Student[]} two @param {CopiedPair} pair @param {ClassExercise[]} exercises */
async function compare(near, two, pair, exercises) {
  const names = allOf(two.map(({ name }) => name));
  const dialog = createDialog(near, names, "answer");
  const evidence = await Promise.all(two.map(({ result }) => evidenceOf(result)));
  const ids = [...new Set([...pair.alike, ...pair.history])];
  const shown = ids.flatMap((id) => exercises.find((each) => each.id === id) ?? []);
  /** @param {ClassExercise} exercise */
  const draw = (exercise) =>
    render(
      html`<div class="heading">
          <div>
            <h2>${names}</h2>
            <p class="soft">${reasons(pair)}</p>
          </div>
          <button @click=${() => dialog.close()}>${say("Close")}</button>
        </div>
        <p>
          ${select(
            say("Exercise"),
            shown.map((each) => [each, each.title]),
            exercise,
            draw,
          )}
        </p>
        <div class="sides">
          ${two.map(({ name }, at) => {
            const own = evidence[at][exercise.id];
            return html`<div>
              <h3>${name}</h3>
              ${listing(textOf(own, exercise) || (own?.tests ?? []).map(({ answer }) => answer).join("\n"), say("The answer of {student}", { student: name }))}
            </div>`;
          })}
        </div>`,
      dialog,
    );
  draw(shown[0]);
  dialog.showModal();
}

/** @param {Element} near @param {import("./classroom.js").Classroom} classroom */
export function copiesCard(near, { copies, students, exercises }) {
  if (!students.length || !copies) return nothing;
  if (copies.failure)
    return html`<p class="card wrong">
      ${say("The search for shared work failed.")} ${copies.failure}
    </p>`;
  if (!copies.count)
    return html`<p class="soft">${say("No two students share a history, or unusual code.")}</p>`;
  return html`<details class="card notices">
    <summary>${say("Pairs with work in common: {count}", { count: copies.count })}</summary>
    <p>
      ${say("This is evidence to look at, and changes no mark. A shared computer, working together or one source can explain it too.")}
    </p>
    <ul tabindex="0" aria-label=${say("Pairs with work in common")}>
      ${copies.pairs.map((pair) => {
        const two = pair.students.map((at) => students[at]);
        return html`<li>
          <span
            ><button @click=${() => compare(near, two, pair, exercises)}>
              ${say("Compare")}
            </button></span
          >
          <span><strong>${allOf(two.map(({ name }) => name))}.</strong> ${reasons(pair)}</span>
        </li>`;
      })}
    </ul>
  </details>`;
}
