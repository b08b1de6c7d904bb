// Writes the gradients on the diagram, each on a tinted chip beside the number that it belongs to.

import { nothing, svg } from "lit";
import { format } from "../../components/text.js";
import { say } from "../../words.js";
import { smallText } from "../labels.js";
import { FORWARDS, keyOf, roomAt } from "../network/diagram.js";
import { describeGradient } from "./chain-rule.js";

/** @typedef {import("./backward-scene.js").BackwardScene} Scene */
/** @typedef {import("./backward-scene.js").Part} Part */
/** @typedef {import("../network/scene.js").Pick} Pick */

export const CHIP_WIDTH = 46;

/** @param {Cell} cell */
export const signOf = (cell) => (cell === 0 ? "zero" : Number(cell) < 0 ? "negative" : "positive");

/**
 * @param {import("../network/scene.js").Shown} shown
 * @param {number} x
 * @param {number} y
 * @param {boolean} first it is the first that the learner's code gets wrong
 */
function chip({ cell, state }, x, y, first = false) {
  if (state === "later") return nothing;
  const text = format(cell, Math.abs(Number(cell)) < 0.1 ? 3 : 2);
  const width = Math.max(text.length * 6.6 + 8, 22);
  return svg`<g class="chip ${state === "wrong" ? state : signOf(cell)} ${first ? "first" : ""}" transform="translate(${x} ${y})">
    <rect x=${-width / 2} y="-7.5" width=${width} height="15" rx="7.5" /><text class=${state}>${text}</text></g>`;
}

/** @param {Scene} scene @param {import("../network/layout.js").Column} column @param {Pick} pick */
function underUnit(scene, column, { layer, unit }) {
  const { form, height } = column;
  const mistake = scene.firstMistake;
  const own = mistake?.layer === layer && mistake.unit === unit ? mistake.part : null;
  const place = (/** @type {Part} */ part, /** @type {number} */ x, /** @type {number} */ y) =>
    scene.has(layer, part) ? chip(scene.gradient(layer, part, unit), x, y, own === part) : nothing;
  const [edge, pill] = [height / 2 + 1, form === "pill"];
  const slope = scene.slopes(layer)?.cells[scene.example][unit];
  const bias = say("bias {value}", {
    value: format(scene.pass.layers[layer].bias?.cells[0][unit], 2),
  });
  const target =
    scene.turned && layer === scene.last
      ? scene.backward.targets?.cells[scene.example][unit]
      : undefined;
  const remark = [
    scene.isOff(layer, unit) && say("off"),
    target !== undefined && say("target {value}", { value: format(target, 2) }),
  ]
    .filter(Boolean)
    .join(", ");
  const forwards = own === "sums" || own === "values";
  const wrong =
    own &&
    own !== "dW" &&
    own !== "dX" &&
    (forwards ? scene.at(layer, own, unit) : scene.gradient(layer, own, unit));
  const bottom = edge + (pill ? 35 : 49);
  const room = roomAt(column);
  const correction = wrong && say("want {value}", { value: format(wrong.reference, 3) });
  return svg`${pill ? [place("dZ", -40, edge), place("dA", 40, edge)] : form === "stack" ? [place("dZ", 0, -edge - 2), place("dA", 0, edge + 2)] : place("dZ", 0, edge)}
    ${pill && slope !== undefined && scene.has(layer, "dZ") ? svg`<text class="small slope" y=${edge - 1}>×${format(slope, 2)}</text>` : nothing}
    ${smallText(bias, pill ? -2 : 0, edge + 19, room, pill ? "end" : "")}
    ${pill ? place("db", 27, edge + 19) : place("db", 0, edge + 34)}
    ${smallText(correction || remark, 0, bottom, room, wrong ? "wrong" : "")}`;
}

/**
 * A weight above its gradient. Where there is room for only one of them, the gradient takes over.
 * @param {Scene} scene
 * @param {import("../network/layout.js").Label} label
 * @param {Required<Pick>} weight
 */
function onWeight(scene, label, weight) {
  const { layer, unit, from } = weight;
  const plain = FORWARDS.onWeight(scene, { ...label, width: label.text.length * 7 + 5 }, weight);
  if (!scene.has(layer, "dW")) return plain;
  const both = label.height > 20;
  const first = keyOf(scene.firstWrong) === keyOf(weight);
  return svg`${both ? svg`<g class="soft" transform="translate(0 -8)">${plain}</g>` : nothing}
    ${chip(scene.gradient(layer, "dW", unit, from), 0, both ? 7 : 0, first)}`;
}

/** @param {Scene} scene @param {import("../network/layout.js").Layout} layout */
function besideInputs(scene, { columns: [{ x, width, height, ys }] }) {
  if (!scene.has(0, "dX")) return nothing;
  const first = (/** @type {number} */ unit) =>
    keyOf(scene.firstWrong) === keyOf({ layer: -1, unit });
  return svg`<g aria-hidden="true">${ys.map((y, unit) => chip(scene.gradient(0, "dX", unit), x + width / 2, y - height / 2 - 8, first(unit)))}</g>`;
}

/** @type {import("../network/diagram.js").Writing} */
export const BACKWARDS = { describe: describeGradient, underUnit, onWeight, besideInputs };
