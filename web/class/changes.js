// What the tests gave the same files when they were last graded in this browser, and what has changed since.
import { html, nothing } from "lit";
import { sayRich } from "../components/text.js";
import { siteRoot } from "../site.js";
import { adoptOldFiles } from "../state/old-files.js";
import { getAll, put } from "../state/vault.js";
import { allOf, say, sayCount } from "../words.js";
import { testedPoints } from "./final-marks.js";
import { earned, pointsFigure } from "./numbers.js";
import { markOf } from "./table.js";

const REMEMBERED_STUDENTS = 10_000;

const shelf = `class ${siteRoot.pathname}`;

/**
 * Gives each result its `before`, and is what the next grading is compared with.
 * @param {[string, StudentResult][]} results each with the digests of its files
 * @param {ClassExercise[]} exercises
 */
export async function compareAndRemember(results, exercises) {
  await adoptOldFiles();
  const [stored] = await getAll(shelf);
  /** @type {Map<string, Record<string, any>>} */
  const old = new Map(stored && JSON.parse(stored.text));
  const now = new Map(old);
  const points = new Map(exercises.map((each) => [each.id, testedPoints(each)]));
  /** Earlier releases kept the score alone. @param {[string, any]} entry */
  const read = ([id, kept]) => [id, Array.isArray(kept) ? kept : [kept, points.get(id) ?? 0]];
  for (const [digests, result] of results) {
    const before = old.get(digests);
    result.before = before && new Map(/** @type {any} */ (Object.entries(before).map(read)));
    const marks = [...points].map(([id, most]) => [id, [result.marks[id].score, most]]);
    now.delete(digests);
    now.set(digests, Object.fromEntries(marks));
  }
  const text = JSON.stringify([...now].slice(-REMEMBERED_STUDENTS));
  await put({ shelf, id: "marks", savedAt: Date.now(), effort: 0, text, files: new Map() });
}

/**
 * An exercise that has come or gone was worth nothing on the other side.
 * @param {Student} student @param {ClassExercise[]} exercises @param {string[]} leftOut
 */
function compared(student, exercises, leftOut) {
  const { before = new Map() } = student.result;
  const ids = new Set([...exercises.map(({ id }) => id), ...before.keys()]);
  return [...ids]
    .filter((id) => !leftOut.includes(id))
    .map((id) => {
      const [score, outOfThen] = before.get(id) ?? [0, 0];
      const exercise = exercises.find((each) => each.id === id);
      const outOf = exercise ? testedPoints(exercise) : 0;
      const now = outOf && earned(markOf(student, id).score, outOf);
      return { id, was: earned(score, outOfThen), now, outOfThen, outOf };
    });
}

/** @param {Student[]} students @param {ClassExercise[]} exercises @param {string[]} leftOut */
export function changes(students, exercises, leftOut) {
  const known = students.filter(({ result }) => result.before);
  if (!known.length) return nothing;
  const points = new Set();
  const changed = known.flatMap((student) => {
    const marks = compared(student, exercises, leftOut);
    for (const { id, outOfThen, outOf } of marks)
      if (outOf !== outOfThen)
        points.add(
          say("{exercise} is now out of {now}, not {before}.", {
            exercise: id,
            now: pointsFigure(outOf),
            before: pointsFigure(outOfThen),
          }),
        );
    const ids = marks.filter(({ was, now }) => !Object.is(was, now)).map(({ id }) => id);
    if (!ids.length) return [];
    const total = (/** @type {"was" | "now"} */ when) =>
      pointsFigure(marks.reduce((sum, each) => sum + each[when], 0));
    return html`<li>
      <span><bdi>${total("was")} → ${total("now")}</bdi></span>
      <span
        >${sayRich("{student} in {exercises}", { student: html`<strong>${student.name}</strong>`, exercises: allOf(ids) })}</span
      >
    </li>`;
  });
  if (!changed.length && !points.size)
    return html`<p class="soft">
      ${say("No mark changed for the files that were graded before.")}
    </p>`;
  return html`<details class="card notices" open>
    <summary>
      ${changed.length ? sayCount(changed.length, "Marks changed for {count} student", "Marks changed for {count} students") : say("The points changed")}
    </summary>
    ${points.size ? html`<p>${[...points].join(" ")}</p>` : nothing}
    ${
      changed.length
        ? html`<ul tabindex="0" aria-label=${say("Changed marks")}>
            ${changed}
          </ul>`
        : nothing
    }
  </details>`;
}
