// What a learner's `plot`, `scatter`, `imshow` or `hist` drew.
import { html, svg } from "lit";
import { axisOver } from "../figures/axis.js";
import { heatMap } from "../figures/heat-map.js";
import { plot } from "../figures/plot.js";
import "../figures/training/history.js"; // for the style of its key
import css from "../styles/picture.css";
import { addStyles } from "../styles/sheet.js";
import { define, Part } from "./part.js";
import { shapeText } from "./text.js";

addStyles(css);

const [WIDEST, HEIGHT] = [520, 180];
const CHARACTER = 7; // pixels
/** Five colours with a mark and a dash each, so that no series rests on its colour. */
const MARKS = [
  "m-3 0a3 3 0 1 0 6 0a3 3 0 1 0 -6 0",
  "m-3 -3l6 6m0 -6l-6 6",
  "m-3 -3h6v6h-6z",
  "m0 -4l4 7h-8z",
  "m-4 0h8m-4 -4v8",
];
const seriesClass = (/** @type {number} */ index) =>
  `series-${index % MARKS.length} ${index < MARKS.length ? "" : "faint"}`;

/** @param {number} value */
const written = (value) => String(Number(value.toPrecision(4))).replaceAll("-", "−");

/** Counts and positions get no ticks between whole numbers. @param {Cell[]} cells */
function measuredAxis(cells) {
  const axis = axisOver(cells);
  const ticks = cells.every(Number.isInteger) ? axis.ticks.filter(Number.isInteger) : axis.ticks;
  const room = Math.max(1, ...ticks.map((tick) => axis.label?.(tick).length ?? 0)) * CHARACTER + 8;
  return { ...axis, ticks, room, span: `from ${written(axis.low)} to ${written(axis.high)}` };
}

class LearnersPicture extends Part {
  static properties = { picture: {} };

  /** @param {AbortSignal} signal */
  connected(signal) {
    this.watchWidth(signal);
  }

  /** @returns {Picture} */
  get #picture() {
    return /** @type {any} */ (this).picture;
  }

  /**
   * @param {Cell[]} xs
   * @param {Cell[]} ys
   * @param {import("../figures/plot.js").Line[]} lines
   * @param {(place: import("../figures/plot.js").Place) => unknown} extra
   */
  #axes(xs, ys, lines, extra) {
    const [x, y, width] = [measuredAxis(xs), measuredAxis(ys), Math.min(this.width, WIDEST)];
    const every = Math.ceil((x.room * x.ticks.length) / (width - y.room));
    x.ticks = x.ticks.filter((_, index) => index % every === 0);
    const label = `${this.#picture.text}: across ${x.span}, and up ${y.span}`;
    const [left, right] = [Math.max(y.room, x.room / 2), x.room / 2];
    return plot({ width, height: HEIGHT, label, x, y, lines, left, right, extra });
  }

  /** @param {NonNullable<Picture["series"]>} series */
  #series(series) {
    const styled = series.map((each, index) => ({ ...each, index, kind: seriesClass(index) }));
    /** @param {import("../figures/plot.js").Place} place */
    const marks = (place) =>
      styled.map(({ xs, ys, joined, index, kind }) => {
        const known = (/** @type {number} */ at) => typeof ys[at] === "number";
        // A line's point is marked only where it has no neighbour to be joined to.
        const marked = (/** @type {number} */ at) =>
          known(at) && !(joined && (known(at - 1) || known(at + 1)));
        const d = xs.map((x, at) =>
          marked(at) ? `M${place(Number(x), Number(ys[at]))}${MARKS[index % MARKS.length]}` : "",
        );
        return svg`<path class="points ${kind}" d=${d.join("")} />`;
      });
    const keys = styled
      .filter(({ name }) => name)
      .map(
        ({ name, joined, index, kind }) =>
          html`<span
            ><svg width="18" height="10" aria-hidden="true">
              <path
                class="${joined ? "curve" : "points"} ${kind}"
                d=${joined ? "M0 5h18" : `M9 5${MARKS[index % MARKS.length]}`}
              /></svg
            >${name}</span
          >`,
      );
    const [xs, ys] = [series.flatMap(({ xs }) => xs), series.flatMap(({ ys }) => ys)];
    const lines = styled.filter(({ joined }) => joined);
    return html`<p class="keys">${keys}</p>
      ${this.#axes(xs, ys, lines, marks)}`;
  }

  /** @param {number[]} counts @param {number[]} edges */
  #bars(counts, edges) {
    return this.#axes(edges, [0, 1, ...counts], [], (place) => {
      const d = counts.map((count, bin) => {
        const [left, bottom] = place(edges[bin], 0);
        const [right, top] = place(edges[bin + 1], count);
        return count ? `M${left} ${bottom}V${Math.min(top, bottom - 2)}H${right}V${bottom}z` : "";
      });
      return svg`<path class="bins" d=${d.join("")} />`;
    });
  }

  /** @param {Cell[][]} cells */
  #image(cells) {
    const { shape = [1, 1], ends: [low, high] = [0, 0] } = this.#picture;
    const room = Math.min(this.width, WIDEST) - 2;
    const cell = Math.min(room / shape[1], HEIGHT / shape[0], 28);
    const [height, width] = shape.map((count) => Math.max(count * cell, 24));
    // Values that are all far from zero would otherwise be one shade.
    const blank = low === high ? 0 : Math.max(low, Math.min(high, 0));
    const shifted = cells.map((row) => row.map((v) => (typeof v === "number" ? v - blank : v)));
    const about = `${shapeText(shape)}, from ${written(low)} to ${written(high)}. Blank is ${written(blank)}${low < 0 ? ", and orange stripes are below that" : ""}.`;
    return html`<svg width=${width + 2} height=${height + 2} role="img" aria-label="An image">
        ${heatMap(shifted, { x: 1, y: 1, width, height })}
      </svg>
      <p class="keys">${about}</p>`;
  }

  render() {
    const { title, notes, series, cells, counts, edges = [] } = this.#picture;
    return html`<div class="history">
      <p class="keys"><b>${title}</b></p>
      ${series ? this.#series(series) : cells ? this.#image(cells) : counts && this.#bars(counts, edges)}
      <p class="keys">${notes.join(" ")}</p>
    </div>`;
  }
}

define("forward-lab-picture", LearnersPicture);
