// One student's answer: the code, the tutor's diagnosis, and the teacher's mark and comment.
import { html, nothing, render } from "lit";
import { createDialog } from "../components/dialog.js";
import { rich } from "../components/text.js";
import { transcript } from "../components/transcript.js";
import { needsTheTutor } from "./explaining.js";
import {
  finalMark,
  isVague,
  piecesOf,
  sharedTarget,
  targetOf,
  testedPoints,
} from "./final-marks.js";
import { asked, findings, listing } from "./findings.js";
import { evidenceOf } from "./marking.js";
import { earned, pointsFigure } from "./numbers.js";
import { commentField, keepDrawn, markField } from "./teachers-fields.js";

/** @typedef {import("./teachers-log.js").TeachersLog} Log */

/** @param {Evidence} evidence */
const theirCode = ({ code, latest, diagnosis }) =>
  html`${listing(code ?? "", "The code that counts", diagnosis?.line)}
  ${
    latest
      ? html`<details>
          <summary>Their latest draft, which earns no more</summary>
          ${listing(latest, "The latest draft")}
        </details>`
      : nothing
  }`;

/** What is to be marked by hand: their words, or their code and what it shows. @param {Piece} piece @param {Evidence} [evidence] */
export function handWork({ key, question }, evidence) {
  if (question)
    return html`<p class="written">${evidence?.written?.[key] || "They wrote nothing."}</p>`;
  const shown = evidence?.transcript;
  return html`${listing(evidence?.code ?? "", "Their code")}
    <div class="transcript" role="group" aria-label="What it shows">
      ${shown ? transcript(shown) : html`<p class="soft">Running it…</p>`}
    </div>`;
}

/** @param {Log} log @param {Student} student @param {ClassExercise} exercise @param {Piece} piece */
export const pieceFields = (log, student, exercise, piece) =>
  html`${markField(log, targetOf(student, exercise, "mark", piece), "Mark", piece.points)}
  ${commentField(log, targetOf(student, exercise, "comment", piece), "Comment")}`;

/** @param {Log} log @param {Student} student @param {ClassExercise} exercise */
function lastWord(log, student, exercise) {
  const { score, mistakes = [] } = student.result.marks[exercise.id];
  const byTests = piecesOf(exercise).length
    ? ""
    : pointsFigure(earned(score, testedPoints(exercise)));
  const shared = mistakes.filter(
    (each) => !isVague(each.id) && log.read(sharedTarget(exercise, each)).options[0],
  );
  const isOnePiece = piecesOf(exercise).length === 1 && exercise.questions?.length === 1;
  const targets = /** @type {const} */ (["mark", "comment"]).map((kind) =>
    targetOf(student, exercise, kind),
  );
  if (isOnePiece && !targets.some((each) => log.read(each).options[0])) return nothing;
  return html`<div class="card last-word">
    ${markField(log, targets[0], exercise.questions ? "Your mark for the whole quiz" : "Your mark", exercise.points, byTests)}
    ${commentField(log, targets[1], "Your comment")}
    ${shared.map((each) => commentField(log, sharedTarget(exercise, each), "Your comment to everyone with this mistake"))}
  </div>`;
}

/**
 * @param {Element} near @param {import("./classroom.js").Classroom} classroom
 * @param {Student} student @param {ClassExercise} exercise
 */
export async function showAnswer(near, classroom, student, exercise) {
  const [{ result }, { log }] = [student, classroom];
  const mark = result.marks[exercise.id];
  const dialog = createDialog(near, `${student.name}: ${exercise.title}`, "answer");
  let waiting = needsTheTutor(mark, exercise);
  let evidence = (await evidenceOf(result))[exercise.id];
  const written = (/** @type {Piece} */ piece) =>
    html`<section aria-label=${piece.name}>
      <h3>${piece.name}</h3>
      ${asked(exercise, piece)} ${handWork(piece, evidence)}
      ${pieceFields(log, student, exercise, piece)}
    </section>`;
  const draw = () => {
    const points = pointsFigure(finalMark(log, student, exercise).points);
    const [first] = piecesOf(exercise);
    const work = exercise.questions
      ? first && piecesOf(exercise).map(written)
      : evidence?.code && (first ? handWork(first, evidence) : theirCode(evidence));
    const verdict = exercise.byHand ? nothing : findings(mark, evidence ?? {}, waiting);
    render(
      html`<div class="heading">
          <div>
            <h2>${student.name}</h2>
            <p class="soft">${exercise.title} · ${points} of ${pointsFigure(exercise.points)}</p>
          </div>
          <button autofocus @click=${() => dialog.close()}>Close</button>
        </div>
        <div class="sides">
          ${work ? html`<div>${work}</div>` : nothing}
          <div>
            ${lastWord(log, student, exercise)}
            ${evidence ? verdict : html`<p>They handed in no answer to this exercise.</p>`}
            ${
              mark.met.length
                ? html`<h3>Met along the way</h3>
                    <ul class="met">
                      ${mark.met.map(({ title }) => html`<li>${rich(title)}</li>`)}
                    </ul>`
                : nothing
            }
          </div>
        </div>`,
      dialog,
    );
  };
  keepDrawn(dialog, classroom, draw);
  dialog.showModal();
  if (!waiting) return;
  await classroom.explained(result).finally(() => (waiting = false));
  evidence = (await evidenceOf(result))[exercise.id];
  draw();
}
