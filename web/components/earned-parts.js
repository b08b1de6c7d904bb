// What each part of an exercise earned, with the author's feedback on those that are not right yet.
import { html } from "lit";
import { roundPoints } from "../state/score.js";
import { grouped, say, sayCount } from "../words.js";
import { rich } from "./text.js";

/** @param {number} points @param {number} share @param {boolean} isProvisional */
function earnedText(points, share, isProvisional) {
  const earned = roundPoints(points * share);
  return isProvisional && share
    ? sayCount(earned, "Up to {count} point", "Up to {count} points")
    : sayCount(roundPoints(points), "{earned} of {count} point", "{earned} of {count} points", {
        earned: grouped(earned),
      });
}

/** @param {RunResult} result @param {boolean} isProvisional */
export const earnedParts = ({ parts }, isProvisional) =>
  parts?.length
    ? html`<ul class="earned" aria-label=${say("Parts")}>
        ${parts.map(
          ({ name, label, points, passed, share, feedback }) =>
            html`<li>
              <strong>${rich(label ?? name)}</strong>
              <span class=${passed && !isProvisional ? "right" : "soft"}
                >${earnedText(points, share, isProvisional)}</span
              >
              ${feedback ? html`<p>${rich(feedback)}</p>` : null}
            </li>`,
        )}
      </ul>`
    : null;
