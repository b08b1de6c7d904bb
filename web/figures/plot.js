// A plain line plot, for the figures that need one.
import { html, svg } from "lit";
import { format } from "../components/text.js";

/** @typedef {{xs: Cell[], ys: Cell[], kind: string}} Line */
/**
 * @typedef {{low: number, high: number, ticks: number[], label?: (tick: number) => string}} Axis
 */
/** @typedef {(x: number, y: number) => [number, number]} Place */

/**
 * @param {{width: number, height: number, label: string, x: Axis, y: Axis, lines: Line[], left?:
 *   number, right?: number, clips?: boolean,
 *   extra?: (place: Place) => unknown}} options a line that leaves the axes is cut off with `clips`,
 *   and otherwise runs along their edge
 */
export function plot(options) {
  const { width, height, label, x, y, lines, left = 30, right = 10, extra, clips } = options;
  const [top, bottom] = [10, height - 22];
  const share = (/** @type {Axis} */ axis, /** @type {number} */ value, beyond = 0) =>
    Math.max(-beyond, Math.min((value - axis.low) / (axis.high - axis.low), 1 + beyond));
  /** @type {(a: number, b: number, beyond?: number) => [number, number]} */
  const place = (a, b, beyond) => [
    left + share(x, a, beyond) * (width - left - right),
    bottom - share(y, b, beyond) * (bottom - top),
  ];
  const frame = [left - 2, top - 2, Math.max(width - left - right + 4, 0), bottom - top + 4];
  const path = (/** @type {Line} */ { xs, ys }) =>
    ys
      .map((value, i) =>
        Number.isNaN(Number(value))
          ? ""
          : `${i && !Number.isNaN(Number(ys[i - 1])) ? "L" : "M"}${place(Number(xs[i]), Number(value), clips ? 100 : 0)}`,
      )
      .join("");
  const text = (/** @type {Axis} */ axis, /** @type {number} */ tick) =>
    axis.label?.(tick) ?? format(tick, 2);
  const curves = lines.map((line) => svg`<path class="curve ${line.kind}" d=${path(line)} />`);
  return html`<svg class="plot" width=${width} height=${height} role="img" aria-label=${label}>
    ${y.ticks.map((tick) => svg`<path class="rule" d="M${place(x.low, tick)}H${width - right}" /><text class="small end" x=${left - 5} y=${place(0, tick)[1]}>${text(y, tick)}</text>`)}
    ${x.ticks.map((tick) => svg`<path class="rule" d="M${place(tick, y.low)}V${top}" /><text class="small" x=${place(tick, 0)[0]} y=${bottom + 12}>${text(x, tick)}</text>`)}
    ${clips ? svg`<svg aria-hidden="true" x=${frame[0]} y=${frame[1]} width=${frame[2]} height=${frame[3]} viewBox=${frame.join(" ")}>${curves}</svg>` : curves}
    ${extra?.(place)}
  </svg>`;
}

/** @param {[number, number]} at */
export const dot = ([cx, cy]) => svg`<circle class="dot" cx=${cx} cy=${cy} r="4" />`;

/** The label of a tick on an axis of logarithms. @param {number} exponent */
export const powerOfTen = (exponent) =>
  exponent
    ? `10${String(exponent).replace(/./g, (sign) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(sign)] ?? "⁻")}`
    : "1";

/** The index of the value that is closest to `wanted`. @param {number[]} values @param {number} wanted */
export const nearest = (values, wanted) =>
  values.reduce(
    (best, value, i) => (Math.abs(value - wanted) < Math.abs(values[best] - wanted) ? i : best),
    0,
  );
