// The teacher's page: hand-in files in, and marks, mistakes and a gradebook out.
import { html, nothing, render } from "lit";
import { guard } from "lit/directives/guard.js";
import { showAnswer } from "../class/answer-dialog.js";
import { byHandCard } from "../class/by-hand.js";
import { changes } from "../class/changes.js";
import { Classroom } from "../class/classroom.js";
import { copiesCard } from "../class/copies.js";
import { droppedFiles } from "../class/intake.js";
import { mistakeCharts } from "../class/mistakes.js";
import { pointsFigure } from "../class/numbers.js";
import { questionsCard } from "../class/questions.js";
import { feedbackCard, ownMarksCard } from "../class/returning-card.js";
import { sheetCard } from "../class/sheet-card.js";
import { isAnswered, marksTable, totalOf } from "../class/table.js";
import { keepTyped } from "../class/teachers-fields.js";
import { fieldOf } from "../components/controls.js";
import { saveFile } from "../components/files.js";
import "../runtime/starter.js";
import { loadForGrading } from "../class/exercises.js";
import { sayRich } from "../components/text.js";
import { askBeforeLeaving } from "../state/leaving.js";
import css from "../styles/class.css";
import marking from "../styles/marking.css";
import { addStyles } from "../styles/sheet.js";
import { allOf, grouped, say, sayCount } from "../words.js";
import { course, header, pageRoot, switchLanguage } from "./shell.js";

const ROWS_AT_ONCE = 250;
const MAX_LISTED = 1000;
const REDRAW_MS = 100;

const classroom = new Classroom();
const root = pageRoot();
const view = { search: "", rows: ROWS_AT_ONCE, dragging: false, notice: "" };

/** @type {import("../class/table.js").Open} */
const open = (student, exercise) => showAnswer(root, classroom, student, exercise);

/** @param {Partial<typeof view>} changes */
function show(changes) {
  Object.assign(view, changes);
  draw();
}

/** Without a reload, which would drop the files. The tutor words its findings again. @param {string} tag */
async function chooseLanguage(tag) {
  const isStarted = classroom.students.length > 0;
  try {
    if (isStarted) await loadForGrading(); // without the course, grading again would hide the marks
  } catch (error) {
    return show({ notice: /** @type {Error} */ (error).message });
  }
  show({ notice: await switchLanguage(tag, root) });
  if (!view.notice && isStarted) classroom.gradeAgain();
}

function dropZone() {
  const chosen = (/** @type {Event} */ event) => {
    const field = fieldOf(event);
    classroom.add([...(field.files ?? [])].map((file) => ({ path: file.name, file })));
    field.value = "";
  };
  const started = classroom.students.length > 0;
  return html`<div class="drop ${view.dragging ? "over" : ""} ${started ? "started" : ""}">
    <p>
      ${
        started
          ? say(
              "Drop more files here, or Canvas's gradebook or Moodle's grading worksheet to have it filled in.",
            )
          : html`<strong>${say("Drop the zip from Canvas, Moodle or Blackboard here.")}</strong>
              ${say("Hand-in files and progress files will do too.")}`
      }
    </p>
    <label class="button ${started ? "" : "primary"}"
      >${say("Choose files")}<input class="hidden" type="file" multiple @change=${chosen}
    /></label>
  </div>`;
}

function progress() {
  const { doing, done = 0, total } = classroom.busy ?? {};
  const text = total
    ? say("{doing}: {done} of {total}", { doing, done: grouped(done), total: grouped(total) })
    : `${doing ?? ""}…`;
  return html`<p class="working" ?hidden=${!doing}>
    <span>${text}</span>
    ${doing ? html`<progress aria-label=${doing} max=${total || 1} value=${total ? done : nothing}></progress>` : nothing}
  </p>`;
}

function lacking() {
  const exercises = classroom.exercises.length ? classroom.exercises : course.exercises;
  const ids = exercises.filter((each) => each.private).map(({ id }) => id);
  if (!ids.length) return nothing;
  return html`<p class="card">
    ${sayRich("This public site lacks the private tests or withheld solutions of {exercises}. For marks that count them, run `forward-lab grade` on your course's folder.", { exercises: allOf(ids) })}
  </p>`;
}

function notices() {
  const all = classroom.notices;
  if (!all.length) return nothing;
  return html`<details class="card notices" open>
    <summary>
      ${sayCount(all.length, "{count} file to look at", "{count} files to look at")}
    </summary>
    <ul tabindex="0" aria-label=${say("Files to look at")}>
      ${all.slice(0, MAX_LISTED).map(
        ({ who, file, reason, graded }) =>
          html`<li>
            <span class=${graded ? "soft" : "wrong"}
              >${graded ? say("Graded") : say("Not graded")}</span
            >
            <span
              >${who ? html`<strong>${who}.</strong> ` : nothing}${reason}<small
                >${file}</small
              ></span
            >
          </li>`,
      )}
      ${all.length > MAX_LISTED ? html`<li>${sayCount(all.length - MAX_LISTED, "and {count} more", "and {count} more")}</li>` : nothing}
    </ul>
  </details>`;
}

function exercisePicker() {
  const { exercises, choices, students, counted: some } = classroom;
  const box = (/** @type {ClassExercise} */ { id, title }) => {
    const toggle = (/** @type {Event} */ event) => {
      const others = choices.leftOut.filter((each) => each !== id);
      classroom.choose({ leftOut: fieldOf(event).checked ? others : [...others, id] });
    };
    return html`<label
      ><input type="checkbox" .checked=${!choices.leftOut.includes(id)} @change=${toggle} />
      ${title}</label
    >`;
  };
  const idle = some.map(({ id }) => id).filter((id) => !isAnswered(students, id));
  const leaveOut = () => classroom.choose({ leftOut: [...choices.leftOut, ...idle] });
  return html`<div class="picker">
    <details>
      <summary>
        ${say("Exercises that count: {count} of {total}", { count: some.length, total: exercises.length })}
      </summary>
      <div>${exercises.map(box)}</div>
    </details>
    ${idle.length && idle.length < some.length ? html`<button @click=${leaveOut}>${sayCount(idle.length, "Leave out the {count} that nobody answered", "Leave out the {count} that nobody answered")}</button>` : nothing}
  </div>`;
}

function results() {
  const { students, counted: exercises, choices, unexplained } = classroom;
  if (!students.length) return nothing;
  const wanted = view.search.trim().toLowerCase();
  const found = students.filter((s) =>
    `${s.name} ${s.id} ${s.typed}`.toLowerCase().includes(wanted),
  );
  const headings = classroom.gradebook?.headings ?? {};
  const table = () => marksTable(found.slice(0, view.rows), students, exercises, headings, open);
  // A large class's charts are drawn about fifty times as the diagnoses come in.
  const step = Math.ceil(unexplained / Math.ceil(students.length / 50));
  return html`<div class="heading">
      <h2>${say("Marks")}</h2>
      <input
        type="text"
        aria-label=${say("Find a student")}
        placeholder=${say("Find a student")}
        @input=${(/** @type {Event} */ event) => show({ search: fieldOf(event).value })}
      />
    </div>
    ${exercisePicker()} ${guard([students, choices, wanted, view.rows], table)}
    ${
      found.length > view.rows
        ? html`<p>
            <button @click=${() => show({ rows: view.rows + ROWS_AT_ONCE })}>
              ${say("Show more students")}
            </button>
            <span class="soft"
              >${sayCount(view.rows, "{count} of {total} is shown.", "{count} of {total} are shown.", { total: grouped(found.length) })}</span
            >
          </p>`
        : nothing
    }
    ${feedbackCard(classroom)}${copiesCard(root, classroom)}
    <div class="heading">
      <h2>${say("Commonest mistakes")}</h2>
      ${unexplained ? html`<p class="soft">${sayCount(unexplained, "The tutor is still reading the work of {count} student.", "The tutor is still reading the work of {count} students.")}</p>` : nothing}
    </div>
    ${guard([students, choices, step], () => mistakeCharts(classroom, open))}`;
}

function summary() {
  const { students, counted: exercises, possible, busy } = classroom;
  if (busy || !students.length)
    return say("Every answer is run again, in this browser. No file leaves your computer.");
  const totals = students.map((each) => totalOf(each, exercises)).filter(Number.isFinite);
  const mean = totals.reduce((sum, each) => sum + each, 0) / (totals.length || 1);
  const waiting = students.length - totals.length;
  return [
    sayCount(students.length, "{count} student graded.", "{count} students graded."),
    totals.length &&
      sayCount(
        possible,
        "The mean is {mean} of {count} point.",
        "The mean is {mean} of {count} points.",
        { mean: pointsFigure(mean), count: pointsFigure(possible) },
      ),
    waiting && say("With no total yet: {count}.", { count: waiting }),
  ]
    .filter(Boolean)
    .join(" ");
}

function draw() {
  const { gradebook, busy, students, failure, choices } = classroom;
  const ready = !!gradebook?.csv && !busy && students.length > 0;
  const sheet = gradebook?.sheet;
  const complete = ready && !sheet?.needs;
  const changed = () => changes(students, classroom.counted, choices.leftOut);
  const save = (/** @type {string} */ name, text = "") =>
    saveFile(name, new Blob([text], { type: "text/csv" }));
  const download = () =>
    sheet
      ? save(`gradebook-for-${sheet.platform}.csv`, sheet.csv)
      : save("gradebook.csv", gradebook?.csv);
  document.title = `${say("Grade a class")} · ${course.title || "Forward Lab"}`;
  render(
    html`${header(nothing, html`<a href="index.html#/">${say("Course")}</a>`, nothing, chooseLanguage)}
      <main class="classroom">
        <div class="heading">
          <div>
            <h1>${say("Grade a class")}</h1>
            <p class="soft" role="status">${summary()}</p>
          </div>
          <div class="offers">
            ${
              students.length || failure
                ? html`<button ?disabled=${!!busy} @click=${() => classroom.gradeAgain()}>
                    ${say("Grade again")}
                  </button>`
                : nothing
            }
            ${sheet ? html`<button ?disabled=${!ready} @click=${() => save("gradebook.csv", gradebook?.csv)}>${say("Points by exercise")}</button>` : nothing}
            <button class=${complete ? "primary" : ""} ?disabled=${!complete} @click=${download}>
              ${say("Download gradebook")}
            </button>
          </div>
        </div>
        ${view.notice ? html`<p class="card wrong" role="alert">${view.notice}</p>` : nothing}
        ${lacking()}${dropZone()}${progress()}
        ${failure ? html`<p class="card wrong" role="alert">${failure}</p>` : nothing}
        ${questionsCard(classroom)}${sheet ? sheetCard(classroom, sheet) : nothing}${notices()}
        ${guard([students, choices], () => byHandCard(root, classroom))}${ownMarksCard(
          classroom,
          course.exercises.map(({ id }) => id),
        )}
        ${failure ? nothing : guard([students, choices], changed)}${results()}
      </main>`,
    root,
  );
}

let drawIsDue = false;
classroom.addEventListener("change", async () => {
  if (classroom.busy?.done) {
    if (drawIsDue) return;
    drawIsDue = true;
    await new Promise((resolve) => setTimeout(resolve, REDRAW_MS));
    drawIsDue = false;
  }
  draw();
});
addEventListener("dragover", (event) => {
  event.preventDefault();
  if (!view.dragging) show({ dragging: true });
});
addEventListener("dragleave", (event) => event.relatedTarget || show({ dragging: false }));
addEventListener("drop", async (event) => {
  event.preventDefault();
  show({ dragging: false });
  if (event.dataTransfer?.files.length) classroom.add(await droppedFiles(event.dataTransfer));
});
askBeforeLeaving(() => {
  const { length } = classroom.log.entries;
  keepTyped();
  return classroom.log.entries.length > length;
});
addEventListener("visibilitychange", keepTyped);
addStyles(css);
addStyles(marking);
draw();
classroom.warmUp().catch(() => {}); // it is tried again, and reported, once there are files
