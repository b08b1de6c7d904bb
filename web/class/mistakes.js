// A chart for each exercise, of the commonest mistakes and who made them.
import { html, nothing } from "lit";
import { rich } from "../components/text.js";
import { counted } from "./numbers.js";
import { markOf } from "./table.js";

const BARS = 6;
const MAX_NAMES = 300;
const NO_MISTAKE = ["not-implemented", "stopped"]; // running the starter shows no misunderstanding

/** @typedef {{titles: Map<string, number>, still: Student[], mended: Student[]}} Group */

/** Each student counts once for a mistake. @param {Student[]} students @param {string} id */
function groupsOf(students, id) {
  /** @type {Map<string, Group>} */
  const groups = new Map();
  for (const student of students) {
    const { met, mistakes = [] } = markOf(student, id);
    const kinds = mistakes.map((each) => each.id.split(" ")[0]); // a wrong answer follows its kind
    for (const each of [...mistakes, ...met.filter((each) => !kinds.includes(each.id))]) {
      if (NO_MISTAKE.includes(each.id)) continue;
      /** @type {Group} */
      const group = groups.get(each.id) ?? { titles: new Map(), still: [], mended: [] };
      group.titles.set(each.title, (group.titles.get(each.title) ?? 0) + 1);
      group[mistakes.includes(each) ? "still" : "mended"].push(student);
      groups.set(each.id, group);
    }
  }
  const size = (/** @type {Group} */ { still, mended }) => still.length + mended.length;
  return [...groups.values()].sort((a, b) => size(b) - size(a) || b.still.length - a.still.length);
}

/** @param {Student[]} students @param {ClassExercise} exercise @param {import("./table.js").Open} open */
function chart(students, exercise, open) {
  const groups = groupsOf(students, exercise.id);
  if (!groups.length) return [];
  const tried = students.filter((each) => markOf(each, exercise.id).answered).length;
  const passed = students.filter((each) => markOf(each, exercise.id).score === 1).length;
  const whole = Math.max(tried, groups[0].still.length + groups[0].mended.length);
  const names = (/** @type {string} */ label, /** @type {Student[]} */ some) =>
    some.length
      ? html`<p class="names">
          <span class="soft">${label}</span>
          ${some
            .slice(0, MAX_NAMES)
            .map(
              (each) => html`<button @click=${() => open(each, exercise)}>${each.name}</button>`,
            )}
          ${some.length > MAX_NAMES ? `and ${some.length - MAX_NAMES} more` : nothing}
        </p>`
      : nothing;
  const bar = (/** @type {Group} */ { titles, still, mended }) =>
    html`<details class="mistake">
      <summary>
        <span>${rich([...titles].reduce((a, b) => (b[1] > a[1] ? b : a))[0])}</span>
        <b>${still.length + mended.length}</b>
        <svg viewBox="0 0 ${whole} 1" preserveAspectRatio="none" aria-hidden="true">
          <rect class="mended" width=${still.length + mended.length} height="1" />
          <rect class="still" width=${still.length} height="1" />
        </svg>
      </summary>
      ${names("In what they handed in", still)}${names("Along the way", mended)}
    </details>`;
  const rest = groups.slice(BARS, BARS * 5);
  return [
    html`<section class="card" aria-label="Mistakes in ${exercise.title}">
      <h3>${exercise.title} <small>${passed} of ${tried} pass</small></h3>
      ${groups.slice(0, BARS).map(bar)}
      ${
        rest.length
          ? html`<details class="more">
              <summary>${counted(rest.length, "rarer mistake")}</summary>
              ${rest.map(bar)}
            </details>`
          : nothing
      }
    </section>`,
  ];
}

/** @param {Student[]} students @param {ClassExercise[]} exercises @param {import("./table.js").Open} open */
export function mistakeCharts(students, exercises, open) {
  const charts = exercises.flatMap((each) => chart(students, each, open));
  if (!charts.length) return html`<p class="soft">No mistake has been named.</p>`;
  return html`<p class="legend soft">
      <span class="still">in what they handed in</span><span class="mended">met along the way</span>
      <span>Each bar quotes its commonest message. Open one to see who.</span>
    </p>
    <div class="charts">${charts}</div>`;
}
