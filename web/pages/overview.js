// The course at a glance, and moving progress to another browser.
import { html } from "lit";
import { builtHtml } from "../components/built-html.js";
import { credits } from "../components/credits.js";
import { fileOffers } from "../components/saving.js";
import { rich, sayRich } from "../components/text.js";
import { pointsText, roundPoints, totals } from "../state/score.js";
import { grouped, say, sayCount, wording } from "../words.js";
import { offline } from "./offline.js";
import { course } from "./shell.js";
import { addressOf, showsPoints, standing } from "./standing.js";

/** @typedef {import("../state/progress.js").Progress} Progress */

const LONG = 24; // exercises

/** @param {ExerciseSummary} exercise @param {Progress} progress */
function row(exercise, progress) {
  const { id, title, difficulty, minutes, points } = exercise;
  const work = progress.work(id);
  const facts = [
    difficulty,
    minutes && sayCount(minutes, "{count} minute", "{count} minutes"),
    showsPoints && pointsText(points),
  ];
  return html`<li>
    <a href=${addressOf(id)} data-number=${course.exercises.indexOf(exercise) + 1}>
      <strong lang=${course.language.tag}>${rich(title)}</strong
      ><span class="soft">${rich(facts.filter(Boolean).join(" · "))}</span>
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
  const passed = own.filter(({ id }) => progress.work(id).score === 1).length;
  const folded = html`<details ?open=${own.includes(nextOf(progress))}>
    <summary>
      ${sayCount(passed, "{count} of {total} passed", "{count} of {total} passed", { total: own.length })}
    </summary>
    ${list}
  </details>`;
  const folds = title && course.exercises.length > LONG;
  return html`${title ? html`<h2 lang=${course.language.tag}>${rich(title)}</h2>` : null}${builtHtml(introduction, course.language)}${folds ? folded : list}`;
}

/** @param {Progress} progress */
function summary(progress) {
  const { earned, possible, passed, count } = totals(course.exercises, (id) => progress.work(id));
  const blanks = { passed, total: count, earned: grouped(roundPoints(earned)) };
  const soFar = showsPoints
    ? sayCount(
        roundPoints(possible),
        "You have passed {passed} of {total}, and have {earned} of {count} point.",
        "You have passed {passed} of {total}, and have {earned} of {count} points.",
        blanks,
      )
    : say("You have passed {passed} of {total}.", blanks);
  const provisional = course.exercises.some((each) => each.private);
  const next = course.exercises.length > LONG && nextOf(progress);
  const invitation = passed ? wording("Go on with {title} →") : wording("Start with {title} →");
  return html`<p>
    ${count ? soFar : null}
    ${provisional ? say("Your teacher's grading decides the final marks.") : null}
    ${next ? html`<a href=${addressOf(next.id)}>${sayRich(invitation, { title: rich(next.title) })}</a>` : null}
  </p>`;
}

/** @param {Progress} progress */
function whereItIsKept({ store, saved }) {
  if (store.owner === null || !saved) return null;
  return store.isPersistent
    ? say("Your work is kept in this browser.")
    : say(
        "Your work is kept in this browser, which may clear it. Safari does after a week without a visit.",
      );
}

/**
 * @param {Progress} progress
 * @param {Element} page
 * @param {unknown} message
 * @param {(message: unknown) => void} report
 */
export function overview(progress, page, message, report) {
  return html`<div class="overview">
    <h1 tabindex="-1" lang=${course.language.tag}>${rich(course.title)}</h1>
    ${builtHtml(course.introduction, course.language)}${summary(progress)}
    ${course.units.map((unit) => unitList(unit, progress))}
    <p class="soft">
      ${whereItIsKept(progress)}
      ${say("To keep a copy, or to carry it to another browser, export it here and import it there.")}
    </p>
    <div class="offers">${fileOffers(progress, page, undefined, report)}</div>
    <div role="status">${message ? html`<div class="card">${message}</div>` : null}</div>
    ${offline.ready ? html`<p class="soft">${say("This course now works offline here. A lesson with a large data file needs one visit online first.")}</p>` : null}
    <p class="soft">
      ${course.scorm ? null : html`<a href="class.html">${say("For teachers: grade a class")}</a> · `}<a
        href="LICENSES.txt"
        target="_blank"
        >${say("Licences")}</a
      >
    </p>
    ${credits()}
  </div>`;
}
