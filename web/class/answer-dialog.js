// One student's answer: the code, the tutor's diagnosis, and the teacher's mark and comment.
import { html, nothing, render } from "lit";
import { createDialog } from "../components/dialog.js";
import { rich } from "../components/text.js";
import { transcript } from "../components/transcript.js";
import { say } from "../words.js";
import { needsTheTutor } from "./explaining.js";
import {
  finalMark,
  isVague,
  nameOf,
  piecesOf,
  sharedTarget,
  targetOf,
  testedPoints,
} from "./final-marks.js";
import { asked, findings, listing, prose } from "./findings.js";
import { evidenceOf } from "./marking.js";
import { earned, pointsFigure, pointsOutOf } from "./numbers.js";
import { commentField, keepDrawn, markField } from "./teachers-fields.js";

/** @typedef {import("./teachers-log.js").TeachersLog} Log */

/** @param {Evidence} evidence */
const theirCode = ({ code, latest, diagnosis }) =>
  html`${listing(code ?? "", say("The code that counts"), diagnosis?.line)}
  ${
    latest
      ? html`<details>
          <summary>${say("Their latest draft, which earns no more")}</summary>
          ${listing(latest, say("The latest draft"))}
        </details>`
      : nothing
  }`;

/** What is to be marked by hand: their words, or their code and what it shows. @param {Piece} piece @param {Evidence} [evidence] */
export function handWork({ key, question }, evidence) {
  if (question) return prose(evidence?.written?.[key] || say("They wrote nothing."));
  const shown = evidence?.transcript;
  return html`${listing(evidence?.code ?? "", say("Their code"))}
    <div class="transcript" role="group" aria-label=${say("What it shows")}>
      ${shown ? transcript(shown) : html`<p class="soft">${say("Running it…")}</p>`}
    </div>`;
}

/** @param {Log} log @param {Student} student @param {ClassExercise} exercise @param {Piece} piece */
export const pieceFields = (log, student, exercise, piece) =>
  html`${markField(log, targetOf(student, exercise, "mark", piece), say("Points"), piece.points)}
  ${commentField(log, targetOf(student, exercise, "comment", piece), say("Comment"))}`;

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
    ${markField(log, targets[0], exercise.questions ? say("Your mark for the whole quiz") : say("Your mark"), exercise.points, byTests)}
    ${commentField(log, targets[1], say("Your comment"))}
    ${shared.map((each) => commentField(log, sharedTarget(exercise, each), say("Your comment to everyone with this mistake")))}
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
    html`<section aria-label=${nameOf(exercise, piece)}>
      <h3>${nameOf(exercise, piece)}</h3>
      ${asked(exercise, piece)} ${handWork(piece, evidence)}
      ${pieceFields(log, student, exercise, piece)}
    </section>`;
  const draw = () => {
    const { points } = finalMark(log, student, exercise);
    const [first] = piecesOf(exercise);
    const work = exercise.questions
      ? first && piecesOf(exercise).map(written)
      : evidence?.code && (first ? handWork(first, evidence) : theirCode(evidence));
    const verdict = exercise.byHand ? nothing : findings(mark, evidence ?? {}, waiting);
    render(
      html`<div class="heading">
          <div>
            <h2>${student.name}</h2>
            <p class="soft">${exercise.title} · ${pointsOutOf(points, exercise.points)}</p>
          </div>
          <button autofocus @click=${() => dialog.close()}>${say("Close")}</button>
        </div>
        <div class="sides">
          ${work ? html`<div>${work}</div>` : nothing}
          <div>
            ${lastWord(log, student, exercise)}
            ${evidence ? verdict : html`<p>${say("They handed in no answer to this exercise.")}</p>`}
            ${
              mark.met.length
                ? html`<h3>${say("Met along the way")}</h3>
                    <ul class="met">
                      ${mark.met.map((each) => html`<li><bdi>${rich(each.title)}</bdi></li>`)}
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
