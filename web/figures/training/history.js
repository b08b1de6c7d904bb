// How a run has gone so far, such as its loss or accuracy, as curves with a key.

import { html } from "lit";
import { format } from "../../components/text.js";
import { say } from "../../words.js";
import { axisOver } from "../axis.js";
import { plot, powerOfTen } from "../plot.js";
import "./styles.js";

/**
 * `kind` is a curve's class: yours (blue), test (dashed orange), wrong, reference, dashed or thin,
 * and `faint` may be added. A series with no name stays out of the key.
 * @typedef {{name?: string, xs: number[], ys: Cell[], kind: string}} Series
 */

/** Only whole numbers are marked. @param {number[]} values */
function wholeAxis(values) {
  const axis = axisOver([...values.map(Math.floor), ...values.map(Math.ceil)]);
  return { ...axis, ticks: axis.ticks.filter(Number.isInteger) };
}

/**
 * About one point to a pixel. The last is always kept.
 * @template T
 * @param {T[]} values
 * @param {number} room
 */
function thinned(values, room) {
  const every = Math.ceil(values.length / room);
  return values.filter((_, index) => index % every === 0 || index === values.length - 1);
}

/**
 * @param {object} options
 * @param {number} options.width
 * @param {number} options.height
 * @param {string} options.title such as "Loss by epoch"
 * @param {Series[]} options.series
 * @param {number} [options.until] the bottom axis reaches at least this far
 * @param {boolean} [options.log]
 * @param {[number, number]} [options.between] fixed ends for the side axis
 * @param {(value: number) => string} [options.text] how a value is written
 */
export function history({ width, height, title, series, until = 1, log, between, text }) {
  const written = text ?? ((value) => format(value, 3));
  const lines = series.map(({ xs, ys, kind }) => ({
    kind,
    xs: thinned(xs, width),
    ys: thinned(ys, width).map((y) => (log ? Math.log10(Math.max(Number(y), 1e-12)) : Number(y))),
  }));
  const seen = lines.flatMap(({ ys }) => ys.filter(Number.isFinite));
  const y = log
    ? { ...wholeAxis(seen), label: powerOfTen }
    : { ...axisOver(between ?? [0, ...(seen.length ? seen : [1])]), label: written };
  const end = Math.max(until, ...series.map(({ xs }) => xs.at(-1) ?? 0));
  const x = wholeAxis([0, end]);
  const named = series.filter(({ name }) => name);
  const latest = (/** @type {Series} */ { ys }) => (ys.length ? written(Number(ys.at(-1))) : "");
  const spoken = series
    .filter(({ ys }) => ys.length)
    .map((each) => `${each.name ?? say("now")} ${latest(each)}`)
    .join(", ");
  return html`<div class="history">
    <p class="keys">
      <span>${title}</span>
      ${named.map(
        (each) =>
          html`<span
            ><svg width="18" height="4" aria-hidden="true">
              <path class="curve ${each.kind}" d="M0 2h18" /></svg
            >${each.name} <b>${latest(each)}</b></span
          >`,
      )}
    </p>
    ${plot({ width, height, label: say("{name}: {value}", { name: title, value: spoken || say("none yet") }), x, y, lines, left: 42, right: 18 })}
  </div>`;
}
