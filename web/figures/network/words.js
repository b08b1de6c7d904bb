// The network in words: the caption's arithmetic, and the same for a screen reader.
import { html } from "lit";
import { format, shapeText, subscript } from "../../components/text.js";
import { MAX_CIRCLES } from "./layout.js";
import { activationName } from "./scene.js";

/** @typedef {import("./scene.js").Scene} Scene */
/** @typedef {import("./scene.js").Pick} Pick */
/**
 * A sentence is plain text and marked pieces, so that it can be drawn or spoken.
 * @typedef {(string | [text: string, kind: string])[]} Sentence
 */

export const bracketed = (/** @type {Cell} */ cell) =>
  Number(cell) < 0 ? `(${format(cell)})` : format(cell);

/** @param {Cell} weight @returns {[string, string]} */
export const signed = (weight) => [
  bracketed(weight),
  Number(weight) < 0 ? "sum negative" : "sum positive",
];

/**
 * @param {Scene} scene
 * @param {number} layer -1 for the inputs
 * @param {number} unit
 */
export function unitName(scene, layer, unit) {
  if (layer < 0) return scene.pass.inputNames?.[unit] ?? `x${subscript(unit + 1)}`;
  const { layers } = scene.pass;
  if (layers[layer].sums.shape[1] === 1 && layer === layers.length - 1)
    return layer ? "Output" : "The neuron";
  return `${scene.title(layer)}${layer === layers.length - 1 ? "" : layers.length > 2 ? ", unit" : " unit"} ${unit + 1}`;
}

/**
 * @param {Scene} scene
 * @param {Pick} pick
 * @returns {Sentence}
 */
function arithmetic(scene, { layer, unit }) {
  const { weights, bias, sums } = scene.pass.layers[layer];
  const total = ` = ${format(sums.cells[scene.example][unit])}`;
  const plusBias = bias ? ` + ${bracketed(bias.cells[0][unit])}` : "";
  if (weights.shape[0] > MAX_CIRCLES || weights.steps[1] > 1)
    return [[`${weights.shape[0]} weighted inputs${plusBias}${total}`, "sum"]];
  /** @type {Sentence} */
  const terms = scene
    .before(layer)
    .flatMap((value, from) => [
      [`${from ? " + " : ""}${bracketed(value)}×`, "sum"],
      signed(weights.cells[from][unit]),
    ]);
  return [...terms, [plusBias + total, "sum"]];
}

/**
 * @param {Scene} scene
 * @param {Pick} pick
 * @returns {Sentence}
 */
function theirPart(scene, { layer, unit }) {
  const [sum, value] = [scene.at(layer, "sums", unit), scene.at(layer, "values", unit)];
  const linear = scene.pass.layers[layer].activation === "linear";
  if (sum.state === "wrong" && !linear)
    return [" Your code's sum is ", [format(sum.cell), "wrong"], "."];
  if (value.state === "wrong") return [" Your code gives ", [format(value.cell), "wrong"], "."];
  if (value.state === "unformed") return [" Your code never forms this value."];
  return scene.yours ? [scene.agreement] : [];
}

/**
 * @param {Scene} scene
 * @param {Pick} pick
 * @returns {Sentence}
 */
export function describe(scene, pick) {
  const { layer, unit, from } = pick;
  const { activation, weights, values } = scene.pass.layers[layer];
  const name = unitName(scene, layer, unit);
  if (from !== undefined) {
    const [input, weight] = [scene.before(layer)[from], weights.cells[from]?.[unit]];
    const ends = `From ${unitName(scene, layer - 1, from).toLowerCase()} to ${name.toLowerCase()}`;
    if (weights.steps.some((step) => step > 1)) return [`${ends}.`];
    return [
      `${ends}: `,
      [`${bracketed(input)}×`, "sum"],
      signed(weight),
      [` = ${format(Number(input) * Number(weight))}`, "sum"],
      " goes into the sum.",
    ];
  }
  if (values.steps[1] > 1) return [`${name}.`];
  const value = values.cells[scene.example][unit];
  let effect = `, and ${activationName(activation)} makes it ${format(value)}.`;
  if (activation === "linear") effect = ".";
  else if (activation === "relu" && value === 0) effect = ", so ReLU switches it off.";
  else if (activation === "relu" && value === scene.at(layer, "sums", unit).reference)
    effect = ", which ReLU lets through.";
  return [`${name}: `, ...arithmetic(scene, pick), effect, ...theirPart(scene, pick)];
}

/** @param {Scene} scene @returns {Sentence} */
export function describeStep(scene) {
  const step = scene.steps[scene.step];
  if (!step)
    return [
      "The pass starts from the inputs ",
      [scene.pass.inputName, "sum"],
      `, shape ${shapeText(scene.shapeOf(-1))}.`,
    ];
  const [name, formula] = scene.formula(step.layer, step.side);
  const shape = scene.shapeOf(step.layer);
  const activation = activationName(scene.pass.layers[step.layer].activation);
  const meaning =
    step.side === "sums"
      ? "Each unit adds up its weighted inputs and its bias."
      : `The sums go through ${activation}, and the shape stays the same.`;
  const unformed =
    scene.at(step.layer, step.side, 0).state === "unformed" ? " Your code never forms this." : "";
  return [
    [`${name} = ${formula}`, "sum"],
    `${shape.length ? `, shape ${shapeText(shape)}` : ""}. ${meaning}${unformed}`,
  ];
}

/** @param {Sentence} sentence */
export const drawn = (sentence) =>
  sentence.map((piece) =>
    typeof piece === "string" ? piece : html`<span class=${piece[1]}>${piece[0]}</span>`,
  );

/** @param {Sentence} sentence */
export const spoken = (sentence) =>
  sentence.map((piece) => (typeof piece === "string" ? piece : piece[0])).join("");

/** @param {Scene} scene */
export function summary({ pass: { inputs, layers } }) {
  const parts = layers.map(
    ({ sums, activation }) => `${sums.shape[1]} with ${activationName(activation)}`,
  );
  return `A network with ${inputs.shape[1]} inputs, then layers of ${parts.join(", ")}. Arrow keys move between its units and weights.`;
}
