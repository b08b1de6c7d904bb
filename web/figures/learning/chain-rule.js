// The backward pass in words: each gradient's arithmetic, for the caption and a screen reader.

import { format, range } from "../../components/text.js";
import { isolated, say, sayCount } from "../../words.js";
import { MAX_CIRCLES } from "../network/layout.js";
import { activationName } from "../network/scene.js";
import {
  bracketed,
  describe,
  describeStep,
  endsOf,
  marked,
  sentences,
  signed,
  sum,
  unitName,
  wrong,
} from "../network/words.js";

/** @typedef {import("./backward-scene.js").BackwardScene} Scene */
/** @typedef {import("./backward-scene.js").Part} Part */
/** @typedef {import("../network/scene.js").Pick} Pick */

const BREAK = marked(" ", "break");

/** @param {Cell} cell */
const coloured = (cell) => (cell === 0 ? sum(format(cell)) : signed(cell, format(cell)));
/** @param {string} arithmetic @param {Cell} cell */
const equals = (arithmetic, cell) => sum(arithmetic) + sum(" = ") + coloured(cell);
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
    return isolated(
      sayCount(weights.shape[1], "{count} weighted gradient", "{count} weighted gradients"),
    );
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

/** @param {Scene} scene @param {number} layer @param {Part} part @param {number} unit @param {number} [row] */
function theirs(scene, layer, part, unit, row) {
  const { cell, state } = scene.gradient(layer, part, unit, row);
  if (state !== "wrong") return "";
  return say("Your {name} has {value} here.", {
    name: scene.nameOf(layer, part),
    value: wrong(cell),
  });
}

/** @param {Scene} scene @param {Pick} pick */
function unitGradient(scene, pick) {
  const { layer, unit } = pick;
  const { dA, slopes, dZ, db } = scene.backward.layers[layer];
  const { activation } = scene.pass.layers[layer];
  const at = (/** @type {Grid} */ { cells }) => cells[scene.example][unit];
  const name = activationName(activation);
  const named = (/** @type {Part} */ part) => `${scene.nameOf(layer, part)} = `;
  const about = (/** @type {string} */ gradient) => ({
    unit: unitName(scene, layer, unit),
    activation: name,
    gradient,
  });
  const words = [];
  if (!dA) {
    const share = fusedShare(scene);
    const arithmetic = share ? `(${miss(scene, unit)})${share}` : miss(scene, unit);
    const gradient = equals(named("dZ") + arithmetic, at(dZ));
    words.push(say("{unit}: its output less its target gives {gradient}.", about(gradient)));
  } else if (layer === scene.last && !scene.backward.targets) {
    const gradient = sum(named("dA") + format(at(dA)));
    words.push(say("{unit}: it is handed the gradient {gradient}.", about(gradient)));
  } else {
    const gradient = equals(named("dA") + arriving(scene, pick), at(dA));
    words.push(say("{unit}: the gradient that reaches it is {gradient}.", about(gradient)));
  }
  if (dA && activation !== "linear" && scene.has(layer, "dZ")) {
    if (!slopes) {
      const gradient = sum(named("dZ") + format(at(dZ)));
      words.push(say("Back through {activation}, {gradient}.", about(gradient)));
    } else if (at(slopes) === 0 && scene.isOff(layer, unit)) {
      words.push(say("It is off, so the slope is 0 and it passes nothing back."));
    } else {
      const gradient = equals(
        `${named("dZ")}${bracketed(at(dA))}×${bracketed(at(slopes))}`,
        at(dZ),
      );
      words.push(say("Times the slope of {activation}, {gradient}.", about(gradient)));
    }
  }
  if (scene.has(layer, "db"))
    words.push(
      sayCount(
        scene.examples,
        "For the bias, {gradient}.",
        "For the bias, added over the {count} examples, {gradient}.",
        { gradient: sum(named("db") + format(db.cells[0][unit])) },
      ),
    );
  const parts = /** @type {Part[]} */ (dA ? ["dA", "dZ", "db"] : ["dZ", "db"]);
  return sentences(...words, parts.map((part) => theirs(scene, layer, part, unit)).find(Boolean));
}

/** @param {Scene} scene @param {Required<Pick>} weight */
function nudge({ backward, pass }, { layer, unit, from }) {
  const { nudged, dW } = backward.layers[layer];
  if (!nudged) return "";
  const [before, after] = [Number(backward.loss), Number(nudged[from][unit])];
  const weight = Number(pass.layers[layer].weights.cells[from][unit]);
  const small = (/** @type {number} */ change) => format(Number(change.toPrecision(3)), 7);
  const gradient = dW.cells[from][unit];
  const story = backward.targets ? sum(`${format(after, 7)} − ${format(before, 7)} = `) : "";
  const blanks = {
    before: format(weight, 5),
    after: format(weight + backward.nudge, 5),
    change: story + sum(small(after - before)),
    prediction: sum(
      `${bracketed(gradient)}×${backward.nudge} = ${small(Number(gradient) * backward.nudge)}`,
    ),
  };
  return (
    BREAK +
    say(
      "Nudge it from {before} to {after}, and the loss changes by {change}. The gradient says {prediction}.",
      blanks,
    )
  );
}

/** @param {Scene} scene @param {Required<Pick>} weight */
function weightGradient(scene, weight) {
  const { layer, unit, from } = weight;
  const { slopes, dZ, dW } = scene.backward.layers[layer];
  const ends = endsOf(scene, weight);
  if (dW.steps.some((step) => step > 1)) return say("From {start} to {end}.", ends);
  const [input, own] = [scene.before(layer)[from], dZ.cells[scene.example][unit]];
  const share = Number(input) * Number(own) + 0;
  const right = slopes ? arriving(scene, weight) : "";
  const [rule, factors] = slopes
    ? [
        say("From {start} to {end}: input × slope × gradient from the right", ends),
        `${bracketed(slopes.cells[scene.example][unit])} × ${/^[\d.]+$/.test(right) ? right : `(${right})`}`,
      ]
    : [
        say("From {start} to {end}: input × {name}", { ...ends, name: scene.nameOf(layer, "dZ") }),
        bracketed(own),
      ];
  const product = equals(`= ${bracketed(input)} × ${factors}`, share);
  const batch =
    scene.examples > 1
      ? say("{product} for this example. Added over all {examples}, it is {total}.", {
          product,
          examples: scene.examples,
          total: coloured(dW.cells[from][unit]),
        })
      : `${isolated(product)}.`;
  const verdict =
    theirs(scene, layer, "dW", unit, from) || (scene.theirs?.[layer].dW && scene.agreement);
  return rule + BREAK + sentences(batch, verdict) + nudge(scene, weight);
}

/** @param {Scene} scene @param {Pick} pick */
export function describeGradient(scene, pick) {
  const { layer, unit, from } = pick;
  if (layer < 0) {
    const { reference } = scene.gradient(0, "dX", unit);
    const gradient = equals(fromTheRight(scene, 0, unit), reference);
    return sentences(
      say("The gradient of {name} is {gradient}.", { name: unitName(scene, -1, unit), gradient }),
      theirs(scene, 0, "dX", unit),
    );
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

/** The loss, with its arithmetic where that is short. @param {Scene} scene */
export function describeLoss(scene) {
  const { activation, values } = scene.pass.layers[scene.last];
  const { targets, loss } = scene.backward;
  const label = targets?.cells[scene.example].indexOf(1) ?? -1;
  const alone = scene.examples === 1;
  const value = format(loss, 5);
  if (scene.theirs) return say("The reference's loss: {loss}", { loss: sum(value) });
  if (activation === "softmax" && alone && label >= 0)
    return say("Loss for label {label}: {loss}", {
      label,
      loss: sum(`−log ${format(values.cells[0][label])} = ${value}`),
    });
  if (activation === "softmax" || activation === "sigmoid")
    return say("Loss, the mean cross-entropy: {loss}", { loss: sum(value) });
  return perEntry(scene)
    ? say("Loss, the mean squared error: {loss}", { loss: sum(value) })
    : say("Loss: {loss}", { loss: sum(`(${miss(scene, 0)})² = ${value}`) });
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
  if (part === "db")
    return single ? dZ : isolated(say("{name} added over the examples", { name: dZ }));
  if (part === "dX") return rows ? `${dZ} @ ${weightsName}.T` : `${weightsName}.T @ ${dZ}`;
  if (part === "dZ" && scene.backward.layers[layer].dA && activation !== "linear") {
    const dA = scene.nameOf(layer, "dA");
    return activation === "softmax"
      ? isolated(say("{name} back through softmax", { name: dA }))
      : `${dA} * slope(${Z})`;
  }
  if (layer < scene.last) return formulaOf(scene, layer + 1, "dX");
  if (!scene.backward.targets) return "";
  if (scene.backward.layers[layer].dA)
    return `2 * (${A} - ${single ? "target" : "targets"})${perEntry(scene)}`;
  return `(${A} - Y) / n`;
}

/** @param {Scene} scene */
export function describeBackwardStep(scene) {
  const step = scene.steps[scene.step];
  if (!step || !scene.turned) return describeStep(scene);
  const { layer, side } = step;
  if (side === "loss")
    return `${describeLoss(scene)}. ${say("It says how wrong the output is. From here the pass runs backwards.")}`;
  const { slopes, dZ } = scene.backward.layers[layer];
  const formula = formulaOf(scene, layer, side);
  const off = range(dZ.cells[0].length).some((unit) => scene.isOff(layer, unit));
  const arrives =
    layer < scene.last
      ? say("Each unit collects the gradients on its right, each times the weight between them.")
      : say("This is how fast the loss grows with each output.");
  const passes =
    slopes && off
      ? say(
          "The gradient passes back through the activation, and a unit that is off passes nothing.",
        )
      : say("The gradient passes back through the activation.");
  /** @type {Record<string, string>} */
  const meanings = {
    dA: formula ? arrives : say("The layers after this one hand it this gradient."),
    dZ: scene.has(layer, "dA")
      ? passes
      : layer < scene.last
        ? arrives
        : say(
            "This is how fast the loss grows with each sum. Y holds the targets, and the loss is a mean over n = {size}.",
            { size: fusedShare(scene).slice(1) || 1 },
          ),
    dW: say(
      "Each weight takes its input times the gradient of the sum that it feeds. Choose a weight to see its chain rule.",
    ),
    dX: say("Each input collects the gradients on its right, ready for the layer before."),
  };
  const cells = side === "dW" ? [] : scene.grid(layer, side).cells[scene.example];
  const listed =
    cells.length && cells.length <= MAX_CIRCLES
      ? `[${cells.map((cell) => format(cell)).join(", ")}]`
      : "";
  const line = [scene.nameOf(layer, side), formula, listed].filter(Boolean).join(" = ");
  return `${sum(line)}. ${meanings[side]}`;
}
