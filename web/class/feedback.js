// A page of feedback for each student, in a zip that Canvas and Moodle take back.
import { BlobWriter, TextReader, ZipWriter } from "@zip.js/zip.js/lib/zip-core-custom.js";
import { html, nothing, render } from "lit";
import { builtHtml } from "../components/built-html.js";
import css from "../styles/feedback-page.css";
import { publicEvidence } from "./explaining.js";
import { piecesOf, targetOf } from "./final-marks.js";
import { asked, findings, listing } from "./findings.js";
import { evidenceOf } from "./marking.js";
import { pointsFigure } from "./numbers.js";
import { totalOf } from "./table.js";

const ZIP = { useWebWorkers: false, level: 0, useUnicodeFileNames: true };
// Canvas gives the page the name of the file that was handed in, so it may open as text.
const OPENING = `<!-- Forward Lab feedback. If you see this line, rename this file to end in .html, or press Hand in on the course's page, and then Open feedback. -->`;

/** @typedef {import("./classroom.js").Classroom} Classroom */

/** @param {Classroom} classroom @param {Student} student @param {ClassExercise} exercise @param {Evidence} [evidence] */
function section({ log, choices }, student, exercise, evidence) {
  const [mark, { points, isTeachers, comments }] = [
    student.result.marks[exercise.id],
    student.finals[exercise.id],
  ];
  const { questions, program, publicProgram, withheld } = exercise;
  const written = (/** @type {Piece} */ piece) => {
    const { value } = log.read(targetOf(student, exercise, "mark", piece));
    const given = value === null ? "" : `: ${pointsFigure(value)} of ${pointsFigure(piece.points)}`;
    return html`${questions?.length === 1 ? nothing : html`<h3>${piece.name}${given}</h3>`}
      ${asked(exercise, piece)}
      <p class="written">${evidence?.written?.[piece.key] || "You wrote nothing."}</p>
      ${
        choices.showsSolutions && piece.question?.model
          ? html`<h3>A model answer</h3>
              ${builtHtml(piece.question.model)}`
          : nothing
      }`;
  };
  const showsSolution = choices.showsSolutions && !questions && (publicProgram || !withheld);
  return html`<section>
    <h2>
      ${exercise.title} <small>${pointsFigure(points)} of ${pointsFigure(exercise.points)}</small>
    </h2>
    ${isTeachers ? html`<p>Your teacher gave this mark.</p>` : nothing}
    ${comments.map((text) => html`<blockquote>${text}</blockquote>`)}
    ${evidence ? nothing : html`<p>Your file had no answer to this exercise.</p>`}
    ${questions ? piecesOf(exercise).map(written) : evidence && listing(evidence.code ?? "", "Your code", evidence.diagnosis?.line)}
    ${evidence && !exercise.byHand ? findings(mark, evidence) : nothing}
    ${
      showsSolution
        ? html`<h3>A solution</h3>
            ${listing(program.solution, "A solution")}`
        : nothing
    }
  </section>`;
}

/** @param {Classroom} classroom @param {Student} student */
async function pageFor(classroom, student) {
  const { counted, exercises, choices, title, possible } = classroom;
  await classroom.explained(student.result);
  const hasSecrets = !choices.showsPrivate && exercises.some((each) => each.publicProgram);
  const evidence = await (hasSecrets
    ? publicEvidence(student.result, exercises)
    : evidenceOf(student.result));
  const name = (student.source === "Canvas" && student.typed) || student.name; // Canvas squeezes it
  const page = document.implementation.createHTMLDocument(`${title}: ${name}`);
  render(
    html`<main>
      <h1>${title}</h1>
      <p>
        ${name}:
        <strong
          >${pointsFigure(totalOf(student, counted))} of ${pointsFigure(possible)} points</strong
        >
      </p>
      ${counted.map((each) => section(classroom, student, each, evidence[each.id]))}
    </main>`,
    page.body,
  );
  const head = `<meta charset="utf-8"><meta name="viewport" content="width=device-width">${page.head.innerHTML}<style>${css}</style>`;
  const body = page.body.innerHTML.replaceAll(/<!--.*?-->/g, ""); // the renderer's own markers
  return `${OPENING}\n<!doctype html><html lang="en"><head>${head}</head><body>${body}</body></html>`;
}

/**
 * @param {Classroom} classroom @param {Student[]} students
 * @param {(work: (student: Student) => Promise<void>) => Promise<void>} forEach does several at once
 */
export async function feedbackZip(classroom, students, forEach) {
  const zip = new ZipWriter(new BlobWriter("application/zip"), ZIP);
  const names = new Map();
  const taken = new Set();
  for (const student of students) {
    const name = taken.has(student.page.toLowerCase())
      ? `${taken.size}-${student.page}`
      : student.page;
    taken.add(name.toLowerCase());
    names.set(student, name);
  }
  await forEach(async (student) => {
    await zip.add(names.get(student), new TextReader(await pageFor(classroom, student)));
  });
  return zip.close();
}
