// What some code printed and drew.
import { html } from "lit";

/** @param {Picture} picture */
function drawn(picture) {
  import("../views/picture.js").catch(() => {});
  return html`<forward-lab-picture .picture=${picture}></forward-lab-picture>`;
}

/** @param {TranscriptEntry[]} entries */
export const transcript = (entries) =>
  entries.map(({ kind, text, picture }) =>
    picture ? drawn(picture) : html`<pre class=${kind}>${text}</pre>`,
  );
