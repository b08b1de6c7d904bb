// Says how safe some work is, and offers it as a file.
import { html } from "lit";
import { say } from "../words.js";
import { fileButton } from "./files.js";

/** @typedef {import("../state/progress.js").Progress} Progress */

const workFiles = () => import("./work-files.js");

/** @param {Progress} progress @returns {(event: Event) => void} */
export const exporting =
  (progress) =>
  async ({ currentTarget }) =>
    (await workFiles()).exportWork(/** @type {Element} */ (currentTarget), progress);

/**
 * @param {"browser" | "platform" | null} saved where the work will be after a reload
 * @param {Progress} progress
 */
export function saveState(saved, progress) {
  if (!saved) return html`<span class="saved wrong">${say("Not saving")}</span>`;
  if (saved === "platform") return html`<span class="saved">${say("Saved to the course")}</span>`;
  if (progress.store.isPersistent) return html`<span class="saved">${say("Saved")}</span>`;
  const why = say("This browser may clear what it keeps. Download your work as a file.");
  return html`<span class="saved"
    ><button class="link" title=${why} @click=${exporting(progress)}>
      ${say("Saved for now")}<span class="hidden">. ${why}</span
      ><svg width="11" height="12" aria-hidden="true">
        <path d="M5.5 0v8M2 4.5l3.5 3.5L9 4.5M0 11.3h11" />
      </svg></button
  ></span>`;
}

/**
 * @param {Progress} progress
 * @param {Element} near
 * @param {() => void} [before] what to do before another dialog opens
 * @param {(message: unknown) => void} [report] shows how an import went, in place of a dialog
 */
export function fileOffers(progress, near, before, report) {
  const open = async (/** @type {File} */ file) => {
    before?.();
    (await workFiles()).importWork(near, progress, file, report);
  };
  const leave = async () => {
    before?.();
    (await workFiles()).showLeave(near, progress);
  };
  return html`<button @click=${exporting(progress)}>${say("Export progress")}</button>
    ${fileButton(say("Import progress"), ".json", open)}
    ${progress.store.isReported ? null : html`<button @click=${leave}>${say("Leave this computer")}</button>`}`;
}
