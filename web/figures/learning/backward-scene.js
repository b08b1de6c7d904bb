// A scene whose steps go on from the output to the loss, and then back through the layers.
import { largest } from "../heat-map.js";
import { Scene, stepsOf } from "../network/scene.js";

/** @typedef {import("../network/scene.js").Pick} Pick */
/** @typedef {"dA" | "dZ" | "dW" | "db" | "dX"} Part dX belongs to layer 0 */
/** @typedef {TheirLayer & Partial<Record<Part, TheirStage | null>>} TheirGradients */

/** @param {Pass} pass @param {Backward} backward */
function stepsBack(pass, { layers, targets, dX }) {
  const back = layers.map(({ dA }, layer) => {
    const apart = dA && pass.layers[layer].activation !== "linear";
    return [...(apart ? ["dA"] : []), "dZ", "dW"].map((side) => ({ layer, side }));
  });
  return [
    ...(targets ? [{ layer: layers.length - 1, side: "loss" }] : []),
    ...back.reverse().flat(),
    ...(dX ? [{ layer: 0, side: "dX" }] : []),
  ];
}

export class BackwardScene extends Scene {
  /**
   * @param {{pass: Pass, backward: Backward}} view
   * @param {TheirGradients[] | undefined} theirs
   * @param {Cell[][]} inputs
   * @param {number} example
   * @param {number} step
   */
  constructor({ pass, backward }, theirs, inputs, example, step) {
    super(pass, theirs, inputs, example, step, [...stepsOf(pass), ...stepsBack(pass, backward)]);
    this.backward = backward;
    this.theirs = theirs;
    this.examples = pass.inputs.shape[0];
    this.last = pass.layers.length - 1;
    this.turned = this.step >= stepsOf(pass).length;
  }

  /** @param {number} layer @param {Part} part */
  has(layer, part) {
    const side = part === "db" ? "dW" : part;
    const index = this.steps.findIndex((step) => step?.layer === layer && step.side === side);
    return index >= 0 && index <= this.step;
  }

  /** @param {number} layer @param {Part} part */
  grid(layer, part) {
    return /** @type {Grid} */ (
      part === "dX" ? this.backward.dX : this.backward.layers[layer][part]
    );
  }

  /**
   * @param {number} layer
   * @param {Part} part
   * @param {number} column a unit
   * @param {number} row an example, or for a weight the unit that it comes from
   * @returns {import("../network/scene.js").Shown}
   */
  gradient(layer, part, column, row = part === "db" ? 0 : this.example) {
    const reference = this.grid(layer, part).cells[row]?.[column];
    const theirs = this.theirs?.[layer][part];
    const handedIn = part === "dA" && layer === this.last && !this.backward.targets;
    if (!this.has(layer, part)) return { cell: reference, reference, state: "later" };
    if (!theirs || handedIn)
      return { cell: reference, reference, state: this.theirs && !handedIn ? "unformed" : "" };
    const state = theirs.right[row][column] ? "" : "wrong";
    return {
      cell: theirs.cells[row][column],
      reference: Number(reference) * (theirs.scale ?? 1),
      state,
    };
  }

  /** Their code is known to have used these only where its dZ is right. @param {number} layer */
  slopes(layer) {
    const agrees = !this.theirs || this.theirs[layer].dZ?.right.flat().every(Boolean);
    return agrees ? this.backward.layers[layer].slopes : null;
  }

  /** The gradient of a sum or of a value: "dZ2". @param {number} layer @param {Part} part */
  nameOf(layer, part) {
    const { weightsName, biasName } = this.pass.layers[layer];
    const [Z, A] = [this.formula(layer, "sums")[0], this.formula(layer, "values")[0]];
    return `d${{ dA: A, dZ: Z, dW: weightsName, db: biasName, dX: this.pass.inputName }[part]}`;
  }

  /** A layer that stands alone has no number. @type {Scene["formula"]} */
  formula(layer, side) {
    const alone = !this.last && !/\d/.test(this.pass.layers[0].weightsName);
    const texts = super.formula(layer, side);
    return alone ? texts.map((text) => text.replace(/\b([ZA])1\b/g, "$1")) : texts;
  }

  /** @type {Scene["lines"]} */
  lines(layer) {
    if (!this.has(layer, "dW")) return super.lines(layer);
    const { cells } = this.theirs?.[layer].dW ?? this.grid(layer, "dW");
    return { cells, reach: largest(cells) };
  }

  /** @type {Scene["isIdle"]} */
  isIdle(weight) {
    const { layer, unit, from } = weight;
    if (!this.has(layer, "dW")) return super.isIdle(weight);
    return this.gradient(layer, "dW", unit, from).cell === 0;
  }

  /** A gradient comes by every path from the loss. @type {Scene["isLit"]} */
  isLit(weight, pick) {
    if (!this.has(pick.layer, this.sideOf(pick))) return super.isLit(weight, pick);
    if (weight.layer > pick.layer)
      return weight.layer > pick.layer + 1 || weight.from === pick.unit;
    return pick.from !== undefined && super.isLit(weight, pick);
  }

  /** @param {Pick} pick @returns {Part} */
  sideOf({ layer, from }) {
    if (from !== undefined) return "dW";
    return this.has(layer, "dA") && !this.has(layer, "dZ") ? "dA" : "dZ";
  }

  get hasUnformed() {
    const unformed = (/** @type {[number, any]} */ [layer, part]) =>
      part.startsWith("d") && this.gradient(layer, part, 0, 0).state === "unformed";
    return super.hasUnformed || this.stagesSoFar.some(unformed);
  }

  /** @returns {[number, any][]} */
  get stagesSoFar() {
    return super.stagesSoFar.flatMap(([layer, part]) =>
      (part === "dW" ? [part, "db"] : [part]).map(
        (each) => /** @type {[number, any]} */ ([layer, each]),
      ),
    );
  }
}
