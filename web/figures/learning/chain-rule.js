// The backward pass in words: each gradient's arithmetic, for the caption and a screen reader.
import { format, range } from "../../components/text.js";
import { MAX_CIRCLES } from "../network/layout.js";
import { activationName } from "../network/scene.js";
import { bracketed, describe, describeStep, signed, unitName } from "../network/words.js";

/** @typedef {import("./backward-scene.js").BackwardScene} Scene */
/** @typedef {import("./backward-scene.js").Part} Part */
/** @typedef {import("../network/scene.js").Pick} Pick */
/** @typedef {import("../network/words.js").Sentence} Sentence */

/** @param {string} text @returns {[string, string]} */
const sum = (text) => [text, "sum"];
/** @param {Cell} cell @returns {[string, string]} */
const coloured = (cell) => [format(cell), cell === 0 ? "sum" : signed(cell)[1]];
/** @param {Cell} cell */
const equals = (cell) => [sum(" = "), coloured(cell)];
/** @param {Scene} scene */
const perExample = ({ examples }) => (examples > 1 ? `/${examples}` : "");

/** What a mean over all of the outputs divides by, as "/6". @param {Scene} scene */
function perEntry({ examples, pass, last }) {
  const entries = examples * pass.layers[last].sums.shape[1];
  return entries > 1 ? `/${entries}` : "";
}

/** @param {Scene} scene */
const fusedShare = (scene) =>
  scene.pass.layers[scene.last].activation === "softmax" ? perExample(scene) : perEntry(scene);

/** "0.5 − 1": an output less its target. @param {Scene} scene @param {number} unit */
function miss({ pass, backward, example, last }, unit) {
  const target = backward.targets?.cells[example][unit] ?? 0;
  return `${format(pass.layers[last].values.cells[example][unit])} − ${bracketed(target)}`;
}

/**
 * What comes back through the weights of `layer` to one of its inputs.
 * @param {Scene} scene
 * @param {number} layer
 * @param {number} from
 */
function fromTheRight(scene, layer, from) {
  const { weights } = scene.pass.layers[layer];
  if (weights.shape[1] > MAX_CIRCLES || weights.steps[0] > 1)
    return `${weights.shape[1]} weighted gradients`;
  const dZ = scene.grid(layer, "dZ").cells[scene.example];
  return dZ
    .map((each, to) => `${bracketed(weights.cells[from][to])}×${bracketed(each)}`)
    .join(" + ");
}

/** The arithmetic of the gradient that reaches a unit's value. @param {Scene} scene @param {Pick} pick */
function arriving(scene, { layer, unit }) {
  if (layer < scene.last) return fromTheRight(scene, layer + 1, unit);
  if (scene.backward.targets) return `2×(${miss(scene, unit)})${perEntry(scene)}`;
  return format(scene.grid(layer, "dA").cells[scene.example][unit]);
}

/** @param {Scene} scene @param {number} layer @param {Part} part @param {number} unit @param {number} [row] @returns {Sentence} */
function theirs(scene, layer, part, unit, row) {
  const { cell, state } = scene.gradient(layer, part, unit, row);
  if (state !== "wrong") return [];
  return [` Your ${scene.nameOf(layer, part)} has `, [format(cell), "wrong"], " here."];
}

/** @param {Scene} scene @param {Pick} pick @returns {Sentence} */
function unitGradient(scene, pick) {
  const { layer, unit } = pick;
  const { dA, slopes, dZ, db } = scene.backward.layers[layer];
  const { activation } = scene.pass.layers[layer];
  const at = (/** @type {Grid} */ { cells }) => cells[scene.example][unit];
  const name = activationName(activation);
  const named = (/** @type {Part} */ part) => `${scene.nameOf(layer, part)} = `;
  /** @type {Sentence} */
  const words = [`${unitName(scene, layer, unit)}: `];
  if (dA) {
    const handedIn = layer === scene.last && !scene.backward.targets;
    words.push(
      ...(handedIn
        ? ["it is handed the gradient ", sum(`${named("dA")}${format(at(dA))}`)]
        : [
            "the gradient that reaches it is ",
            sum(named("dA") + arriving(scene, pick)),
            ...equals(at(dA)),
          ]),
      ".",
    );
  } else {
    const share = fusedShare(scene);
    const arithmetic = share ? `(${miss(scene, unit)})${share}` : miss(scene, unit);
    words.push(
      "its output less its target gives ",
      sum(named("dZ") + arithmetic),
      ...equals(at(dZ)),
      ".",
    );
  }
  if (dA && activation !== "linear" && scene.has(layer, "dZ")) {
    if (!slopes) words.push(` Back through ${name}, `, sum(named("dZ") + format(at(dZ))), ".");
    else if (at(slopes) === 0 && scene.isOff(layer, unit))
      words.push(" It is off, so the slope is 0 and it passes nothing back.");
    else
      words.push(
        ` Times the slope of ${name}, `,
        sum(`${named("dZ")}${bracketed(at(dA))}×${bracketed(at(slopes))}`),
        ...equals(at(dZ)),
        ".",
      );
  }
  if (scene.has(layer, "db")) {
    const over = scene.examples > 1 ? `, added over the ${scene.examples} examples,` : "";
    words.push(` For the bias${over || ","} `, sum(named("db") + format(db.cells[0][unit])), ".");
  }
  const parts = /** @type {Part[]} */ (dA ? ["dA", "dZ", "db"] : ["dZ", "db"]);
  const wrong = parts.map((part) => theirs(scene, layer, part, unit)).find((each) => each.length);
  return [...words, ...(wrong ?? [])];
}

/** @param {Scene} scene @param {Required<Pick>} weight @returns {Sentence} */
function nudge({ backward, pass }, { layer, unit, from }) {
  const { nudged, dW } = backward.layers[layer];
  if (!nudged) return [];
  const [before, after] = [Number(backward.loss), Number(nudged[from][unit])];
  const weight = Number(pass.layers[layer].weights.cells[from][unit]);
  const small = (/** @type {number} */ change) => format(Number(change.toPrecision(3)), 7);
  const gradient = dW.cells[from][unit];
  const story = backward.targets ? [sum(`${format(after, 7)} − ${format(before, 7)} = `)] : [];
  return [
    [" ", "break"],
    `Nudge it from ${format(weight, 5)} to ${format(weight + backward.nudge, 5)}, and the loss changes by `,
    ...story,
    sum(small(after - before)),
    ". The gradient says ",
    sum(`${bracketed(gradient)}×${backward.nudge} = ${small(Number(gradient) * backward.nudge)}`),
    ".",
  ];
}

/** @param {Scene} scene @param {Required<Pick>} weight @returns {Sentence} */
function weightGradient(scene, weight) {
  const { layer, unit, from } = weight;
  const { slopes, dZ, dW } = scene.backward.layers[layer];
  const ends = `From ${unitName(scene, layer - 1, from).toLowerCase()} to ${unitName(scene, layer, unit).toLowerCase()}`;
  if (dW.steps.some((step) => step > 1)) return [`${ends}.`];
  const [input, own] = [scene.before(layer)[from], dZ.cells[scene.example][unit]];
  const share = Number(input) * Number(own) + 0;
  const right = slopes ? arriving(scene, weight) : "";
  const [rule, factors] = slopes
    ? [
        "input × slope × gradient from the right",
        `${bracketed(slopes.cells[scene.example][unit])} × ${/^[\d.]+$/.test(right) ? right : `(${right})`}`,
      ]
    : [`input × ${scene.nameOf(layer, "dZ")}`, bracketed(own)];
  /** @type {Sentence} */
  const batch =
    scene.examples > 1
      ? [
          ` for this example. Added over all ${scene.examples}, it is `,
          coloured(dW.cells[from][unit]),
        ]
      : [];
  const mistake = theirs(scene, layer, "dW", unit, from);
  const agrees = scene.theirs?.[layer].dW && !mistake.length ? [scene.agreement] : [];
  return [
    `${ends}: ${rule}`,
    [" ", "break"],
    sum(`= ${bracketed(input)} × ${factors}`),
    ...equals(share),
    ...batch,
    ".",
    ...mistake,
    ...agrees,
    ...nudge(scene, weight),
  ];
}

/** @param {Scene} scene @param {Pick} pick @returns {Sentence} */
export function describeGradient(scene, pick) {
  const { layer, unit, from } = pick;
  if (layer < 0) {
    const { reference } = scene.gradient(0, "dX", unit);
    return [
      `The gradient of ${unitName(scene, -1, unit)} is `,
      sum(fromTheRight(scene, 0, unit)),
      ...equals(reference),
      ".",
      ...theirs(scene, 0, "dX", unit),
    ];
  }
  const wrongForwards =
    from === undefined &&
    [scene.at(layer, "sums", unit), scene.at(layer, "values", unit)].some(
      ({ state }) => state === "wrong",
    );
  if (
    wrongForwards ||
    !scene.has(layer, scene.sideOf(pick)) ||
    scene.grid(layer, "dZ").steps[1] > 1
  )
    return describe(scene, pick);
  return from === undefined
    ? unitGradient(scene, pick)
    : weightGradient(scene, { layer, unit, from });
}

/** The loss, with its arithmetic where that is short. @param {Scene} scene @returns {Sentence} */
export function describeLoss(scene) {
  const { activation, values } = scene.pass.layers[scene.last];
  const { targets, loss } = scene.backward;
  const label = targets?.cells[scene.example].indexOf(1) ?? -1;
  const alone = scene.examples === 1;
  const value = format(loss, 5);
  if (scene.theirs) return ["The reference's loss: ", sum(value)];
  if (activation === "softmax" && alone && label >= 0)
    return [`Loss for label ${label}: `, sum(`−log ${format(values.cells[0][label])} = ${value}`)];
  const fused = activation === "softmax" || activation === "sigmoid";
  if (!fused && !perEntry(scene)) return ["Loss: ", sum(`(${miss(scene, 0)})² = ${value}`)];
  return [`Loss, the mean ${fused ? "cross-entropy" : "squared error"}: `, sum(value)];
}

/**
 * The right-hand side of a gradient's line of code.
 * @param {Scene} scene
 * @param {number} layer
 * @param {Part} part
 * @returns {string}
 */
export function formulaOf(scene, layer, part) {
  const { layers, convention, inputShape } = scene.pass;
  const { activation, weightsName } = layers[layer];
  const [dZ, rows, single] = [
    scene.nameOf(layer, "dZ"),
    convention === "rows",
    inputShape?.length === 1,
  ];
  const [Z, , input] = scene.formula(layer, "sums");
  const A = activation === "linear" ? Z : scene.formula(layer, "values")[0];
  if (part === "dW")
    return single ? `${input} * ${dZ}` : rows ? `${input}.T @ ${dZ}` : `${dZ} @ ${input}.T`;
  if (part === "db") return single ? dZ : `${dZ} added over the examples`;
  if (part === "dX") return rows ? `${dZ} @ ${weightsName}.T` : `${weightsName}.T @ ${dZ}`;
  if (part === "dZ" && scene.backward.layers[layer].dA && activation !== "linear") {
    const dA = scene.nameOf(layer, "dA");
    return activation === "softmax" ? `${dA} back through softmax` : `${dA} * slope(${Z})`;
  }
  if (layer < scene.last) return formulaOf(scene, layer + 1, "dX");
  if (!scene.backward.targets) return "";
  if (scene.backward.layers[layer].dA)
    return `2 * (${A} - ${single ? "target" : "targets"})${perEntry(scene)}`;
  return `(${A} - Y) / n`;
}

/** @param {Scene} scene @returns {Sentence} */
export function describeBackwardStep(scene) {
  const step = scene.steps[scene.step];
  if (!step || !scene.turned) return describeStep(scene);
  const { layer, side } = step;
  if (side === "loss")
    return [
      ...describeLoss(scene),
      ". It says how wrong the output is. From here the pass runs backwards.",
    ];
  const { slopes, dZ } = scene.backward.layers[layer];
  const formula = formulaOf(scene, layer, side);
  const off = range(dZ.cells[0].length).some((unit) => scene.isOff(layer, unit));
  const arrives =
    layer < scene.last
      ? "Each unit collects the gradients on its right, each times the weight between them."
      : "This is how fast the loss grows with each output.";
  /** @type {Record<string, string>} */
  const meanings = {
    dA: formula ? arrives : "The layers after this one hand it this gradient.",
    dZ: scene.has(layer, "dA")
      ? `The gradient passes back through the activation${slopes && off ? ", and a unit that is off passes nothing" : ""}.`
      : layer < scene.last
        ? arrives
        : `This is how fast the loss grows with each sum. Y holds the targets, and the loss is a mean over n = ${fusedShare(scene).slice(1) || 1}.`,
    dW: "Each weight takes its input times the gradient of the sum that it feeds. Choose a weight to see its chain rule.",
    dX: "Each input collects the gradients on its right, ready for the layer before.",
  };
  const cells = side === "dW" ? [] : scene.grid(layer, side).cells[scene.example];
  const listed =
    cells.length && cells.length <= MAX_CIRCLES
      ? `[${cells.map((cell) => format(cell)).join(", ")}]`
      : "";
  const line = [scene.nameOf(layer, side), formula, listed].filter(Boolean).join(" = ");
  return [sum(line), `. ${meanings[side]}`];
}
