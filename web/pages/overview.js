// The course at a glance, and moving progress to another browser.
import { html } from "lit";
import { builtHtml } from "../components/built-html.js";
import { fileOffers } from "../components/saving.js";
import { percentText, pointsText, roundPoints, totals } from "../state/score.js";
import { offline } from "./offline.js";
import { course } from "./shell.js";

/** @typedef {import("../state/progress.js").Progress} Progress */

/** @param {string} id */
export const addressOf = (id) => `#/${encodeURIComponent(id)}`;

const LONG = 24; // exercises
const showsPoints = course.exercises.some(({ points }) => points !== 1);

/** @param {ExerciseSummary} exercise @param {import("../state/work.js").Work} work */
export function standing({ points, unmarked }, { score, outdated, started }) {
  if (unmarked) return started ? "Marked after you hand in" : "";
  if (score === 1) return "Passed";
  if (outdated) return "Changed: check it again";
  if (!score) return started ? "Started" : "";
  return showsPoints && points
    ? `${Math.min(roundPoints(score * points), roundPoints(points - 0.01))} of ${pointsText(points)} so far`
    : `${percentText(score)} so far`;
}

/** @param {ExerciseSummary} exercise @param {Progress} progress */
function row(exercise, progress) {
  const { id, title, difficulty, minutes, points } = exercise;
  const work = progress.work(id);
  const facts = [difficulty, minutes && `${minutes} minutes`, showsPoints && pointsText(points)];
  return html`<li>
    <a href=${addressOf(id)} data-number=${course.exercises.indexOf(exercise) + 1}>
      <strong>${title}</strong><span class="soft">${facts.filter(Boolean).join(" · ")}</span>
      <span class="standing ${work.score === 1 ? "right" : "soft"}"
        >${standing(exercise, work)}</span
      ></a
    >
  </li>`;
}

/** The first one not yet passed, from the furthest that has been begun. @param {Progress} progress */
function nextOf(progress) {
  const open = course.exercises.filter(({ id }) => progress.work(id).score < 1);
  const furthest = course.exercises.findLastIndex(({ id }) => progress.work(id).started);
  return open.find((each) => course.exercises.indexOf(each) >= furthest) ?? open[0];
}

/** In a long course, only the part in hand is unfolded. @param {Unit} unit @param {Progress} progress */
function unitList({ title, introduction, exercises }, progress) {
  const own = course.exercises.filter(({ id }) => exercises.includes(id));
  const list = html`<ol class="exercises">
    ${own.map((each) => row(each, progress))}
  </ol>`;
  const folded = html`<details ?open=${own.includes(nextOf(progress))}>
    <summary>
      ${own.filter(({ id }) => progress.work(id).score === 1).length} of ${own.length} passed
    </summary>
    ${list}
  </details>`;
  const folds = title && course.exercises.length > LONG;
  return html`${title ? html`<h2>${title}</h2>` : null}${builtHtml(introduction)}${folds ? folded : list}`;
}

/** @param {Progress} progress */
function summary(progress) {
  const { earned, possible, passed, count } = totals(course.exercises, (id) => progress.work(id));
  const points = showsPoints ? `, and have ${roundPoints(earned)} of ${pointsText(possible)}` : "";
  const provisional = course.exercises.some((each) => each.private);
  const next = course.exercises.length > LONG && nextOf(progress);
  return html`<p>
    ${count ? `You have passed ${passed} of ${count}${points}.` : null}
    ${provisional ? "Your teacher's grading decides the final marks." : null}
    ${next ? html`<a href=${addressOf(next.id)}>${passed ? "Go on" : "Start"} with ${next.title} →</a>` : null}
  </p>`;
}

/** @param {Progress} progress */
function whereItIsKept({ store, saved }) {
  if (store.owner === null || !saved) return null;
  return store.isPersistent
    ? "Your work is kept in this browser."
    : "Your work is kept in this browser, which may clear it. Safari does after a week without a visit.";
}

/**
 * @param {Progress} progress
 * @param {Element} page
 * @param {unknown} message
 * @param {(message: unknown) => void} say
 */
export function overview(progress, page, message, say) {
  return html`<div class="overview">
    <h1 tabindex="-1">${course.title}</h1>
    ${builtHtml(course.introduction)}${summary(progress)}
    ${course.units.map((unit) => unitList(unit, progress))}
    <p class="soft">
      ${whereItIsKept(progress)} To keep a copy, or to carry it to another browser, export it here
      and import it there.
    </p>
    <div class="offers">${fileOffers(progress, page, undefined, say)}</div>
    <div role="status">${message ? html`<div class="card">${message}</div>` : null}</div>
    ${offline.ready ? html`<p class="soft">This course now works offline here. A lesson with a large data file needs one visit online first.</p>` : null}
    <p class="soft">
      ${course.scorm ? null : html`<a href="class.html">For teachers: grade a class</a> · `}<a
        href="LICENSES.txt"
        target="_blank"
        >Licences</a
      >
    </p>
  </div>`;
}
