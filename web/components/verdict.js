// The result of a run: one main message, and the list of tests.
import { html } from "lit";
import { percentText } from "../state/score.js";
import { grouped, say, sayCount } from "../words.js";
import { comparison } from "./comparison.js";
import { earnedParts } from "./earned-parts.js";
import { helpSteps } from "./help-steps.js";
import { clashPicture } from "./shape-picture.js";
import { format, rich, sayRich } from "./text.js";

const FIRST_TESTS = 8;

/**
 * @typedef {{showCase?: () => void, repair?: () => void, goToLine?: () => void, showSolution?: ()
 *   => void, change?: import("./help-steps.js").Change}} Actions
 */

/** @param {ValueTable} table */
function valueTable({ groups }) {
  const digits = groups.some((g) =>
    g.right.some((right, i) => !right && format(g.yours[i]) === format(g.expected[i])),
  )
    ? 11
    : 4;
  /** @param {ValueGroup} group */
  const heading = ({ title, places, differing, size }) =>
    html`<th scope="colgroup" colspan=${places.length}>
      ${places.length < size ? sayCount(differing, "{title}: {count} of {size} differs", "{title}: {count} of {size} differ", { title, size: grouped(size) }) : title}
    </th>`;
  /** @param {ValueGroup} group */
  const entries = ({ places, size }) =>
    places.map((place) => (size > 1 ? html`<th scope="col">${place}</th>` : html`<td></td>`));
  return html`<div
    class="scroll"
    tabindex="0"
    role="group"
    aria-label=${say("Expected values and yours")}
  >
    <table class="values differences">
      <tr>
        <td></td>
        ${groups.map(heading)}
      </tr>
      ${
        groups.some((group) => group.size > 1)
          ? html`<tr>
              <td></td>
              ${groups.map(entries)}
            </tr>`
          : null
      }
      <tr>
        <th scope="row">${say("expected")}</th>
        ${groups.map((group) => group.expected.map((cell) => html`<td>${format(cell, digits)}</td>`))}
      </tr>
      <tr>
        <th scope="row">${say("yours")}</th>
        ${groups.map((group) =>
          group.yours.map(
            (cell, entry) =>
              html`<td class=${group.right[entry] ? "" : "wrong differs"}>
                ${format(cell, digits)}
              </td>`,
          ),
        )}
      </tr>
    </table>
  </div>`;
}

/** @param {string} label @param {(() => void) | undefined} action */
const offer = (label, action) => (action ? html`<button @click=${action}>${label}</button>` : null);

/** @param {Diagnosis} diagnosis @param {Actions} actions */
function mistake(diagnosis, actions) {
  const { id, title, body, line, shapes, rows, case: failing } = diagnosis;
  return html` <div class="card">
    <p class="verdict wrong">${rich(title)}</p>
    ${body ? html`<p>${rich(body)}</p>` : null} ${shapes ? clashPicture(shapes) : null}
    ${failing?.table ? valueTable(failing.table) : null}
    ${rows?.length && id !== "not-implemented" ? comparison({ rows }) : null}
    ${helpSteps(diagnosis, actions.change)}
    ${
      failing && id !== "not-implemented"
        ? html`<details ?open=${!failing.table && !shapes && !rows}>
            <summary>${sayRich("The failing case: {name}", { name: rich(failing.name) })}</summary>
            ${comparison(failing)}
          </details>`
        : null
    }
    <div class="offers">
      ${offer(say("Replace them with plain characters"), actions.repair)}
      ${offer(say("Show this case in the diagram"), id === "not-implemented" ? undefined : actions.showCase)}
      ${offer(say("Go to line {line}", { line }), actions.goToLine)}
    </div>
  </div>`;
}

/** All of its words at once, where there is no room for steps. @param {Diagnosis} diagnosis */
export const inFull = ({ title, body, why }) =>
  html`<p class="verdict wrong">${rich(title)}</p>
    ${[body, why].map((text) => (text ? html`<p>${rich(text)}</p>` : null))}`;

/** @param {Test[]} tests */
export const allPass = (tests) =>
  tests[0]?.field
    ? sayCount(tests.length, "The answer is right", "All {count} answers are right")
    : sayCount(tests.length, "The test passes", "All {count} tests pass");

/** @param {RunResult} result @param {Actions} actions @param {boolean} isProvisional */
const success = ({ tests, notes, score }, actions, isProvisional) =>
  html` <div class="card">
    <p class="verdict right">${allPass(tests)}</p>
    ${score < 1 ? html`<p>${say("This earns {share} of the points.", { share: percentText(score) })}</p>` : null}
    ${isProvisional ? html`<p>${say("This is not your mark yet: your teacher has more tests. Check that your code does all that the task asks.")}</p>` : null}
    ${notes.map((note) => html`<p>${rich(note)}</p>`)}
    <div class="offers">
      ${offer(say("Compare with the worked solution"), actions.showSolution)}<slot
        name="next"
      ></slot>
    </div>
  </div>`;

/** For an answer that was opened again, until Python has checked it. */
export const passedBefore = () =>
  html`<div class="card">
    <p class="verdict right">${say("This answer has passed")}</p>
    <div class="offers"><slot name="next"></slot></div>
  </div>`;

/** @param {Test} test */
function testItem(test) {
  const name = html`<span class="hidden">${test.passed ? say("Passes:") : say("Fails:")}</span>
    ${rich(test.name)}`;
  return html`<li class=${test.passed ? "right" : "wrong"}>
    ${
      test.call || test.rows?.length
        ? html`<details>
            <summary>${name}</summary>
            ${comparison(test)}
          </details>`
        : html`<span>${name}</span>`
    }
  </li>`;
}

/** @param {Test[]} tests */
function testList(tests) {
  const [first, rest] = [tests.slice(0, FIRST_TESTS), tests.slice(FIRST_TESTS)];
  const failing = rest.filter((test) => !test.passed).length;
  const summary = failing
    ? sayCount(failing, "{more} more, {count} failing", "{more} more, {count} failing", {
        more: rest.length,
      })
    : sayCount(rest.length, "{count} more, all passing", "{count} more, all passing");
  return html`<ul class="tests">
      ${first.map(testItem)}
    </ul>
    ${
      rest.length
        ? html`<details class="more">
            <summary>${summary}</summary>
            <ul class="tests">
              ${rest.map(testItem)}
            </ul>
          </details>`
        : null
    }`;
}

/** @param {RunResult} result @param {Actions} actions @param {boolean} isProvisional private tests are still to come */
export const verdict = (result, actions, isProvisional) =>
  html` ${result.diagnosis ? mistake(result.diagnosis, actions) : success(result, actions, isProvisional)}
  ${earnedParts(result, isProvisional)}
  ${result.tests.length && !result.tests[0].field ? testList(result.tests) : null}`;

/** @param {RunResult} result */
export function tally({ tests }) {
  if (!tests.length) return "";
  const passed = grouped(tests.filter((test) => test.passed).length);
  return tests[0].field
    ? sayCount(tests.length, "{passed} of {count} right", "{passed} of {count} right", { passed })
    : sayCount(tests.length, "{passed} of {count} tests pass", "{passed} of {count} tests pass", {
        passed,
      });
}
