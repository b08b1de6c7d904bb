// Files to and from the learner's own computer.
import { html } from "lit";

/** @param {string} name @param {Blob} content */
export function saveFile(name, content) {
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(content),
    download: name,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/**
 * @param {string} label
 * @param {string} accept
 * @param {(...files: File[]) => void} open
 */
export function fileButton(label, accept, open, several = false) {
  const chosen = (/** @type {Event} */ event) => {
    const field = /** @type {HTMLInputElement} */ (event.target);
    if (field.files?.[0]) open(...field.files);
    field.value = "";
  };
  return html`<label class="button"
    >${label}<input
      class="hidden"
      type="file"
      accept=${accept}
      ?multiple=${several}
      @change=${chosen}
  /></label>`;
}

/** Without underscores, which Canvas and Moodle put around an id. @param {string} name */
export const nameForFile = (name) =>
  (name.match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["work"]).join("-").slice(0, 60);
