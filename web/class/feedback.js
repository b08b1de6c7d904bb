// A page of feedback for each student, in a zip that Canvas and Moodle take back.
import { BlobWriter, TextReader, ZipWriter } from "@zip.js/zip.js/lib/zip-core-custom.js";
import { html, nothing, render } from "lit";
import { builtHtml } from "../components/built-html.js";
import css from "../styles/feedback-page.css";
import { say, sayCount, spoken } from "../words.js";
import { publicEvidence } from "./explaining.js";
import { nameOf, piecesOf, targetOf } from "./final-marks.js";
import { asked, findings, listing, prose } from "./findings.js";
import { evidenceOf } from "./marking.js";
import { pointsFigure, pointsOutOf } from "./numbers.js";
import { totalOf } from "./table.js";

const ZIP = { useWebWorkers: false, level: 0, useUnicodeFileNames: true };

// Canvas gives the page the name of the file that was handed in, so it may open as text.
// hand-in.js knows the page by its first words, in any language.
const opening = () =>
  `<!-- Forward Lab feedback. ${say("If you see this line, rename this file to end in .html, or press Hand in on the course's page, and then Open feedback.")} -->`;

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
    const given = value === null ? "" : `: ${pointsOutOf(value, piece.points)}`;
    return html`${questions?.length === 1 ? nothing : html`<h3>${nameOf(exercise, piece)}${given}</h3>`}
    ${asked(exercise, piece)} ${prose(evidence?.written?.[piece.key] || say("You wrote nothing."))}
    ${
      choices.showsSolutions && piece.question?.model
        ? html`<h3>${say("A model answer")}</h3>
            ${builtHtml(piece.question.model)}`
        : nothing
    }`;
  };
  const showsSolution = choices.showsSolutions && !questions && (publicProgram || !withheld);
  return html`<section>
    <h2>${exercise.title} <small>${pointsOutOf(points, exercise.points)}</small></h2>
    ${isTeachers ? html`<p>${say("Your teacher gave this mark.")}</p>` : nothing}
    ${comments.map((text) => html`<blockquote dir="auto">${text}</blockquote>`)}
    ${evidence ? nothing : html`<p>${say("Your file had no answer to this exercise.")}</p>`}
    ${questions ? piecesOf(exercise).map(written) : evidence && listing(evidence.code ?? "", say("Your code"), evidence.diagnosis?.line)}
    ${evidence && !exercise.byHand ? findings(mark, evidence) : nothing}
    ${
      showsSolution
        ? html`<h3>${say("A solution")}</h3>
            ${listing(program.solution, say("A solution"))}`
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
  const blanks = { points: pointsFigure(totalOf(student, counted)), count: pointsFigure(possible) };
  const page = document.implementation.createHTMLDocument(`${title}: ${name}`);
  render(
    html`<main>
      <h1>${title}</h1>
      <p>
        <bdi>${name}</bdi>:
        <strong
          >${sayCount(possible, "{points} of {count} point", "{points} of {count} points", blanks)}</strong
        >
      </p>
      ${counted.map((each) => section(classroom, student, each, evidence[each.id]))}
    </main>`,
    page.body,
  );
  const head = `<meta charset="utf-8"><meta name="viewport" content="width=device-width">${page.head.innerHTML}<style>${css}</style>`;
  const body = page.body.innerHTML.replaceAll(/<!--.*?-->/g, ""); // the renderer's own markers
  const { tag, direction } = spoken();
  return `${opening()}\n<!doctype html><html lang="${tag}" dir="${direction}"><head>${head}</head><body>${body}</body></html>`;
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
