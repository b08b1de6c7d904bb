// The fields in which a teacher gives a mark or a comment, and settles one that is in doubt.
import { html, nothing } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { fieldOf } from "../components/controls.js";
import { say, wording } from "../words.js";
import { pointsFigure } from "./numbers.js";
import { MAX_COMMENT } from "./teachers-log.js";

/** @typedef {import("./teachers-log.js").TeachersLog} Log */
/** @typedef {import("./teachers-log.js").Target} Target */

const DOUBTS = {
  outdated: wording(
    "The answer, or what it is out of, has changed since this was given. It waits until you keep it or drop it.",
  ),
  conflict: wording("These were given apart, in another tab or in a file of marks. Keep one."),
};

/** @param {unknown} value */
const quoted = (value) => (typeof value === "number" ? pointsFigure(value) : `“${value}”`);

/** @param {Log} log @param {Target} target @param {number} [most] of a mark */
function choices(log, target, most = Infinity) {
  const { doubt, options, all, value: now } = log.read(target);
  const keep = (/** @type {{value: any, from?: string}} */ { value, from }) =>
    html`<li>
      <span
        >${quoted(value)}
        <small
          >${from ? say("from {file}", { file: from }) : say("given in this browser")}</small
        ></span
      >
      <button
        type="button"
        ?disabled=${value > most}
        aria-label=${say("Keep {value}", { value: quoted(value) })}
        @click=${() => log.write(target, value)}
      >
        ${say("Keep")}
      </button>
    </li>`;
  if (doubt)
    return html`<div class="doubt" role="group" aria-label=${say("In doubt")}>
      <p class="wrong">${say(DOUBTS[doubt])}</p>
      <ul>
        ${options.map(keep)}
      </ul>
      <button type="button" @click=${() => log.write(target, null)}>${say("Drop")}</button>
    </div>`;
  const earlier = new Map(
    all.filter(({ value }) => value !== null && value !== now).map((each) => [each.value, each]),
  );
  if (!earlier.size) return nothing;
  return html`<details class="doubt">
    <summary>${say("Given before")}</summary>
    <ul>
      ${[...earlier.values()].map(keep)}
    </ul>
  </details>`;
}

/** Says why it will not do, if it will not. @param {HTMLInputElement} field @param {number} most */
function markIn(field, most) {
  const text = field.value.trim().replace(",", ".");
  const isSound = !text || (/^\d*\.?\d+$/.test(text) && Number(text) <= most + 0.005);
  field.setCustomValidity(
    isSound ? "" : say("Type a number from 0 to {most}.", { most: pointsFigure(most) }),
  );
  return text ? Math.min(Number(text), most) : null;
}

/**
 * @param {Log} log @param {Target} target @param {string} label @param {number} most
 * @param {string} [otherwise] what counts while it is empty
 */
export function markField(log, target, label, most, otherwise = "") {
  const { value } = log.read(target);
  const change = (/** @type {Event} */ event) => {
    const mark = markIn(fieldOf(event), most);
    if (fieldOf(event).reportValidity()) log.write(target, mark);
  };
  return html`<label class="given"
      >${label}
      ${keyed(
        JSON.stringify(target),
        html`<input
          type="text"
          inputmode="decimal"
          autocomplete="off"
          placeholder=${otherwise}
          .value=${value === null ? "" : pointsFigure(value)}
          @input=${(/** @type {Event} */ event) => markIn(fieldOf(event), most)}
          @change=${change}
        />`,
      )}
      ${say("of {most}", { most: pointsFigure(most) })}</label
    >${choices(log, target, most)}`;
}

/** @param {Log} log @param {Target} target @param {unknown} label */
export const commentField = (log, target, label) =>
  html`<label class="comment"
      >${label}${keyed(
        JSON.stringify(target),
        html`<textarea
          rows="3"
          dir="auto"
          maxlength=${MAX_COMMENT}
          .value=${log.read(target).value ?? ""}
          @change=${(/** @type {Event} */ event) => log.write(target, fieldOf(event).value.trim() || null)}
        ></textarea>`,
      )}</label
    >${choices(log, target)}`;

/** A field is kept when it loses the focus, which closing a dialog or the page does not always do. */
export function keepTyped() {
  const field = document.activeElement;
  if (field?.matches(".given input, .comment textarea")) field.dispatchEvent(new Event("change"));
}

/** Draws now and at each change, until it closes. @param {HTMLDialogElement} dialog @param {EventTarget} classroom @param {() => unknown} draw */
export function keepDrawn(dialog, classroom, draw) {
  classroom.addEventListener("change", draw);
  dialog.addEventListener("cancel", keepTyped);
  dialog.addEventListener("close", () => classroom.removeEventListener("change", draw));
  return draw();
}
