// The dialog in which a student saves their work for the teacher, or as a notebook.
import { html, render } from "lit";
import { showCopyDialog } from "../components/copy-dialog.js";
import { createDialog, showDialog } from "../components/dialog.js";
import { fileButton, nameForFile, saveFile } from "../components/files.js";
import { sayRich } from "../components/text.js";
import { settleSigner, showLeave } from "../components/work-files.js";
import { fetchIn } from "../languages.js";
import { python } from "../runtime/python.js";
import { answersIn } from "../state/answers.js";
import { base64Of } from "../state/base64.js";
import { percentText } from "../state/score.js";
import css from "../styles/class.css";
import { addStyles } from "../styles/sheet.js";
import { say, sayCount } from "../words.js";
import { filesOf, loadExercise } from "./exercises.js";
import { answersOf, answersToGrade, handInFile } from "./hand-in-file.js";

addStyles(css);

const NOTEBOOK_SECONDS = 60;
const MAX_FEEDBACK_BYTES = 20_000_000;
const CALLS_NOBODY = `<!doctype html><meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">`;

/** @typedef {import("../state/progress.js").Progress} Progress */

/** @param {Progress} progress @param {Exercise} exercise */
async function forNotebook(progress, exercise) {
  const { id, title, program, questions } = exercise;
  const { history, best } = progress.work(id);
  const answers = answersOf(history, exercise);
  const passed = best?.score === 1;
  const files = Object.entries(filesOf(answers.length ? [exercise] : [])).map(
    async ([path, load]) => [
      path.split("/").slice(3).join("/"), // what follows /data/HASH/
      await base64Of(await load()),
    ],
  );
  return {
    id,
    title,
    program,
    questions,
    answers: questions && answersIn(answers.at(passed ? 0 : -1) ?? "").map(Object),
    passed,
    code: answers.at(passed ? 0 : -1) ?? null,
    latest: answers.at(-1),
    endless: !passed && /^(time-limit|print-flood)$/.test(history.mistakes.at(-1)?.id ?? ""),
    files: Object.fromEntries(await Promise.all(files)),
  };
}

/** @param {Progress} progress @param {ExerciseSummary} exercise */
function contents(progress, exercise) {
  const { history, score, best, scoreEver } = progress.work(exercise.id);
  const answers = answersToGrade(history, exercise);
  if (!answers.length && !scoreEver) return [];
  const held =
    [say("no answer"), say("your answer")][answers.length] ?? say("best and latest answers");
  const unproved = score > (best?.score ?? 0) || !answers.length; // it came without its code
  const sofar =
    score === 1
      ? say("Passed")
      : score
        ? say("{percent} so far", { percent: percentText(score) })
        : say("Not passed");
  const state = exercise.unmarked
    ? say("Your teacher marks it")
    : unproved
      ? say("Run it again first")
      : sofar;
  return [
    html`<li>
      <span>${exercise.title} <small>${held}</small></span>
      <span class=${score === 1 && !exercise.unmarked && !unproved ? "right" : "soft"}
        >${state}</span
      >
    </li>`,
  ];
}

/**
 * @param {Element} near
 * @param {Progress} progress
 * @param {Course} [course] on its own page. An element or a frame holds only a part of it
 */
export async function showHandIn(near, progress, course) {
  const exercises = /** @type {(ExerciseSummary & Partial<Exercise>)[]} */ (progress.exercises);
  const [first] = exercises;
  const language = /** @type {Language} */ ((course ?? first).language);
  const about = () => fetchIn("course.json", [language.tag], "lesson", new URL(String(first.site)));
  const { title = "", ownTitle = "" } = course ?? (await about().catch(() => ({})));
  const dialog = createDialog(near, say("Hand in"), "hand-in");
  const student = progress.student ?? { name: "", id: "" };

  /** @param {"name" | "id"} key @param {string} label */
  const field = (key, label) => {
    const typed = (/** @type {any} */ { target }) => {
      student[key] = target.value.trim();
    };
    return html`<label
      >${label}<input
        type="text"
        maxlength="200"
        value=${student[key]}
        autocomplete=${key === "name" ? "name" : "off"}
        pattern=".*\\S.*"
        ?required=${key === "name"}
        @input=${typed}
    /></label>`;
  };

  /** @param {Event} event */
  const save = async (event) => {
    event.preventDefault();
    const earlier = await settleSigner(near, progress, student);
    if (!earlier) return;
    progress.student = student;
    if (earlier === "other")
      return draw(
        say(
          "Their work is in the file that was downloaded. Check what is left as yours, and save again.",
        ),
      );
    const name = `hand-in-${nameForFile(student.name)}${exercises.length > 1 ? "" : `-${nameForFile(first.id)}`}.json`;
    const file = handInFile(progress, student, ownTitle);
    if (self.origin === "null") {
      const about = say(
        "A sandboxed frame may not save files. Paste this into a file of that name.",
      );
      return showCopyDialog(near, say("Hand in"), about, [[name, await file.text()]]);
    }
    saveFile(name, file);
    const leave = () => {
      dialog.close();
      showLeave(near, progress);
    };
    draw(
      html`${sayRich("Saved {file}. Now upload it where your course collects files.", { file: html`<strong>${name}</strong>` })}
      ${progress.store.isReported ? null : html`${say("Is this computer shared?")} <button type="button" @click=${leave}>${say("Leave this computer")}</button>`}`,
    );
  };

  const saveNotebook = async () => {
    draw(say("Making the notebook…"));
    try {
      const all = await Promise.all(exercises.map(({ id }) => loadExercise(id, language)));
      const work = await Promise.all(all.map((each) => forNotebook(progress, each)));
      const request = { op: "class", step: "notebook", title, name: student.name, exercises: work };
      const files = filesOf(all.filter((_, at) => work[at].passed));
      const name = `${nameForFile(title)}.ipynb`;
      saveFile(name, new Blob([await python.call(request, { seconds: NOTEBOOK_SECONDS, files })]));
      draw(
        sayRich("Saved {file}. It is for you to keep, and is not the file to hand in.", {
          file: html`<strong>${name}</strong>`,
        }),
      );
    } catch (error) {
      const { message } = /** @type {Error} */ (error);
      draw(html`<span class="wrong">${say("The notebook could not be made.")} ${message}</span>`);
    }
  };

  /** Canvas gives the page the name of the file that was handed in. @param {File} file */
  const openFeedback = async (file) => {
    const page = await file.slice(0, MAX_FEEDBACK_BYTES).text();
    if (!page.includes("<!-- Forward Lab feedback."))
      return draw(say("This is not a page of feedback from your teacher."));
    const shown = createDialog(near, say("Feedback"), "answer feedback");
    const frame = html`<iframe
      title=${say("Feedback")}
      sandbox
      srcdoc=${CALLS_NOBODY + page}
    ></iframe>`;
    render(
      html`<p><button @click=${() => shown.close()}>${say("Close")}</button></p>
        ${frame}`,
      shown,
    );
    shown.showModal();
  };

  /** @param {unknown} status */
  const draw = (status) => {
    const items = exercises.flatMap((exercise) => contents(progress, exercise));
    const left = exercises.length - items.length;
    render(
      html`<form @submit=${save}>
        <h2>${say("Hand in")}</h2>
        <p class="soft">
          ${say("This saves one file, for you to upload. Nothing is sent from this page.")}
        </p>
        <div class="fields">${field("name", say("Name"))}${field("id", say("Student ID"))}</div>
        <p>
          ${say("The file holds your name and ID, the work below, and the mistakes that the tutor named along the way. Your teacher runs the code again, and the best version counts. Mistakes that you have mended cost nothing.")}
        </p>
        ${
          items.length
            ? html`<ul class="contents" tabindex="0" aria-label=${say("Your work")}>
                ${items}
              </ul>`
            : null
        }
        ${left ? html`<p class="soft">${sayCount(exercises.length, "Not started: {left} of {count} exercise.", "Not started: {left} of {count} exercises.", { left })}</p>` : null}
        <div class="offers">
          <button class="primary">${say("Save hand-in file")}</button>
          ${course ? html`<button type="button" @click=${saveNotebook}>${say("Download as a notebook")}</button>` : null}
          ${course ? fileButton(say("Open feedback"), "", openFeedback) : null}
          <button type="button" @click=${() => dialog.close()}>${say("Close")}</button>
        </div>
        <p role="status">${status}</p>
      </form>`,
      dialog,
    );
  };
  draw(null);
  showDialog(dialog, near);
}
