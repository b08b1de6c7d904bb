// Draws a scene as units and weights.

import { html, nothing, svg } from "lit";
import { guard } from "lit/directives/guard.js";
import { format } from "../../components/text.js";
import { say } from "../../words.js";
import { heatMap, transpose } from "../heat-map.js";
import { lettersIn, smallText } from "../labels.js";
import { HEAT_TOP } from "./layout.js";
import { activationName } from "./scene.js";
import { describe, spoken, summary, unitName } from "./words.js";

/** @typedef {import("./scene.js").Scene} Scene */
/** @typedef {import("./scene.js").Pick} Pick */
/** @typedef {import("./layout.js").Layout} Layout */
/** @typedef {import("./layout.js").Column} Column */
/** @typedef {import("./layout.js").Label} Label */

const DIGIT_WIDTH = 9;
const MAX_REMARK = 10; // letters, without its number
const MAX_LABELS = 12; // with more weights in a layer, only those being pointed at show their numbers

/** @type {Record<string, string>} */
const GLYPHS = {
  relu: "M-5 3h5l5-7",
  sigmoid: "M-6 3c7 0 5-6 12-6",
  tanh: "M-6 4c7 0 5-8 12-8",
  softmax: "M-4 4v-3M0 4v-8M4 4v-5",
};

/** A label centred on a column may take the margin on each side too. @param {Column} column */
export const roomAt = ({ width }) => width + 36;

/** @param {Pick | null} pick */
export const keyOf = (pick) =>
  pick ? [pick.layer, pick.unit, pick.from ?? []].flat().join(" ") : "";

/** @param {string} key @returns {Pick} */
export function pickOf(key) {
  const [layer, unit, from] = key.split(" ").map(Number);
  return { layer, unit, from };
}

/**
 * @param {import("./scene.js").Shown} shown
 * @param {number} x
 * @param {number} y
 * @param {number} room
 * @param {string} kind
 */
function number({ cell, state }, x, y, room, kind) {
  const choices = (room < 56 ? [3, 2] : [4, 3]).map((digits) => format(cell, digits));
  const fitting = choices.find(({ length }) => length * DIGIT_WIDTH <= room - 4) ?? choices[1];
  const text = state === "later" ? "?" : fitting;
  return svg`<text class="number ${kind} ${state}" x=${x} y=${y} font-size=${Math.min(15, (room - 8) / (text.length * 0.6))}>${text}</text>`;
}

/**
 * @param {Scene} scene
 * @param {Column} column
 * @param {Pick} pick
 */
function unitBody(scene, { form, width, height }, { layer, unit }) {
  const [sum, value] = [scene.at(layer, "sums", unit), scene.at(layer, "values", unit)];
  const [w, h] = [width / 2, height / 2];
  if (form === "circle")
    return svg`<circle class="body" r=${w} />${number(value, 0, 0, width - 8, "value")}`;
  const fill =
    value.state === "wrong"
      ? "wrong"
      : value.state === "later" || value.cell === 0
        ? "empty"
        : Number(value.cell) < 0
          ? "negative"
          : "positive";
  if (form === "stack") {
    return svg`<rect class="back" x=${-w} y=${-h} width=${width} height=${height} rx="12" />
      <path class="fill ${fill}" d="M${-w} 0h${width}v${h - 12}a12 12 0 0 1-12 12h${24 - width}a12 12 0 0 1-12-12z" />
      <rect class="body hollow" x=${-w} y=${-h} width=${width} height=${height} rx="12" />
      ${number(sum, 0, -13, width, "total")}${number(value, 0, 13, width, "value")}`;
  }
  return svg`<rect class="back" x=${-w} y=${-h} width=${width} height=${height} rx=${h} />
    <path class="fill ${fill}" d="M0 ${-h}h${w - h}a${h} ${h} 0 0 1 0 ${height}h${h - w}z" />
    <rect class="body hollow" x=${-w} y=${-h} width=${width} height=${height} rx=${h} />
    <circle class="badge" r="9.5" /><path class="glyph" d=${GLYPHS[scene.pass.layers[layer].activation] ?? "M-5 4l10-8"} />
    ${number(sum, -38, 0, 52, "total")}${number(value, 38, 0, 52, "value")}`;
}

/**
 * @param {Scene} scene
 * @param {Column} column
 * @param {Pick} pick
 */
function underUnit(scene, column, { layer, unit }) {
  const { bias } = scene.pass.layers[layer];
  const [value, sum] = [scene.at(layer, "values", unit), scene.at(layer, "sums", unit)];
  const wrong = [value, sum].find((each) => each.state === "wrong");
  const off = scene.isOff(layer, unit);
  const last = layer === scene.pass.layers.length - 1;
  const beside = column.form === "pill" && !(last && wrong);
  const below = column.height / 2 + 11;
  const cramped = column.width < 54 || column.form === "stack";
  const blanks = { value: format(wrong?.reference, cramped ? 2 : 3) };
  const wordy = lettersIn(say("should be {value}", { value: "" })) > MAX_REMARK;
  const correction =
    wrong === sum
      ? say("sum: {value}", blanks)
      : cramped || wordy
        ? say("want {value}", blanks)
        : say("should be {value}", blanks);
  const remark = wrong ? correction : off ? say("off") : "";
  // A long remark on the last layer grows inwards, away from the figure's edge.
  const [anchor, x] = beside
    ? wrong
      ? ["start", -2]
      : ["", 37]
    : last && remark.length * 7.5 > column.width + 24
      ? ["end", column.width / 2 + 14]
      : ["", 0];
  const room = column.form === "stack" ? column.width + 18 : roomAt(column);
  return svg`${bias ? smallText(say("bias {value}", { value: format(bias.cells[0][unit], 2) }), beside ? -12 : 0, below, room, beside ? "end" : "") : nothing}
    ${smallText(remark, x, beside ? below : below + 13, undefined, `${wrong ? "wrong" : ""} ${anchor}`)}`;
}

/**
 * What is written on the diagram, which differs when it runs backwards.
 * @typedef {object} Writing
 * @property {(scene: any, pick: Pick) => string} describe
 * @property {(scene: any, column: Column, pick: Pick) => unknown} underUnit
 * @property {(scene: any, label: Label, weight: Required<Pick>) => unknown} onWeight
 * @property {(scene: any, layout: Layout) => unknown} [besideInputs]
 */

/** @type {Writing} */
export const FORWARDS = {
  describe,
  underUnit,
  onWeight: (_scene, { text, width }) =>
    svg`<rect x=${-width / 2} y="-7" width=${width} height="14" rx="4" /><text>${text}</text>`,
};

/**
 * @param {Scene} scene
 * @param {Column} column
 * @param {Pick} pick
 * @param {Pick | null} active
 * @param {Writing} writing
 */
function unitShape(scene, column, pick, active, writing) {
  const classes = [
    scene.isOff(pick.layer, pick.unit) && "off",
    keyOf(scene.firstWrong) === keyOf(pick) && "first-wrong",
    keyOf(active) === keyOf(pick) && "active",
  ];
  return svg`<g class="unit ${classes.filter(Boolean).join(" ")}" transform="translate(${column.x + column.width / 2} ${column.ys[pick.unit]})"
      data-pick=${keyOf(pick)} tabindex="-1" role="img" aria-label=${spoken(writing.describe(scene, pick))}>
    ${unitBody(scene, column, pick)}${writing.underUnit(scene, column, pick)}
  </g>`;
}

/**
 * @param {Scene} scene
 * @param {Layout} layout
 * @param {number} layer
 * @param {Pick | null} active
 * @param {Writing} writing
 */
function weights(scene, { columns, edges }, layer, active, writing) {
  const { shape } = scene.pass.layers[layer].weights;
  const { cells, reach } = scene.lines(layer);
  const [left, right] = [columns[layer], columns[layer + 1]];
  if (!edges[layer].length) {
    const gap = right.x - left.x - left.width;
    const inset = Math.min(gap / 6, 24);
    const box = {
      x: left.x + left.width + inset,
      y: HEAT_TOP,
      width: gap - 2 * inset,
      height: Math.max(left.height, right.height),
    };
    return svg`<g data-map=${layer}>${heatMap(transpose(cells), box)}</g>
      <text class="small" x=${box.x + box.width / 2} y=${box.y + box.height + 12}>${gap > 70 ? `${shape[0]} → ${shape[1]}` : ""}</text>`;
  }
  const isLit = (/** @type {import("./layout.js").Edge} */ { from, to }) =>
    active && scene.isLit({ layer, unit: to, from }, active);
  const classOf = (/** @type {import("./layout.js").Edge} */ edge) => {
    const { from, to } = edge;
    const idle = scene.isIdle({ layer, unit: to, from });
    return `${Number(cells[from][to]) < 0 ? "negative" : "positive"} ${isLit(edge) ? "lit" : ""} ${idle ? "idle" : ""}`;
  };
  return svg`${edges[layer].map((edge) => {
    const pick = { layer, unit: edge.to, from: edge.from };
    const d = `M${edge.x1} ${edge.y1}L${edge.x2} ${edge.y2}`;
    const width = 0.6 + (2.8 * Math.abs(Number(cells[edge.from][edge.to]))) / reach;
    return svg`<g class="edge ${classOf(edge)}" data-pick=${keyOf(pick)} tabindex="-1" role="img" aria-label=${spoken(writing.describe(scene, pick))}>
      <path class="reach" d=${d} /><path class="line" d=${d} stroke-width=${width} /></g>`;
  })}
  ${edges[layer].map((edge) =>
    edge.label && (edges[layer].length <= MAX_LABELS || isLit(edge))
      ? svg`<g class="weight ${classOf(edge)}" data-pick=${keyOf({ layer, unit: edge.to, from: edge.from })} aria-hidden="true" transform="translate(${edge.label.x} ${edge.label.y})">
          ${writing.onWeight(scene, edge.label, { layer, unit: edge.to, from: edge.from })}</g>`
      : nothing,
  )}`;
}

/**
 * A wide layer is a strip of its sums beside a strip of its values.
 * @param {Cell[][]} strips
 * @param {Column} column
 */
function strip(strips, { x, width, height, size }) {
  const each = width / strips.length;
  return svg`${strips.map((cells, index) => heatMap(transpose([cells]), { x: x + index * each, y: HEAT_TOP, width: each, height }))}
    <text class="small" x=${x + width / 2} y=${HEAT_TOP + height + 12}>${size}</text>`;
}

/**
 * @param {Scene} scene
 * @param {Layout} layout
 * @param {number} layer
 * @param {Pick | null} active
 * @param {Writing} writing
 */
function units(scene, { columns }, layer, active, writing) {
  const column = columns[layer + 1];
  const { activation, sums } = scene.pass.layers[layer];
  const centre = column.x + column.width / 2;
  const name = activationName(activation);
  const heading =
    column.form === "pill"
      ? [
          smallText(say("Sum"), centre - 44, 20, 44),
          smallText(say("After {activation}", { activation: name }), centre + 28, 20, 88),
        ]
      : column.form === "circle"
        ? smallText(scene.title(layer), centre, 20, roomAt(column))
        : [
            smallText(say("Sum,"), centre, 10, roomAt(column)),
            smallText(name, centre, 23, roomAt(column)),
          ];
  if (column.form !== "heat")
    return svg`${heading}${column.ys.map((_, unit) => unitShape(scene, column, { layer, unit }, active, writing))}`;
  const side = (/** @type {"sums" | "values"} */ which) =>
    sums.cells[0].map((_, unit) => {
      const { cell, state } = scene.at(layer, which, unit);
      return state === "later" || state === "unformed" ? 0 : cell;
    });
  return svg`${heading}<g data-strip=${layer}>${strip([side("sums"), side("values")], column)}</g>`;
}

/** @param {string} name @param {number} most */
const shortened = (name, most) => (name.length > most ? `${name.slice(0, most - 1)}…` : name);

/** @param {Scene} scene @param {Layout} layout */
function inputs(scene, { columns: [column], slidersInside }) {
  const cells = scene.inputs[scene.example];
  const centre = column.x + column.width / 2;
  const circle = (/** @type {number} */ y, /** @type {number} */ unit) => svg`
    <circle class="body" cx=${centre} cy=${y} r=${column.width / 2} />
    ${number({ cell: cells[unit], reference: cells[unit], state: "" }, centre, y, column.width - 4, "value")}
    <text class="small ${slidersInside ? "start" : ""}" x=${slidersInside ? 16 : centre} y=${slidersInside ? y - 20 : y + column.height / 2 + 9}>${shortened(unitName(scene, -1, unit), slidersInside ? 14 : 10)}</text>`;
  return svg`<g aria-hidden="true">${smallText(say("Inputs"), centre, 20, 2 * centre)}
    ${column.form === "heat" ? strip([cells], column) : column.ys.map(circle)}</g>`;
}

/**
 * @param {Scene} scene
 * @param {Layout} layout
 * @param {Pick | null} active
 * @param {Writing} writing
 */
export const diagram = (scene, layout, active, writing) =>
  html` <svg
    class="network ${active ? "has-active" : ""}"
    width=${layout.width}
    height=${layout.height}
    viewBox="0 0 ${layout.width} ${layout.height}"
    tabindex="0"
    role="group"
    aria-label=${summary(scene)}
  >
    ${scene.pass.layers.map(
      (_, layer) => svg`<g class=${scene.reached(layer, "sums") ? "" : "later"}>
      ${layout.edges[layer].length ? weights(scene, layout, layer, active, writing) : guard([layout, scene.step], () => weights(scene, layout, layer, null, writing))}</g>`,
    )}
    ${inputs(scene, layout)}${writing.besideInputs?.(scene, layout)}
    ${scene.pass.layers.map((_, layer) => units(scene, layout, layer, active, writing))}
  </svg>`;
