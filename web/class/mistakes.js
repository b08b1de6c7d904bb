// A chart for each exercise, of the commonest mistakes and who made them.
import { html, nothing } from "lit";
import { repeat } from "lit/directives/repeat.js";
import { fieldOf } from "../components/controls.js";
import { rich, sayRich } from "../components/text.js";
import { say, sayCount } from "../words.js";
import { isVague, sharedTarget } from "./final-marks.js";
import { markOf } from "./table.js";
import { commentField } from "./teachers-fields.js";

const BARS = 6;
const MAX_NAMES = 300;
const NO_MISTAKE = ["not-implemented", "stopped"]; // running the starter shows no misunderstanding

/** @typedef {import("./classroom.js").Classroom} Classroom */
/** @typedef {{mistake: NamedMistake, still: Student[], mended: Student[]}} Group */

/**
 * One id may have several sentences, and a bar quotes the commonest.
 * @param {NamedMistake} mistake @param {NamedMistake[]} [found] in answers that were handed in
 */
function titleOf({ id, title }, found = []) {
  const same = found
    .map((each) => (each.general?.id === id ? each.general : each))
    .filter((each) => each.id === id);
  const counts = new Map();
  for (const { kind } of same) counts.set(kind, (counts.get(kind) ?? 0) + 1);
  return same.sort((a, b) => counts.get(b.kind) - counts.get(a.kind))[0]?.title ?? title;
}

/** Each student counts once for a mistake. @param {Student[]} students @param {string} id */
function groupsOf(students, id) {
  /** @type {Map<string, Group>} */
  const groups = new Map();
  for (const student of students) {
    const { met, mistakes = [] } = markOf(student, id);
    const ids = mistakes.flatMap((each) => [each.id, each.general?.id]);
    for (const each of [...mistakes, ...met.filter((each) => !ids.includes(each.id))]) {
      if (NO_MISTAKE.includes(each.id)) continue;
      /** @type {Group} */
      const group = groups.get(each.id) ?? { mistake: each, still: [], mended: [] };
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
      ? sayRich("A comment for everyone ({count}) with one like this: {mistake}", {
          count,
          mistake: rich(each.title),
        })
      : say("A comment for everyone ({count}) who handed this in", { count });
    return commentField(log, sharedTarget(exercise, each), label);
  };
  return html`${kinds.map(field)}
    <p><button @click=${project}>${say("Show to the class")}</button></p>`;
}

/** @param {Classroom} classroom @param {ClassExercise} exercise @param {import("./table.js").Open} open */
function chart(classroom, exercise, open) {
  const { students } = classroom;
  const groups = groupsOf(students, exercise.id);
  if (!groups.length) return [];
  const found = students.flatMap((each) => markOf(each, exercise.id).mistakes ?? []);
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
          ${some.length > MAX_NAMES ? sayCount(some.length - MAX_NAMES, "and {count} more", "and {count} more") : nothing}
        </p>`
      : nothing;
  /** @param {Group} group */
  const bar = (group, { mistake, still, mended } = group) =>
    html`<details class="mistake">
      <summary>
        <span><bdi>${rich(titleOf(mistake, found))}</bdi></span>
        <b>${still.length + mended.length}</b>
        <svg viewBox="0 0 ${whole} 1" preserveAspectRatio="none" aria-hidden="true">
          <rect class="mended" width=${still.length + mended.length} height="1" />
          <rect class="still" width=${still.length} height="1" />
        </svg>
      </summary>
      ${names(say("In what they handed in"), still)}${names(say("Along the way"), mended)}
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
    html`<section class="card" aria-label=${say("Mistakes in {title}", { title: exercise.title })}>
      <h3>
        ${exercise.title}
        <small
          >${sayCount(passed, "{count} of {total} passes", "{count} of {total} pass", { total: tried })}</small
        >
      </h3>
      ${bars(groups.slice(0, BARS))}
      ${
        rest.length
          ? html`<details class="more">
              <summary>
                ${sayCount(rest.length, "{count} rarer mistake", "{count} rarer mistakes")}
              </summary>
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
  if (!charts.length) return html`<p class="soft">${say("No mistake has been named.")}</p>`;
  return html`<p class="legend soft">
      <span class="still">${say("in what they handed in")}</span
      ><span class="mended">${say("met along the way")}</span>
      <span
        >${say("Each bar quotes one of its messages. Open one to see who, to comment, or to show it.")}</span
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
