// A student's code, and what the tests and the tutor made of it.
import { html, nothing } from "lit";
import { builtHtml } from "../components/built-html.js";
import { comparison, rowsOf } from "../components/comparison.js";
import { rich } from "../components/text.js";
import { allPass, inFull } from "../components/verdict.js";
import { say, sayCount } from "../words.js";
import { pointsOutOf } from "./numbers.js";

const MAX_LINES = 2000;

/** @param {string} code @param {string} label @param {number | null} [faulty] */
export const listing = (code, label, faulty) =>
  html`<ol class="listing" dir="ltr" tabindex="0" aria-label=${label}>
    ${code
      .trimEnd()
      .split(/\r\n?|\n/, MAX_LINES)
      .map(
        (line, at) => html`<li class=${at + 1 === faulty ? "faulty" : ""}><pre>${line}</pre></li>`,
      )}
  </ol>`;

/** @param {string} text */
export const prose = (text) => html`<p class="written" dir="auto">${text}</p>`;

/** The lesson may hold the question, as it does in an imported notebook. @param {ClassExercise} exercise @param {Piece} piece */
export const asked = ({ lesson }, { question }) =>
  html`<details>
    <summary>${say("The question")}</summary>
    ${lesson.task.map((part) => builtHtml("html" in part ? part.html : ""))}${builtHtml(question?.html)}
  </details>`;

/** @param {Test} test @param {number} at */
function failing(test, at) {
  if (!rowsOf(test, "got").length) return html`<li class="wrong"><span>${test.name}</span></li>`;
  return html`<li class="wrong">
    <details ?open=${at === 0 || test.answer !== undefined}>
      <summary>${test.name}</summary>
      ${comparison(test, "got")}
    </details>
  </li>`;
}

/** @param {NonNullable<Evidence["parts"]>} parts */
const partList = (parts) =>
  html`<h3>${say("Parts")}</h3>
    <ul class="tests">
      ${parts.map(
        ({ name, label, points, passed, share }) =>
          html`<li class=${passed ? "right" : "wrong"}>
            <span><bdi>${label ?? name}</bdi>: ${pointsOutOf(points * share, points)}</span>
          </li>`,
      )}
    </ul>`;

/** @param {Test[]} tests @param {number} failed */
const howManyFail = ({ 0: first, length }, failed) =>
  first.field
    ? sayCount(
        length,
        "{failed} of {count} answer is wrong",
        "{failed} of {count} answers are wrong",
        { failed },
      )
    : sayCount(length, "{failed} of {count} test fails", "{failed} of {count} tests fail", {
        failed,
      });

/** @param {Mark} mark @param {Evidence} evidence @param {boolean} [waiting] for the tutor */
export function findings({ score, passed }, evidence, waiting) {
  const { tests = [], parts = [], notes = [], error, diagnosis } = evidence;
  if (passed && !tests.length) return nothing; // every question is a written one
  const failed = tests.filter(({ passed }) => !passed);
  const cause = diagnosis
    ? inFull(diagnosis)
    : waiting
      ? html`<p class="soft">${say("The tutor is looking for the cause…")}</p>`
      : html`<p class="verdict wrong">
          ${score === null ? say("This answer could not be judged") : say("This answer does not pass")}
        </p>`;
  return html`<div class="card" role="status">
      ${passed ? html`<p class="verdict right">${allPass(tests)}</p>` : cause}
      ${notes.map((note) => html`<p>${rich(note)}</p>`)}
      ${error ? html`<pre dir="auto">${error}</pre>` : nothing}
    </div>
    ${parts.length ? partList(parts) : nothing}
    ${
      failed.length
        ? html`<h3>${howManyFail(tests, failed.length)}</h3>
            <ul class="tests">
              ${failed.map(failing)}
            </ul>`
        : nothing
    }`;
}
