// Steps through every answer to one question that the teacher marks.
import { html, nothing, render } from "lit";
import { builtHtml } from "../components/built-html.js";
import { fieldOf } from "../components/controls.js";
import { createDialog } from "../components/dialog.js";
import { say, sayCount } from "../words.js";
import { handWork, pieceFields } from "./answer-dialog.js";
import { awaitsMark, nameOf, piecesOf } from "./final-marks.js";
import { asked, listing } from "./findings.js";
import { digestOf } from "./intake.js";
import { evidenceOf } from "./marking.js";
import { withoutName } from "./nameless.js";
import { keepDrawn, keepTyped } from "./teachers-fields.js";

/** @typedef {import("./classroom.js").Classroom} Classroom */

let hidesNames = false;

/** In an order that says nothing of their names. @param {Student[]} students @param {ClassExercise} exercise @param {Piece} piece */
const answerers = (students, { id }, { key }) =>
  students
    .filter(({ result }) => result.marks[id].digests?.[key])
    .map((student) => ({ student, place: digestOf(`${student.identity.student} ${id}`) }))
    .sort((a, b) => (a.place < b.place ? -1 : 1))
    .map(({ student }) => student);

/** @param {ClassExercise} exercise @param {Piece} piece */
function theQuestion(exercise, piece) {
  const [{ program, withheld, publicProgram }, { question }] = [exercise, piece];
  const hasSolution = !question && (publicProgram || !withheld);
  const model = hasSolution
    ? listing(program.solution, say("The solution"))
    : builtHtml(question?.model);
  return html`${asked(exercise, piece)}
  ${
    model
      ? html`<details open>
          <summary>${say("The model answer")}</summary>
          ${model}
        </details>`
      : nothing
  }`;
}

/** @param {Element} near @param {Classroom} classroom @param {ClassExercise} exercise @param {Piece} piece */
async function markInTurn(near, classroom, exercise, piece) {
  const { log } = classroom;
  const students = answerers(classroom.students, exercise, piece);
  const awaits = (/** @type {Student} */ each) => awaitsMark(log, each, exercise, piece);
  const dialog = createDialog(near, nameOf(exercise, piece), "answer");
  let at = Math.max(students.findIndex(awaits), 0);
  /** @type {Evidence | undefined} */
  let evidence;

  const markField = () => /** @type {HTMLInputElement} */ (dialog.querySelector(".given input"));
  const fetchEvidence = async () => {
    const student = students[at];
    const found = (await evidenceOf(student.result))[exercise.id];
    if (student === students[at]) evidence = found;
    draw();
  };
  /** @param {number} to */
  const goTo = async (to) => {
    keepTyped();
    if (markField() && !markField().reportValidity()) return;
    if (to === students.length && !students.some(awaits)) return dialog.close();
    at = to === students.length ? students.findIndex(awaits) : Math.max(to, 0);
    evidence = undefined;
    draw();
    markField().select();
    await fetchEvidence();
    if (exercise.byHand) await classroom.explained(students[at].result).then(fetchEvidence);
  };
  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    const { key, target, ctrlKey, metaKey, shiftKey } = event;
    if (key !== "Enter" || !(target === markField() || ctrlKey || metaKey)) return;
    event.preventDefault();
    goTo(at + (shiftKey ? -1 : 1));
  };
  /** @param {Event} event */
  const hide = (event) => {
    hidesNames = fieldOf(event).checked;
    draw();
  };
  function draw() {
    const student = students[at];
    dialog.classList.toggle("nameless", hidesNames);
    const shown = evidence && hidesNames ? withoutName(evidence, student) : evidence;
    render(
      html`<div class="heading">
          <div>
            <h2>${nameOf(exercise, piece)}</h2>
            <p class="soft" role="status">
              ${say("Answer {number} of {total}. Left to mark: {left}.", { number: at + 1, total: students.length, left: students.filter(awaits).length })}
            </p>
          </div>
          <button @click=${() => dialog.close()}>${say("Close")}</button>
        </div>
        <div class="sides" @keydown=${onKey}>
          <div>
            <h3>${hidesNames ? say("Student {number}", { number: at + 1 }) : student.name}</h3>
            ${shown ? handWork(piece, shown) : nothing}
          </div>
          <div>
            <div class="card last-word">${pieceFields(log, student, exercise, piece)}</div>
            <div class="offers">
              <button @click=${() => goTo(at - 1)}>${say("Previous")}</button>
              <button class="primary" @click=${() => goTo(at + 1)}>
                ${at + 1 < students.length ? say("Next") : say("Finish")}
              </button>
              <label
                ><input type="checkbox" .checked=${hidesNames} @change=${hide} />
                ${say("Hide names")}</label
              >
            </div>
            <p>
              <small
                >${say("Enter goes to the next answer, and Shift+Enter back. In the comment, add Ctrl.")}</small
              >
            </p>
            ${theQuestion(exercise, piece)}
          </div>
        </div>`,
      dialog,
    );
  }
  keepDrawn(dialog, classroom, draw);
  dialog.showModal();
  await goTo(at);
}

/** @param {Element} near @param {Classroom} classroom */
export function byHandCard(near, classroom) {
  const { students, log } = classroom;
  const rows = classroom.counted.flatMap((exercise) =>
    piecesOf(exercise).flatMap((piece) => {
      const all = students.filter(({ result }) => result.marks[exercise.id].digests?.[piece.key]);
      const left = all.filter((each) => awaitsMark(log, each, exercise, piece)).length;
      return all.length ? [{ exercise, piece, left, count: all.length }] : [];
    }),
  );
  const inDoubt = students
    .flatMap(({ finals }) => classroom.counted.map(({ id }) => finals[id].waits))
    .filter((waits) => waits && waits !== "unmarked").length;
  if (!rows.length && !inDoubt) return nothing;
  const total = rows.reduce((sum, { left }) => sum + left, 0);
  return html`<section class="card by-hand" aria-label=${say("Marked by hand")}>
    <div class="heading">
      <p>
        ${total ? html`<strong class="wrong">${say("Answers left to mark: {count}.", { count: total })}</strong> ${say("Until then, those students have no total.")}` : nothing}
        ${inDoubt ? html`<strong class="wrong">${say("Cells of the table that wait for you to keep or drop what was given: {count}.", { count: inDoubt })}</strong>` : nothing}
        ${total || inDoubt ? nothing : html`<strong>${say("Every answer has its mark.")}</strong>`}
      </p>
      <label
        ><input
          type="checkbox"
          .checked=${hidesNames}
          @change=${(/** @type {Event} */ event) => (hidesNames = fieldOf(event).checked)}
        />
        ${say("Hide names while marking")}</label
      >
    </div>
    <ul>
      ${rows.map(
        ({ exercise, piece, left, count }) =>
          html`<li>
            <button
              aria-label=${say("Mark {title}", { title: nameOf(exercise, piece) })}
              @click=${() => markInTurn(near, classroom, exercise, piece)}
            >
              ${say("Mark")}
            </button>
            <span
              >${nameOf(exercise, piece)}
              <small
                >${sayCount(count - left, "{count} of {total} marked", "{count} of {total} marked", { total: count })}</small
              ></span
            >
          </li>`,
      )}
    </ul>
  </section>`;
}
