// The bar above an editor: its name, whether it is saved, and its buttons.
import { html } from "lit";
import { say } from "../words.js";
import { showCopyDialog } from "./copy-dialog.js";
import { saveFile } from "./files.js";
import { showHistory } from "./history-dialog.js";
import { saveState } from "./saving.js";

const SHORTCUT = /Mac|iP/.test(navigator.platform) ? "⌘ ↵" : "Ctrl ↵";

/** @param {() => void} run @returns {(event: KeyboardEvent) => void} */
export const onRunKey = (run) => (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  run();
};

/** @typedef {import("../state/work.js").Work} Work */

/** @typedef {import("../state/progress.js").Progress} Progress */

/** @param {Work} work @param {Progress} progress @returns {(event: Event) => void} */
const openHistory = (work, progress) => (event) =>
  showHistory(/** @type {Element} */ (event.target), work, progress);

/** @param {Work} work @param {string} name of the file @param {Progress} progress */
function notes(work, name, progress) {
  const download = () =>
    saveFile(work.subject.questionKeys ? "answers.json" : name, new Blob([work.code]));
  const copy = (/** @type {Event} */ { target }) =>
    showCopyDialog(
      /** @type {Element} */ (target),
      say("Your work"),
      say("A sandboxed frame may not save files."),
      [[name, work.code]],
    );
  const why =
    work.store.owner === null
      ? say("No course platform has taken it.")
      : say("Storage is blocked or full.");
  const unsaved = html`<p class="work-note">
    <span>${say("This work will be gone when the page closes.")} ${why}</span>
    ${self.origin === "null" ? html`<button @click=${copy}>${say("Copy it")}</button>` : html`<button @click=${download}>${say("Download it")}</button>`}
  </p>`;
  const diverged = html`<p class="work-note">
    <span
      >${say("This was changed in two places. Both are kept, and the other is in History.")}</span
    >
    <button @click=${openHistory(work, progress)}>${say("Compare")}</button>
  </p>`;
  return html`<div aria-live="polite">
    ${work.started && !work.saved ? unsaved : null}${work.history.diverged ? diverged : null}
  </div>`;
}

/**
 * @param {{name: string, draft: Work, progress: Progress, running: boolean, verb?: string,
 *   run?: () => void, stop: () => void, share?: () => void}} options
 */
export const toolbar = ({ name, draft, progress, running, verb, run, stop, share }) =>
  html` <div class="toolbar">
      <strong>${name}</strong>
      <div class="actions">
        ${running ? html`<button class="stop" @click=${stop}>${say("Stop")}</button>` : null}
        <button @click=${openHistory(draft, progress)}>${say("History")}</button>
        <button @click=${() => (draft.canUndo ? draft.undo() : draft.reset())}>
          ${!draft.canUndo ? say("Reset") : draft.code === draft.starter ? say("Undo reset") : say("Undo")}
        </button>
        ${share ? html`<button @click=${share}>${say("Share")}</button>` : null}
        ${
          run
            ? html`<button
                class="primary"
                aria-keyshortcuts="Control+Enter Meta+Enter"
                @click=${run}
              >
                ${verb ?? say("Run")} <kbd aria-hidden="true">${SHORTCUT}</kbd>
              </button>`
            : null
        }
      </div>
      ${draft.started ? saveState(draft.saved, progress) : html`<span class="saved"></span>`}
    </div>
    ${notes(draft, name, progress)}`;
