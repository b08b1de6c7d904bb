// The table of students by exercises.
import { html, nothing } from "lit";
import { ARROWS } from "../components/arrow-keys.js";
import { say, spoken, wording } from "../words.js";
import { testedPoints } from "./final-marks.js";
import { earned, pointsFigure } from "./numbers.js";

// What the cell shows, and a longer form where it has one.
const WAITS = {
  unmarked: [wording("to mark")],
  outdated: [wording("check"), wording("check, as it has changed")],
  conflict: [wording("check"), wording("check, as it was marked twice")],
};

/** @typedef {(student: Student, exercise: ClassExercise) => void} Open */

/** @param {Student} student @param {string} id */
export const markOf = (student, id) => student.result.marks[id];

/** @param {Student} student @param {ClassExercise[]} exercises */
export const totalOf = (student, exercises) =>
  exercises.reduce((sum, { id }) => sum + student.finals[id].points, 0);

/** The table is one stop for Tab, and arrow keys move inside it. @param {KeyboardEvent} event */
function move(event) {
  const step = ARROWS[event.key];
  const from = /** @type {HTMLElement} */ (event.target);
  const [cell, row, table] = [from.closest("td"), from.closest("tr"), from.closest("table")];
  if (!step || !cell || !row) return;
  const across = spoken().direction === "rtl" ? -step[0] : step[0];
  const to = table?.rows[row.rowIndex + step[1]]?.cells[cell.cellIndex + across];
  to?.querySelector("button")?.focus();
  event.preventDefault();
}

/** @param {Student} student @param {ClassExercise} exercise @param {boolean} first @param {Open} open */
function cell(student, exercise, first, open) {
  const { score, answered } = markOf(student, exercise.id);
  const { points, waits, isTeachers, comments } = student.finals[exercise.id];
  const isBlank = !answered && !isTeachers && !waits;
  const share = exercise.points ? points / exercise.points : score;
  const kind = waits
    ? "waits"
    : isBlank
      ? "none"
      : Number(share) > 0.9999
        ? "full"
        : share
          ? "part"
          : "zero";
  const text = waits ? say(WAITS[waits][0]) : isBlank ? "–" : pointsFigure(points);
  const before = student.result.before?.get(exercise.id);
  const now = pointsFigure(earned(score, testedPoints(exercise)));
  const old = before && !isTeachers && !waits ? pointsFigure(earned(...before)) : now;
  const was = old === now ? "" : old;
  const inFull = waits
    ? WAITS[waits][1]
    : isBlank
      ? wording("no answer")
      : Number.isNaN(points) && wording("not judged");
  const more = [isTeachers && say("your mark"), comments.length && say("with a comment")].filter(
    Boolean,
  );
  const words = [inFull ? say(inFull) : text, ...more].join(", ");
  return html`<td>
    <button
      class="${kind} ${isTeachers ? "teachers" : ""} ${comments.length ? "commented" : ""}"
      title=${inFull || more.length ? words : nothing}
      tabindex=${first ? 0 : -1}
      aria-label="${student.name}, ${exercise.title}: ${words}${was && `, ${say("was {points}", { points: was })}`}"
      @click=${() => open(student, exercise)}
    >
      ${was ? html`<s>${was}</s> ` : nothing}${text}
    </button>
  </td>`;
}

/** @param {string} name */
const wordsOf = (name) => String((name.toLowerCase().match(/\p{L}+/gu) ?? []).sort());

/** The name that they typed is shown only where it adds something. @param {Student} student */
function who({ name, id, typed, late, source, path }) {
  const signed =
    typed && wordsOf(typed) !== wordsOf(name) ? ` · ${say("signed {name}", { name: typed })}` : "";
  const more = source === "file" ? say("no name in the file") : (id || path) + signed;
  return html`<th scope="row">
    ${name}${late ? html` <span class="late">${say("late")}</span>` : nothing}
    <small title=${more}>${more}</small>
  </th>`;
}

/** @param {Student[]} students @param {string} id */
export const isAnswered = (students, id) => students.some((each) => markOf(each, id).answered);

/**
 * @param {Student[]} shown @param {Student[]} all
 * @param {ClassExercise[]} exercises @param {Record<string, string>} headings by id
 * @param {Open} open
 */
export function marksTable(shown, all, exercises, headings, open) {
  const passing = (/** @type {ClassExercise} */ { id }) =>
    Math.round((100 * all.filter((each) => markOf(each, id).passed).length) / all.length);
  return html`<div class="marks">
    <table aria-label=${say("Marks")} @keydown=${move}>
      <thead>
        <tr>
          <th scope="col">${say("Student")}</th>
          ${exercises.map(
            (each) =>
              html`<th scope="col" title=${each.title}>
                ${headings[each.id] ?? each.id}<small
                  >${!isAnswered(all, each.id) ? say("no answers") : testedPoints(each) < each.points ? say("by hand") : say("{percent}% pass", { percent: passing(each) })}</small
                >
              </th>`,
          )}
          <th scope="col">
            ${say("Total")}<small
              >${say("of {most}", { most: pointsFigure(exercises.reduce((sum, e) => sum + e.points, 0)) })}</small
            >
          </th>
        </tr>
      </thead>
      <tbody>
        ${shown.map(
          (student, row) =>
            html`<tr>
              ${who(student)}
              ${exercises.map((each, column) => cell(student, each, !row && !column, open))}
              <td class="total">${pointsFigure(totalOf(student, exercises))}</td>
            </tr>`,
        )}
      </tbody>
    </table>
  </div>`;
}
