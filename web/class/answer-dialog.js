// One student's answer: the code, the tutor's diagnosis, and the tests that it fails.
import { html, nothing, render } from "lit";
import { createDialog } from "../components/dialog.js";
import { rich } from "../components/text.js";
import { inFull } from "../components/verdict.js";
import { evidenceOf } from "./marking.js";
import { earned, pointsFigure } from "./numbers.js";

const MAX_LINES = 2000;

/** @param {string} code @param {string} label @param {number | null} [faulty] */
const listing = (code, label, faulty) =>
  html`<ol class="listing" tabindex="0" aria-label=${label}>
    ${code
      .trimEnd()
      .split(/\r\n?|\n/, MAX_LINES)
      .map(
        (line, at) => html`<li class=${at + 1 === faulty ? "faulty" : ""}><pre>${line}</pre></li>`,
      )}
  </ol>`;

/** @param {Test} test @param {number} at */
function failing({ name, call, expected, got, answer }, at) {
  const rows = Object.entries({ call, expected, got: got ?? answer }).filter(([, text]) => text);
  if (!rows.length) return html`<li class="wrong"><span>${name}</span></li>`;
  return html`<li class="wrong">
    <details ?open=${at === 0 || answer !== undefined}>
      <summary>${name}</summary>
      <dl class="comparison">
        ${rows.map(
          ([term, text]) =>
            html`<dt>${term}</dt>
              <dd><pre>${text}</pre></dd>`,
        )}
      </dl>
    </details>
  </li>`;
}

/** @param {Mark} mark @param {Evidence} evidence @param {boolean} waiting */
function findings({ score }, { tests = [], parts = [], error, diagnosis }, waiting) {
  const failed = tests.filter(({ passed }) => !passed);
  const cause = diagnosis
    ? inFull(diagnosis)
    : waiting
      ? html`<p class="soft">The tutor is looking for the cause…</p>`
      : html`<p class="verdict wrong">
          ${score === null ? "This answer could not be judged" : "This answer does not pass"}
        </p>`;
  return html`<div class="card" role="status">
      ${score === 1 ? html`<p class="verdict right">All ${tests.length} tests pass</p>` : cause}
      ${error ? html`<pre>${error}</pre>` : nothing}
    </div>
    ${
      parts.length
        ? html`<h3>Parts</h3>
            <ul class="tests">
              ${parts.map(
                ({ name, points, passed }) =>
                  html`<li class=${passed ? "right" : "wrong"}>
                    <span
                      >${name}: ${passed ? pointsFigure(points) : 0} of
                      ${pointsFigure(points)}</span
                    >
                  </li>`,
              )}
            </ul>`
        : nothing
    }
    ${
      failed.length
        ? html`<h3>${failed.length} of ${tests.length} tests fail</h3>
            <ul class="tests">
              ${failed.map(failing)}
            </ul>`
        : nothing
    }`;
}

/**
 * @param {Element} near @param {import("./classroom.js").Classroom} classroom
 * @param {Student} student @param {ClassExercise} exercise
 */
export async function showAnswer(near, classroom, student, exercise) {
  const { result } = student;
  const mark = result.marks[exercise.id];
  const dialog = createDialog(near, `${student.name}: ${exercise.title}`, "answer");
  const points = pointsFigure(earned(mark.score, exercise.points));
  const draw = async (/** @type {boolean} */ waiting) => {
    const evidence = (await evidenceOf(result))[exercise.id];
    const { code, latest, diagnosis } = exercise.questions
      ? /** @type {Evidence} */ ({})
      : (evidence ?? {});
    render(
      html`<div class="heading">
          <div>
            <h2>${student.name}</h2>
            <p class="soft">${exercise.title} · ${points} of ${pointsFigure(exercise.points)}</p>
          </div>
          <button @click=${() => dialog.close()}>Close</button>
        </div>
        <div class="sides">
          ${
            code
              ? html`<div>
                  ${listing(code, "The code that counts", diagnosis?.line)}
                  ${
                    latest
                      ? html`<details>
                          <summary>Their latest draft, which earns no more</summary>
                          ${listing(latest, "The latest draft")}
                        </details>`
                      : nothing
                  }
                </div>`
              : nothing
          }
          <div>
            ${evidence ? findings(mark, evidence, waiting) : html`<p>They handed in no answer to this exercise.</p>`}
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
  const wrong = mark.answered && mark.score !== 1 && mark.score !== null;
  await draw(wrong);
  dialog.showModal();
  if (wrong) await classroom.explained(result).finally(() => draw(false));
}
