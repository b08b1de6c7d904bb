// A dialog that offers text to copy: a link, or snippets.
import { html, render } from "lit";
import { say } from "../words.js";
import { fieldOf } from "./controls.js";
import { createDialog, showDialog } from "./dialog.js";

/** @param {Event} event */
async function copy(event) {
  const button = fieldOf(event);
  const field = button.parentElement?.querySelector("textarea");
  field?.select();
  try {
    await navigator.clipboard.writeText(field?.value ?? "");
    button.textContent = say("Copied");
  } catch {
    button.textContent = say("Selected: press Ctrl+C"); // frames and plain HTTP have no clipboard
  }
}

/**
 * @param {Element} near
 * @param {string} title
 * @param {string} about
 * @param {[label: string, text: string][]} items
 */
export function showCopyDialog(near, title, about, items) {
  const dialog = createDialog(near, title);
  const content = html` <h2>${title}</h2>
    <p>${about}</p>
    ${items.map(
      ([label, text]) =>
        html`<div class="copy">
          <label>${label}<textarea readonly rows="4" .value=${text}></textarea></label>
          <button aria-live="polite" @click=${copy}>${say("Copy")}</button>
        </div>`,
    )}
    <button class="primary" @click=${() => dialog.close()}>${say("Close")}</button>`;
  render(content, dialog);
  showDialog(dialog, near);
}
