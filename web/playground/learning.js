// How well the network has learnt: its scores, the loss curves, and what it takes for what.
import { html, svg } from "lit";
import { sayRich } from "../components/text.js";
import { axisOver } from "../figures/axis.js";
import { plot } from "../figures/plot.js";
import { history } from "../figures/training/history.js";
import { grouped, say, sayCount } from "../words.js";
import { amount } from "./amount.js";

/**
 * @typedef {{loss: Cell, rows: number, of: number, accuracy?: number, confusion?: number[][],
 *   error?: Cell, pairs?: Cell[][]}} Score
 */

/** It is 100% only if every row is right. @param {number} share */
const percent = (share) => `${Math.floor(share * 1000 + 1e-9) / 10}%`;

/** @param {string} name @param {string} kind of its curve */
const key = (name, kind) =>
  html`<dt>
    <svg width="18" height="6" aria-hidden="true"><path class="curve ${kind}" d="M0 3h18" /></svg
    >${name}
  </dt>`;

/** @param {Score} score @param {boolean} scaled */
function measures(score, scaled) {
  const bold = (/** @type {string} */ text) => html`<b>${text}</b>`;
  const loss = bold(amount(score.loss));
  if (score.accuracy !== undefined)
    return sayRich("loss {loss}, {share} right", { loss, share: bold(percent(score.accuracy)) });
  if (scaled && score.error !== undefined)
    return sayRich("loss {loss}, typical error {error}", {
      loss,
      error: bold(amount(score.error)),
    });
  return sayRich("loss {loss}", { loss });
}

/** @param {Score} score @param {boolean} heldOut */
function scoredRows({ rows, of }, heldOut) {
  const sample = { sample: grouped(rows) };
  if (rows < of)
    return heldOut
      ? sayCount(
          of,
          "a sample of {sample} of the {count} held-out row",
          "a sample of {sample} of the {count} held-out rows",
          sample,
        )
      : sayCount(
          of,
          "a sample of {sample} of the {count} training row",
          "a sample of {sample} of the {count} training rows",
          sample,
        );
  return heldOut
    ? sayCount(of, "the {count} held-out row", "the {count} held-out rows")
    : sayCount(of, "the {count} training row", "the {count} training rows");
}

/** @param {string} name @param {string} kind @param {Score | undefined} score @param {boolean} scaled */
const scoreRow = (name, kind, score, scaled) =>
  score &&
  html`<div>
    ${key(name, kind)}
    <dd>${measures(score, scaled)}</dd>
  </div>`;

/** @param {number[][]} cells @param {string[]} classes @param {string} rows those that were scored */
function confusion(cells, classes, rows) {
  const row = (/** @type {number[]} */ counts, /** @type {number} */ actual) => {
    const total = counts.reduce((sum, each) => sum + each) || 1;
    const cell = (/** @type {number} */ times, /** @type {number} */ said) =>
      html`<td
        class=${said === actual ? "hit" : "miss"}
        .style=${`--share:${times ? 8 + (32 * times) / total : 0}%`}
      >
        ${times}
      </td>`;
    return html`<tr>
      <th scope="row" title=${classes[actual]}>${classes[actual]}</th>
      ${counts.map(cell)}
    </tr>`;
  };
  return html`<div
      class="confusion"
      tabindex="0"
      role="region"
      aria-label=${say("Confusion matrix")}
    >
      <table>
        <tr>
          <td></td>
          ${classes.map((name) => html`<th scope="col" title=${name}>${name}</th>`)}
        </tr>
        ${cells.map(row)}
      </table>
    </div>
    <p class="remark">
      ${say("The true class is down, and the network's answer across, for {rows}.", { rows })}
    </p>`;
}

/** @param {Cell[][]} pairs @param {number} width @param {string} rows those that were scored */
function agreement(pairs, width, rows) {
  const axis = axisOver(pairs.flat());
  const ends = [axis.low, axis.high];
  return html`${plot({
      width,
      height: 240,
      left: 52,
      right: 24,
      label: say("The network's answers against the true values"),
      x: axis,
      y: axis,
      lines: [{ xs: ends, ys: ends, kind: "dashed" }],
      extra: (place) =>
        svg`<path class="marks" d=${pairs.map(([x, y]) => `M${place(Number(x), Number(y) || 0)}h0`).join("")} />`,
    })}
    <p class="remark">
      ${say("The true value is across, and the network's answer up, for {rows}.", { rows })}
    </p>`;
}

/** @param {CurvePoint[]} curve @param {1 | 2} column @param {string} kind */
const series = (curve, column, kind) => ({
  kind,
  xs: curve.map((point) => point[0]),
  ys: curve.map((point) => point[column] ?? "NaN"),
});

/** @param {import("./model.js").PlaygroundModel} model @param {number} width */
export function learning({ view: { scores, data, picture }, kept }, width) {
  if (!scores || !kept) return null;
  const { curve, previous } = kept.story;
  /** @type {Score} */
  const shown = scores.test ?? scores.train;
  const about = scoredRows(shown, !!scores.test);
  const sampled = Object.values(scores).some(({ rows, of }) => rows < of);
  const last = previous.at(-1)?.[2] === null ? 1 : 2;
  const loss = amount(previous.at(-1)?.[last] ?? "NaN");
  const lines = [
    series(previous, last, "reference faint"),
    series(curve, 1, "yours"),
    series(curve, 2, "test"),
  ];
  // A loss that has blown up, or has all but gone, would flatten everything else.
  const [first, ...latest] = [curve[0]?.[1], ...(curve.at(-1)?.slice(1) ?? [])].map(Number);
  const peak = Math.max(...lines.flatMap(({ ys }) => ys.map(Number).filter(Number.isFinite)));
  const wide = peak > 20 * first || Math.max(...latest) < first / 100;
  return html`${
      picture
        ? null
        : html`<div class="function">
            ${shown.confusion ? confusion(shown.confusion, data.classes, about) : agreement(shown.pairs ?? [], width, about)}
          </div>`
    }
    <div class="learning">
      <dl class="scores">
        ${scoreRow(say("Training"), "yours", scores.train, !!data.names)}
        ${scoreRow(say("Test"), "test", scores.test, !!data.names)}
        ${
          previous.length
            ? html`<div>
                ${key(say("Last run"), "reference faint")}
                <dd>
                  ${last === 1 ? say("training loss {loss}", { loss }) : say("test loss {loss}", { loss })}
                </dd>
              </div>`
            : null
        }
      </dl>
      ${history({ width, height: 130, title: say("Loss by epoch"), series: lines, until: 10, log: wide })}
      ${picture && sampled ? html`<p class="remark">${say("These scores are of a sample of the rows.")}</p>` : null}
    </div>`;
}
