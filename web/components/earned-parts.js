// What each part of an exercise earned, with the author's feedback on those that are not right yet.
import { html } from "lit";
import { pointsText, roundPoints } from "../state/score.js";
import { rich } from "./text.js";

/** @param {RunResult} result @param {boolean} isProvisional */
export const earnedParts = ({ parts }, isProvisional) =>
  parts?.length
    ? html`<ul class="earned" aria-label="Parts">
        ${parts.map(
          ({ name, points, passed, share, feedback }) =>
            html`<li>
              <strong>${name}</strong>
              <span class=${passed && !isProvisional ? "right" : "soft"}
                >${isProvisional && share ? `Up to ${pointsText(points * share)}` : `${roundPoints(points * share)} of ${pointsText(points)}`}</span
              >
              ${feedback ? html`<p>${rich(feedback)}</p>` : null}
            </li>`,
        )}
      </ul>`
    : null;
