// What the network figure is showing right now: one example, one side, up to one step.
import { say } from "../../words.js";
import { largest } from "../heat-map.js";

/** @typedef {"sums" | "values"} Side */
/**
 * A unit, or with `from` the weight into it. Layer 0 is the first with weights.
 * @typedef {{layer: number, unit: number, from?: number}} Pick
 */
/** @typedef {{cell: Cell, reference: Cell, state: "" | "wrong" | "unformed" | "later"}} Shown */
/** @typedef {{layer: number, part: any, unit: number, row: number, example: number}} Mistake */

export const activationName = (/** @type {string} */ name) =>
  name === "relu"
    ? "ReLU"
    : name === "linear"
      ? say("no activation")
      : name === "sigmoid"
        ? say("sigmoid")
        : name;

/**
 * Step 0 is the inputs. A linear layer's values are its sums, so it has one step.
 * @param {Pass} pass
 */
export const stepsOf = ({ layers }) => [
  null,
  ...layers.flatMap(({ activation }, layer) =>
    /** @type {Side[]} */ (activation === "linear" ? ["sums"] : ["sums", "values"]).map((side) => ({
      layer,
      side,
    })),
  ),
];

export class Scene {
  /** Their code fails a test. */
  fails = false;

  /**
   * @param {Pass} pass
   * @param {TheirLayer[] | undefined} yours
   * @param {Cell[][]} inputs
   * @param {number} example
   * @param {number} step
   * @param {({layer: number, side: any} | null)[]} steps
   */
  constructor(pass, yours, inputs, example, step, steps = stepsOf(pass)) {
    this.pass = pass;
    this.yours = yours;
    this.inputs = inputs;
    this.example = example;
    this.steps = steps;
    this.step = Math.min(step, this.steps.length - 1);
    this.finished = this.step === this.steps.length - 1;
  }

  /** @param {number} layer @param {Side} side */
  reached(layer, side) {
    const own = this.pass.layers[layer].activation === "linear" ? "sums" : side;
    return this.steps.findIndex((step) => step?.layer === layer && step.side === own) <= this.step;
  }

  /**
   * @param {number} layer
   * @param {Side} side
   * @param {number} unit
   * @returns {Shown}
   */
  at(layer, side, unit, example = this.example) {
    const reference = this.pass.layers[layer][side].cells[example][unit];
    const theirs = this.yours?.[layer][side];
    if (!this.reached(layer, side)) return { cell: reference, reference, state: "later" };
    if (!theirs) return { cell: reference, reference, state: this.yours ? "unformed" : "" };
    return {
      cell: theirs.cells[example][unit],
      reference,
      state: theirs.right[example][unit] ? "" : "wrong",
    };
  }

  /**
   * What goes into `layer`, by the reference.
   * @param {number} layer
   */
  before(layer) {
    return (layer ? this.pass.layers[layer - 1].values : this.pass.inputs).cells[this.example];
  }

  /** @param {number} layer @param {number} unit */
  isOff(layer, unit) {
    const { cell, state } = this.at(layer, "values", unit);
    return this.pass.layers[layer].activation === "relu" && cell === 0 && state !== "later";
  }

  /**
   * What the lines into `layer` stand for, and the size that gets the widest.
   * @param {number} layer
   */
  lines(layer) {
    const { cells } = this.pass.layers[layer].weights;
    return { cells, reach: Math.max(largest(cells), 2) };
  }

  /** Nothing travels along this weight. @param {Required<Pick>} weight */
  isIdle({ layer, from }) {
    return layer > 0 && this.isOff(layer - 1, from);
  }

  /** The weight has a part in what is picked. @param {Required<Pick>} weight @param {Pick} pick */
  isLit({ layer, unit, from }, pick) {
    return pick.layer === layer && pick.unit === unit && (pick.from ?? from) === from;
  }

  /** The stage of the learner's code that a pick belongs to. @param {Pick} pick @returns {string} */
  sideOf({ from }) {
    return from === undefined ? "values" : "sums";
  }

  get hasUnformed() {
    return Boolean(this.yours?.some(({ sums, values }) => !sums || !values));
  }

  /** The stages so far, in the order that they are worked out. @returns {[number, any][]} */
  get stagesSoFar() {
    return this.steps
      .slice(1, this.step + 1)
      .flatMap((step) => (step ? [/** @type {[number, any]} */ ([step.layer, step.side])] : []));
  }

  /**
   * In the first stage that is wrong for any example. `example` is the one on show if that will do.
   * @returns {Mistake | null}
   */
  get earliest() {
    for (const [layer, part] of this.stagesSoFar) {
      const right = this.yours?.[layer][/** @type {Side} */ (part)]?.right ?? [];
      const shared = part === "dW" || part === "db";
      for (const row of shared ? right.keys() : [this.example, ...right.keys()]) {
        const unit = right[row]?.indexOf(false) ?? -1;
        if (unit >= 0) return { layer, part, unit, row, example: shared ? this.example : row };
      }
    }
    return null;
  }

  /** Nothing is marked as first while the first is in another example. */
  get firstMistake() {
    const { earliest } = this;
    return earliest?.example === this.example ? earliest : null;
  }

  /** @returns {Pick | null} */
  get firstWrong() {
    const mistake = this.firstMistake;
    if (!mistake) return null;
    const { layer, part, unit, row } = mistake;
    return { layer: part === "dX" ? -1 : layer, unit, from: part === "dW" ? row : undefined };
  }

  /** For a number that is the reference's. It vouches for their code only if that passes. */
  get agreement() {
    return this.fails ? say("Your code has this number too.") : say("Your code agrees.");
  }

  /** @param {number} layer */
  title(layer) {
    const count = this.pass.layers.length;
    return layer === count - 1
      ? say("Output")
      : count === 2
        ? say("Hidden")
        : say("Layer {number}", { number: layer + 1 });
  }

  /**
   * The shape in the exercise's own convention.
   * @param {number} layer -1 for the inputs
   */
  shapeOf(layer) {
    const { inputs, inputShape, convention, layers } = this.pass;
    const [examples, size] = (layer < 0 ? inputs : layers[layer].sums).shape;
    if (convention === "columns") return [size, examples];
    if (inputShape?.length === 1) return layer < 0 ? inputShape : [];
    return [...(inputShape?.slice(0, -1) ?? [examples]), size];
  }

  /**
   * Its name and its formula, as the lessons write them.
   * @param {number} layer
   * @param {Side} side
   */
  formula(layer, side) {
    const { convention, inputName, inputShape, layers } = this.pass;
    const { weightsName, biasName, bias, activation } = layers[layer];
    const [Z, A] = inputShape?.length === 1 ? ["z", "a"] : [`Z${layer + 1}`, `A${layer + 1}`];
    if (side === "values") return [A, `${activation}(${Z})`];
    const input = layer
      ? `${layers[layer - 1].activation === "linear" ? "Z" : "A"}${layer}`
      : inputName;
    const product =
      convention === "rows" ? `${input} @ ${weightsName}` : `${weightsName} @ ${input}`;
    return [Z, bias ? `${product} + ${biasName}` : product, input];
  }
}
