// Where the marks go in a platform's sheet, and whom that leaves out.
import { html, nothing } from "lit";
import { fieldOf, select } from "../components/controls.js";
import { say, sayCount } from "../words.js";
import { pointsFigure } from "./numbers.js";

const NEW_COLUMN = -1;

/** @typedef {import("./classroom.js").Classroom} Classroom */

/** @param {string} title @param {string[]} [names] */
const listed = (title, names) =>
  names?.length
    ? html`<details>
        <summary>${title} (${names.length})</summary>
        <p>${names.join(" · ")}</p>
      </details>`
    : nothing;

/** @param {Classroom} classroom @param {FilledSheet["columns"]} columns */
function assignment(classroom, columns) {
  const { column, title } = classroom.choices;
  const options = /** @type {[number | undefined, string][]} */ ([
    [undefined, say("Choose…")],
    ...columns.map(([at, name, marked]) => [
      at,
      marked ? `${name} · ${say("marked: {count}", { count: marked })}` : name,
    ]),
    [NEW_COLUMN, say("A new assignment")],
  ]);
  const rename = (/** @type {Event} */ event) => classroom.choose({ title: fieldOf(event).value });
  return html`${select(say("Assignment"), options, column, (to) => classroom.choose({ column: to, replace: false }))}
  ${
    column === NEW_COLUMN
      ? html`<label
          >${say("Its name")} <input type="text" .value=${title} @input=${rename}
        /></label>`
      : nothing
  }`;
}

/** @param {Classroom} classroom @param {FilledSheet} sheet */
export function sheetCard(classroom, sheet) {
  const { possible, choices } = classroom;
  const { platform, needs, filled, outOf = possible, differing, commented } = sheet;
  /** @param {"scaled" | "replace" | "replaceComments"} choice @param {string} label */
  const box = (choice, label) => {
    const toggle = (/** @type {Event} */ event) =>
      classroom.choose({ [choice]: fieldOf(event).checked });
    return html`<label
      ><input type="checkbox" .checked=${choices[choice]} @change=${toggle} /> ${label}</label
    >`;
  };
  const scale = sayCount(
    outOf,
    "Scale from {from} to {count} point",
    "Scale from {from} to {count} points",
    { from: pointsFigure(possible), count: pointsFigure(outOf) },
  );
  return html`<div class="card sheet">
    <p role="status">
      <strong
        >${needs ?? say("Download gradebook gives a sheet for {platform}. Marks in it: {count}.", { platform, count: filled })}</strong
      >
    </p>
    <div class="offers">
      ${platform === "Canvas" ? assignment(classroom, sheet.columns) : nothing}
      ${outOf === possible ? nothing : box("scaled", scale)}
      ${differing?.length ? box("replace", say("Replace the marks that {platform} has already", { platform })) : nothing}
      ${commented?.length ? box("replaceComments", say("Replace the comments that Moodle has already")) : nothing}
    </div>
    ${listed(choices.replace ? say("Their mark is replaced") : say("Left out, as they have another mark already"), differing)}
    ${listed(choices.replaceComments ? say("Their comment is replaced") : say("They keep the comment that they have already"), commented)}
    ${listed(say("Left out, as they are excused, were not set this assignment, or have a locked mark"), sheet.barred)}
    ${listed(say("Left out, as no file is known to be theirs"), sheet.missing)}
  </div>`;
}
