// A dialog that lists the versions of some work, and puts one back.
import { html, render } from "lit";
import { dateText, say } from "../words.js";
import { createDialog, showDialog } from "./dialog.js";
import { fileOffers } from "./saving.js";

/**
 * @typedef {object} Row
 * @property {number} savedAt
 * @property {string} about
 * @property {unknown} [standing]
 * @property {string} [preview]
 * @property {boolean} current
 * @property {() => void} restore
 */

/** @param {number} time */
export function when(time) {
  if (!time) return say("Earlier");
  const today = new Date(time).toDateString() === new Date().toDateString();
  return dateText(
    time,
    today ? { timeStyle: "medium" } : { dateStyle: "medium", timeStyle: "short" },
  );
}

/**
 * @param {Element} near
 * @param {{title: string, about: string, rows: Row[], progress?: import("../state/progress.js").Progress}} options
 *   with `progress`, it offers to save that to a file, or to add one to it
 */
export function showVersions(near, { title, about, rows, progress }) {
  const dialog = createDialog(near, title, "history");
  let chosen = rows.find(({ current }) => !current) ?? rows[0];
  const restore = () => {
    chosen.restore();
    dialog.close();
  };
  const row = (/** @type {Row} */ version) => {
    const choose = () => {
      chosen = version;
      draw();
    };
    return html`<label>
      <input type="radio" name="version" .checked=${version === chosen} @change=${choose} />
      <span
        >${when(version.savedAt)}
        <small>${version.about}${version.current ? ` · ${say("on screen")}` : ""}</small></span
      >
      ${version.standing}
    </label>`;
  };
  const list = () =>
    html`<div class="versions ${chosen.preview === undefined ? "brief" : ""}">
      <div role="radiogroup" aria-label=${say("Versions")}>${rows.map(row)}</div>
      ${chosen.preview === undefined ? null : html`<pre tabindex="0" role="group" aria-label=${say("Preview")}>${chosen.preview}</pre>`}
    </div>`;
  const draw = () =>
    render(
      html`<h2>${title}</h2>
        <p class="soft">${about}</p>
        ${chosen ? list() : html`<p>${say("There are no versions yet.")}</p>`}
        <div class="offers">
          ${chosen ? html`<button class="primary" ?disabled=${chosen.current} @click=${restore}>${say("Restore")}</button>` : null}
          <button @click=${() => dialog.close()}>${say("Close")}</button>
          ${progress ? html`<div class="actions">${fileOffers(progress, near, () => dialog.close())}</div>` : null}
        </div>`,
      dialog,
    );
  draw();
  showDialog(dialog, near);
  dialog.querySelector(/** @type {"input"} */ (":checked"))?.focus();
}
