// The network in words: the caption's arithmetic, and the same for a screen reader.

import { html } from "lit";
import { format, shapeText, subscript } from "../../components/text.js";
import { isolated, say, sayCount } from "../../words.js";
import { MAX_CIRCLES } from "./layout.js";
import { activationName } from "./scene.js";

/** @typedef {import("./scene.js").Scene} Scene */
/** @typedef {import("./scene.js").Pick} Pick */

const MARK = "\uffff"; // no text has this character

/** A piece of a sentence that `drawn` gives a class. @param {string} text @param {string} kind */
export const marked = (text, kind) => MARK + kind + MARK + text + MARK;

/** @param {string} sentence */
export const drawn = (sentence) =>
  sentence
    .split(MARK)
    .map((piece, at, all) =>
      at % 3 === 2 ? html`<span class=${all[at - 1]}>${piece}</span>` : at % 3 ? null : piece,
    );

/** @param {string} sentence */
export const spoken = (sentence) =>
  sentence
    .split(MARK)
    .filter((_, at) => at % 3 !== 1)
    .join("");

/** @param {unknown[]} all those that are empty are left out */
export const sentences = (...all) => all.filter(Boolean).join(" ");

export const sum = (/** @type {string} */ text) => marked(text, "sum");

export const wrong = (/** @type {Cell} */ cell) => marked(format(cell), "wrong");

export const bracketed = (/** @type {Cell} */ cell) =>
  Number(cell) < 0 ? `(${format(cell)})` : format(cell);

/** @param {Cell} cell */
export const signed = (cell, text = bracketed(cell)) =>
  marked(text, Number(cell) < 0 ? "sum negative" : "sum positive");

/**
 * @param {Scene} scene
 * @param {number} layer -1 for the inputs
 * @param {number} unit
 * @param {boolean} [within] a sentence, and not at its start
 */
export function unitName({ pass: { inputNames, layers } }, layer, unit, within) {
  if (layer < 0) return inputNames?.[unit] ?? `x${subscript(unit + 1)}`;
  const place = { layer: layer + 1, number: unit + 1 };
  if (layer < layers.length - 1 && layers.length > 2)
    return within
      ? say("layer {layer}, unit {number}", place)
      : say("Layer {layer}, unit {number}", place);
  if (layer < layers.length - 1)
    return within ? say("hidden unit {number}", place) : say("Hidden unit {number}", place);
  if (layers[layer].sums.shape[1] > 1)
    return within ? say("output {number}", place) : say("Output {number}", place);
  if (layer) return within ? say("output") : say("Output");
  return within ? say("the neuron") : say("The neuron");
}

/** The units that a weight joins, as blanks. @param {Scene} scene @param {Required<Pick>} weight */
export const endsOf = (scene, { layer, unit, from }) => ({
  start: unitName(scene, layer - 1, from, true),
  end: unitName(scene, layer, unit, true),
});

/**
 * @param {Scene} scene
 * @param {Pick} pick
 */
function arithmetic(scene, { layer, unit }) {
  const { weights, bias, sums } = scene.pass.layers[layer];
  const total = ` = ${format(sums.cells[scene.example][unit])}`;
  const plusBias = bias ? ` + ${bracketed(bias.cells[0][unit])}` : "";
  if (weights.shape[0] > MAX_CIRCLES || weights.steps[1] > 1) {
    const inputs = sayCount(weights.shape[0], "{count} weighted input", "{count} weighted inputs");
    return sum(isolated(inputs) + plusBias + total);
  }
  const terms = scene
    .before(layer)
    .map(
      (value, from) =>
        sum(`${from ? " + " : ""}${bracketed(value)}×`) + signed(weights.cells[from][unit]),
    );
  return terms.join("") + sum(plusBias + total);
}

/**
 * @param {Scene} scene
 * @param {Pick} pick
 */
function theirPart(scene, { layer, unit }) {
  const [total, value] = [scene.at(layer, "sums", unit), scene.at(layer, "values", unit)];
  const linear = scene.pass.layers[layer].activation === "linear";
  if (total.state === "wrong" && !linear)
    return say("Your code's sum is {value}.", { value: wrong(total.cell) });
  if (value.state === "wrong") return say("Your code gives {value}.", { value: wrong(value.cell) });
  if (value.state === "unformed") return say("Your code never forms this value.");
  return scene.yours ? scene.agreement : "";
}

/**
 * @param {Scene} scene
 * @param {Pick} pick
 */
export function describe(scene, pick) {
  const { layer, unit, from } = pick;
  const { activation, weights, values } = scene.pass.layers[layer];
  if (from !== undefined) {
    const ends = endsOf(scene, { layer, unit, from });
    if (weights.steps.some((step) => step > 1)) return say("From {start} to {end}.", ends);
    const [input, weight] = [scene.before(layer)[from], weights.cells[from]?.[unit]];
    const product =
      sum(`${bracketed(input)}×`) +
      signed(weight) +
      sum(` = ${format(Number(input) * Number(weight))}`);
    return say("From {start} to {end}: {product} goes into the sum.", { ...ends, product });
  }
  const name = unitName(scene, layer, unit);
  if (values.steps[1] > 1) return `${name}.`;
  const value = values.cells[scene.example][unit];
  const blanks = {
    unit: name,
    sum: arithmetic(scene, pick),
    activation: activationName(activation),
    value: format(value),
  };
  let effect = say("{unit}: {sum}, and {activation} makes it {value}.", blanks);
  if (activation === "linear") effect = say("{unit}: {sum}.", blanks);
  else if (activation === "relu" && value === 0)
    effect = say("{unit}: {sum}, so ReLU switches it off.", blanks);
  else if (activation === "relu" && value === scene.at(layer, "sums", unit).reference)
    effect = say("{unit}: {sum}, which ReLU lets through.", blanks);
  return sentences(effect, theirPart(scene, pick));
}

/** @param {Scene} scene */
export function describeStep(scene) {
  const step = scene.steps[scene.step];
  const shape = scene.shapeOf(step?.layer ?? -1);
  if (!step)
    return say("The pass starts from the inputs {name}, shape {shape}.", {
      name: sum(scene.pass.inputName),
      shape: shapeText(shape),
    });
  const [name, formula] = scene.formula(step.layer, step.side);
  const line = sum(`${name} = ${formula}`);
  const activation = activationName(scene.pass.layers[step.layer].activation);
  return sentences(
    shape.length
      ? say("{formula}, shape {shape}.", { formula: line, shape: shapeText(shape) })
      : `${line}.`,
    step.side === "sums"
      ? say("Each unit adds up its weighted inputs and its bias.")
      : say("The sums go through {activation}, and the shape stays the same.", { activation }),
    scene.at(step.layer, step.side, 0).state === "unformed" && say("Your code never forms this."),
  );
}

/** @param {Scene} scene */
export function summary({ pass: { inputs, layers } }) {
  const parts = layers.map(({ sums: { shape }, activation }) =>
    activation === "linear"
      ? say("{size} with no activation", { size: shape[1] })
      : say("{size} with {activation}", { size: shape[1], activation: activationName(activation) }),
  );
  return sayCount(
    inputs.shape[1],
    "A network with {count} input, then layers of {layers}. Arrow keys move between its units and weights.",
    "A network with {count} inputs, then layers of {layers}. Arrow keys move between its units and weights.",
    { layers: parts.join(", ") },
  );
}
