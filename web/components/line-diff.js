// The lines in which two versions of some code differ, with a line of context around each.
import { structuredPatch } from "diff";
import { html } from "lit";
import css from "../styles/line-diff.css";
import { addStyles } from "../styles/sheet.js";
import { say } from "../words.js";

addStyles(css);

/** @param {import("diff").StructuredPatchHunk} hunk */
function rows({ oldStart, lines }) {
  let number = oldStart - 1;
  return lines.map((line) => {
    const [sign, text] = [line[0], line.slice(1)];
    if (sign !== "+") number += 1;
    const [kind, shown, spoken] = {
      "+": ["added", "+", say("Add this line:")],
      "-": ["removed", `${number} −`, say("Remove line {number}:", { number })],
    }[sign] ?? ["kept", `${number} \u00a0`, say("Keep line {number}:", { number })];
    return html`<li class=${kind}>
      <span aria-hidden="true">${shown}</span><span class="hidden">${spoken}</span>
      <pre>${text}</pre>
    </li>`;
  });
}

/** @param {string} before @param {string} after */
export function lineDiff(before, after) {
  const [old, mended] = [before, after].map((code) => `${code.trimEnd()}\n`);
  const { hunks } = structuredPatch("", "", old, mended, "", "", { context: 1 });
  return hunks.map(
    (hunk) =>
      html`<ul class="line-diff" aria-label=${say("The change to your code")}>
        ${rows(hunk)}
      </ul>`,
  );
}
