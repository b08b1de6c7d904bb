// Lines, points and bins on a pair of axes. The cursor reads out each series at one x.

import { html, svg } from "lit";
import { range } from "../components/text.js";
import { axisOver } from "../figures/axis.js";
import { dot, nearest, plot, powerOfTen } from "../figures/plot.js";
import { isolated, say, wording } from "../words.js";
import { CHARACTER, written } from "./text.js";

/** Five colours with a mark and a dash each, so that no series rests on its colour. */
const MARKS = [
  "m-3 0a3 3 0 1 0 6 0a3 3 0 1 0 -6 0",
  "m-3 -3l6 6m0 -6l-6 6",
  "m-3 -3h6v6h-6z",
  "m0 -4l4 7h-8z",
  "m-4 0h8m-4 -4v8",
];
/** @type {Record<string, string>} */
const ROLES = { reference: "reference", yours: "yours", wrong: "yours wrong", guide: "dashed" };
/** @type {Record<string, string>} */
const SPOKEN = {
  reference: wording("reference"),
  yours: wording("yours"),
  wrong: wording("yours"),
};

/** @param {PictureAxis} axis @param {Cell[]} cells */
function measured({ log, low, high, ticks: given, names, rules = [] }, cells) {
  const at = (/** @type {Cell} */ value) => {
    const along = log ? Math.log10(Number(value)) : Number(value);
    return Number.isFinite(along) ? along : Number.NaN;
  };
  const known = [...cells, ...rules].map(at).filter((value) => !Number.isNaN(value));
  const [least, most] = [Math.min, Math.max].map((end) => (known.length ? end(...known) : 0));
  const ends = [at(low ?? "NaN"), at(high ?? "NaN")];
  const isSet = !ends.every(Number.isNaN) && ends[0] !== ends[1];
  const span = ends.map((end, side) => (Number.isNaN(end) || !isSet ? [least, most][side] : end));
  const axis = axisOver(log && !isSet ? [Math.floor(least), Math.ceil(most)] : span, isSet);
  if (isSet && span[0] > span[1]) [axis.low, axis.high] = span;
  // Counts, positions and powers of ten get no ticks between whole numbers.
  const isWhole = log || (!isSet && known.every(Number.isInteger));
  const inside = (/** @type {number} */ tick) => (tick - axis.low) * (axis.high - tick) >= -1e-12;
  const ticks = given?.map(at) ?? axis.ticks.filter((tick) => !isWhole || Number.isInteger(tick));
  const label = (/** @type {number} */ tick) =>
    String(
      names?.[ticks.indexOf(tick)] ??
        (!log
          ? axis.label?.(tick)
          : Number.isInteger(tick)
            ? powerOfTen(tick)
            : written(10 ** tick)),
    );
  const room = Math.max(1, ...ticks.map((tick) => label(tick).length)) * CHARACTER + 8;
  const reach = [axis.low, axis.high].map((end) => written(log ? 10 ** end : end));
  return { ...axis, ticks: ticks.filter(inside), label, at, room, reach, rules: rules.map(at) };
}

/** @param {PlotSeries & {index: number}} series */
const key = ({ name, style, index, role }) =>
  html`<span
    ><svg width="18" height="10" aria-hidden="true">
      <path
        class="${{ line: "curve", points: "points", bins: "bins" }[style]} ${classOf(index, role)}"
        d=${{ line: "M0 5h18", points: `M9 5${MARKS[index % MARKS.length]}`, bins: "M4 0h10v10h-10z" }[style]}
      /></svg
    >${isolated(name)}</span
  >`;

/** @param {number} index @param {string} [role] */
const classOf = (index, role = "") =>
  ROLES[role] ?? `series-${index % MARKS.length} ${index < MARKS.length ? "" : "faint"}`;

/** @type {import("./picture.js").Drawer} */
export function plotView(picture, room, cursor) {
  const all = picture.series ?? [];
  // Their own line is blue, so no other may be.
  const first = Number(all.some(({ role }) => role === "yours"));
  const plain = all.filter(({ role }) => !role);
  const series = all.map((each) => ({ ...each, index: first + Math.max(plain.indexOf(each), 0) }));
  if (!series.length) return { drawing: null };
  const floor = series.some(({ style }) => style === "bins") && !picture.y?.log ? [0] : [];
  const x = measured(
    picture.x ?? {},
    series.flatMap(({ xs }) => xs),
  );
  const y = measured(picture.y ?? {}, [...floor, ...series.flatMap(({ ys }) => ys)]);
  const width = Math.min(room, 640);
  const every = Math.ceil((x.room * x.ticks.length) / Math.max(width - y.room, 1));
  x.ticks = x.ticks.filter((_, index) => index % every === 0);
  const lead = series.find(({ role }) => role !== "dot" && role !== "guide") ?? series[0];
  const chosen = cursor && lead.xs[cursor[1]];

  /** @param {import("../figures/plot.js").Place} place */
  const extra = (place) => {
    const point = (/** @type {PlotSeries} */ { xs, ys }, /** @type {number} */ at) =>
      place(x.at(xs[at]), y.at(ys[at]));
    const marks = series.map((each) => {
      const { xs, ys, style, index, role } = each;
      const known = (/** @type {number} */ at) =>
        at in ys && !Number.isNaN(y.at(ys[at]) + x.at(xs[at]));
      const places = range(ys.length).filter(known);
      if (role === "dot") return places.map((at) => dot(point(each, at)));
      if (style === "bins") {
        const d = places
          .filter((at) => ys[at])
          .map((at) => {
            const [[left, top], [right, bottom]] = [
              point(each, at),
              place(x.at(xs[at + 1]), y.low),
            ];
            return `M${left} ${bottom}V${Math.min(top, bottom - 2)}H${right}V${bottom}z`;
          });
        return svg`<path class="bins ${classOf(index)} ${series.length > 1 ? "among" : ""}" d=${d.join("")} />`;
      }
      const inView = (/** @type {number} */ at) =>
        (x.at(xs[at]) - x.low) * (x.high - x.at(xs[at])) >= 0 &&
        (y.at(ys[at]) - y.low) * (y.high - y.at(ys[at])) >= 0;
      // A line's point is marked only where it has no neighbour to be joined to.
      const alone = places.filter((at) => style === "points" || !(known(at - 1) || known(at + 1)));
      const d = alone
        .filter(inView)
        .map((at) => `M${point(each, at)}${MARKS[index % MARKS.length]}`);
      return svg`<path class="points ${classOf(index, role)}" d=${d.join("")} />`;
    });
    const upright = (/** @type {number} */ at) => `M${place(at, y.low)}L${place(at, y.high)}`;
    const level = (/** @type {number} */ at) => `M${place(x.low, at)}L${place(x.high, at)}`;
    const rules = [
      ...x.rules.filter(Number.isFinite).map(upright),
      ...y.rules.filter(Number.isFinite).map(level),
    ];
    const isShown = cursor && Number.isFinite(x.at(chosen ?? "NaN"));
    return svg`<path class="curve dashed" d=${rules.join("")} />${marks}
      ${isShown ? svg`<path class="cursor-line" d=${upright(x.at(chosen ?? 0))} />` : null}`;
  };

  const lines = series
    .filter(({ style }) => style === "line")
    .map(({ xs, ys, index, role }) => ({
      xs: xs.map(x.at),
      ys: ys.map((value, at) => y.at(value) + 0 * x.at(xs[at])),
      kind: classOf(index, role),
    }));
  const [left, right] = [Math.max(y.room, x.room / 2), x.room / 2];
  const label = say("A plot: across from {left} to {right}, and up from {bottom} to {top}", {
    left: x.reach[0],
    right: x.reach[1],
    bottom: y.reach[0],
    top: y.reach[1],
  });
  const height = Math.round(Math.max(Math.min(width * 0.5, 220), 130));
  const readOut = (/** @type {PlotSeries} */ each) => {
    const at = each === lead ? (cursor?.[1] ?? 0) : nearest(each.xs.map(Number), Number(chosen));
    const role = SPOKEN[each.role ?? ""];
    const name = each.name || (role && say(role)) || picture.y?.label || "y";
    return each === lead || each.xs[at] === chosen
      ? `${name} ${isolated(written(each.ys[at]))}`
      : [];
  };
  const named = series.filter(({ name }) => name);
  return {
    drawing: html`${named.length || picture.y?.label ? html`<p class="keys">${picture.y?.label ? html`<span>↑ ${isolated(picture.y.label)}</span>` : null}${named.map(key)}</p>` : null}
    ${plot({ width, height, label, x, y, lines, left, right, extra, clips: true })}
    ${picture.x?.label ? html`<p class="keys across" .style=${`width:${width}px`}>${isolated(picture.x.label)}</p>` : null}`,
    size: [1, lead.ys.length],
    pointed: ({ offsetX }) => {
      const along = x.low + ((offsetX - left) / (width - left - right)) * (x.high - x.low);
      return [0, nearest(lead.xs.slice(0, lead.ys.length).map(x.at), along)];
    },
    reading: cursor
      ? say("At {axis} {position}: {values}", {
          axis: picture.x?.label || "x",
          position: written(chosen ?? "NaN"),
          values: series
            .filter(({ role }) => role !== "dot" && role !== "guide")
            .flatMap(readOut)
            .join(", "),
        })
      : "",
  };
}
