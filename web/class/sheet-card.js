// Where the marks go in a platform's sheet, and whom that leaves out.
import { html, nothing } from "lit";
import { fieldOf, select } from "../components/controls.js";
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
    [undefined, "Choose…"],
    ...columns.map(([at, name, marked]) => [at, marked ? `${name} · marked: ${marked}` : name]),
    [NEW_COLUMN, "A new assignment"],
  ]);
  const rename = (/** @type {Event} */ event) => classroom.choose({ title: fieldOf(event).value });
  return html`${select("Assignment", options, column, (to) => classroom.choose({ column: to, replace: false }))}
  ${
    column === NEW_COLUMN
      ? html`<label>Its name <input type="text" .value=${title} @input=${rename} /></label>`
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
  const scale = `Scale from ${pointsFigure(possible)} to ${pointsFigure(outOf)} points`;
  return html`<div class="card sheet">
    <p role="status">
      <strong
        >${needs ?? `Download gradebook gives a sheet for ${platform}. Marks in it: ${filled}.`}</strong
      >
    </p>
    <div class="offers">
      ${platform === "Canvas" ? assignment(classroom, sheet.columns) : nothing}
      ${outOf === possible ? nothing : box("scaled", scale)}
      ${differing?.length ? box("replace", `Replace the marks that ${platform} has already`) : nothing}
      ${commented?.length ? box("replaceComments", "Replace the comments that Moodle has already") : nothing}
    </div>
    ${listed(choices.replace ? "Their mark is replaced" : "Left out, as they have another mark already", differing)}
    ${listed(choices.replaceComments ? "Their comment is replaced" : "They keep the comment that they have already", commented)}
    ${listed("Left out, as they are excused, were not set this assignment, or have a locked mark", sheet.barred)}
    ${listed("Left out, as no file is known to be theirs", sheet.missing)}
  </div>`;
}
