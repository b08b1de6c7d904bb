// A chart for each exercise, of the commonest mistakes and who made them.
import { html, nothing } from "lit";
import { repeat } from "lit/directives/repeat.js";
import { fieldOf } from "../components/controls.js";
import { rich } from "../components/text.js";
import { isVague, sharedTarget } from "./final-marks.js";
import { counted } from "./numbers.js";
import { markOf } from "./table.js";
import { commentField } from "./teachers-fields.js";

const BARS = 6;
const MAX_NAMES = 300;
const NO_MISTAKE = ["not-implemented", "stopped"]; // running the starter shows no misunderstanding

/** @typedef {import("./classroom.js").Classroom} Classroom */
/** @typedef {{mistake: NamedMistake, titles: Map<string, number>, still: Student[], mended: Student[]}} Group */

/** Each student counts once for a mistake. @param {Student[]} students @param {string} id */
function groupsOf(students, id) {
  /** @type {Map<string, Group>} */
  const groups = new Map();
  for (const student of students) {
    const { met, mistakes = [] } = markOf(student, id);
    // In a quiz, a wrong answer follows its kind.
    const kinds = mistakes.flatMap((each) => [each.id, each.id.split(" ")[0]]);
    for (const each of [...mistakes, ...met.filter((each) => !kinds.includes(each.id))]) {
      if (NO_MISTAKE.includes(each.id)) continue;
      /** @type {Group} */
      const group = groups.get(each.id) ?? {
        mistake: each,
        titles: new Map(),
        still: [],
        mended: [],
      };
      group.titles.set(each.title, (group.titles.get(each.title) ?? 0) + 1);
      group[mistakes.includes(each) ? "still" : "mended"].push(student);
      groups.set(each.id, group);
    }
  }
  const size = (/** @type {Group} */ { still, mended }) => still.length + mended.length;
  return [...groups.values()].sort((a, b) => size(b) - size(a) || b.still.length - a.still.length);
}

/** @param {Classroom} classroom @param {ClassExercise} exercise @param {Group} group */
function forThemAll({ log }, exercise, { mistake, still }) {
  if (!still.length) return nothing;
  const project = async (/** @type {Event} */ event) => {
    const near = fieldOf(event);
    (await import("./lecture.js")).showToTheClass(near, exercise, still, mistake);
  };
  const own = still.flatMap(
    (each) => markOf(each, exercise.id).mistakes?.find(({ id }) => id === mistake.id) ?? [],
  );
  const kinds = isVague(mistake.id)
    ? []
    : [...new Map(own.map((each) => [each.kind, each])).values()];
  const field = (/** @type {NamedMistake} */ each) => {
    const count = own.filter(({ kind }) => kind === each.kind).length;
    const label = kinds[1]
      ? html`A comment for everyone (${count}) with one like this: ${rich(each.title)}`
      : `A comment for everyone (${count}) who handed this in`;
    return commentField(log, sharedTarget(exercise, each), label);
  };
  return html`${kinds.map(field)}
    <p><button @click=${project}>Show to the class</button></p>`;
}

/** @param {Classroom} classroom @param {ClassExercise} exercise @param {import("./table.js").Open} open */
function chart(classroom, exercise, open) {
  const { students } = classroom;
  const groups = groupsOf(students, exercise.id);
  if (!groups.length) return [];
  const tried = students.filter((each) => markOf(each, exercise.id).answered).length;
  const passed = students.filter((each) => markOf(each, exercise.id).passed).length;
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
  /** @param {Group} group */
  const bar = (group, { titles, still, mended } = group) =>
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
      ${forThemAll(classroom, exercise, group)}
    </details>`;
  // By id, so that a bar keeps what is being typed in it as diagnoses change the order.
  const bars = (/** @type {Group[]} */ some) =>
    repeat(
      some,
      ({ mistake }) => mistake.id,
      (each) => bar(each),
    );
  const rest = groups.slice(BARS, BARS * 5);
  return [
    html`<section class="card" aria-label="Mistakes in ${exercise.title}">
      <h3>${exercise.title} <small>${passed} of ${tried} pass</small></h3>
      ${bars(groups.slice(0, BARS))}
      ${
        rest.length
          ? html`<details class="more">
              <summary>${counted(rest.length, "rarer mistake")}</summary>
              ${bars(rest)}
            </details>`
          : nothing
      }
    </section>`,
  ];
}

/** @param {Classroom} classroom @param {import("./table.js").Open} open */
export function mistakeCharts(classroom, open) {
  const charts = classroom.counted.flatMap((each) =>
    chart(classroom, each, open).map((view) => ({ id: each.id, view })),
  );
  if (!charts.length) return html`<p class="soft">No mistake has been named.</p>`;
  return html`<p class="legend soft">
      <span class="still">in what they handed in</span><span class="mended">met along the way</span>
      <span
        >Each bar quotes its commonest message. Open one to see who, to comment, or to show
        it.</span
      >
    </p>
    <div class="charts">
      ${repeat(
        charts,
        ({ id }) => id,
        ({ view }) => view,
      )}
    </div>`;
}
