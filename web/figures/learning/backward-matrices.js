// The backward pass as matrices, for the whole batch, in the order that it is worked out.

import { html } from "lit";
import { ARROWS } from "../../components/arrow-keys.js";
import { format } from "../../components/text.js";
import { say } from "../../words.js";
import { keyOf, pickOf } from "../network/diagram.js";
import { given, matrices, matrix, term } from "../network/matrices.js";
import { spoken } from "../network/words.js";
import { describeGradient, formulaOf } from "./chain-rule.js";
import { signOf } from "./chips.js";

/** @typedef {import("./backward-scene.js").BackwardScene} Scene */
/** @typedef {import("./backward-scene.js").Part} Part */
/** @typedef {import("../network/scene.js").Pick} Pick */

/** @param {Scene} scene @param {number} layer @param {Part} part */
function shapeOf(scene, layer, part) {
  const { argumentShapes, convention } = scene.pass;
  if (part !== "dW" && part !== "db") return scene.shapeOf(part === "dX" ? -1 : layer);
  const { shape } = scene.grid(layer, part);
  const own = argumentShapes?.[layer][Number(part === "db")];
  return own ?? (convention === "rows" ? shape : shape.toReversed());
}

/** @param {Scene} scene @param {number} layer @param {Part} part @param {Pick | null} picked */
function gradient(scene, layer, part, picked) {
  const name = scene.nameOf(layer, part);
  const mistake = scene.firstMistake;
  const entries = scene.grid(layer, part).cells.map((cells, row) =>
    cells.map((_, unit) => {
      const { cell, reference, state } = scene.gradient(layer, part, unit, row);
      const pick =
        part === "dW" && state !== "later" ? keyOf({ layer, unit, from: row }) : undefined;
      const first =
        mistake?.layer === layer &&
        mistake.part === part &&
        mistake.unit === unit &&
        mistake.row === row;
      const marks = [
        state || signOf(cell),
        first && "first",
        pick && pick === keyOf(picked) && "picked",
      ];
      const amiss =
        state === "wrong"
          ? say("{value}, but it should be {expected}", {
              value: format(cell, 3),
              expected: format(reference, 3),
            })
          : undefined;
      const label = pick ? spoken(describeGradient(scene, pickOf(pick))) : amiss;
      return { cell, pick, label, state: marks.filter(Boolean).join(" ") };
    }),
  );
  const formula = formulaOf(scene, layer, part);
  const drawn = matrix(scene.pass.convention, name, shapeOf(scene, layer, part), entries);
  return html`<div class="worked">
    ${drawn}${formula ? html`<code class="soft">${formula}</code>` : null}
  </div>`;
}

/** @param {Scene} scene @param {number} layer @param {Pick | null} picked */
function layerRow(scene, layer, picked) {
  const [{ dA }, slopes] = [scene.backward.layers[layer], scene.slopes(layer)];
  const { targets, dX } = scene.backward;
  const part = (/** @type {Part} */ name) => gradient(scene, layer, name, picked);
  const plain = (/** @type {string} */ name, /** @type {Grid} */ { cells }) =>
    html`<div class="worked">
      ${matrix(scene.pass.convention, name, scene.shapeOf(layer), given(cells))}
    </div>`;
  const apart = dA && scene.pass.layers[layer].activation !== "linear";
  return html`<div class="equation">
      ${targets && layer === scene.last ? [plain(dA ? "targets" : "Y", targets), term("→", null)] : null}
      ${apart ? [part("dA"), slopes && term("*", plain("slope", slopes)), term(slopes ? "=" : "→", part("dZ"))] : part("dZ")}
    </div>
    <div class="equation results">
      ${part("dW")}${part("db")}${dX && !layer ? part("dX") : null}
    </div>`;
}

/**
 * The arrow keys go from cell to cell of the weights' gradients, and on into the next matrix.
 * @param {KeyboardEvent} event
 */
function onKey(event) {
  const move = ARROWS[event.key];
  const holder = /** @type {HTMLElement} */ (event.currentTarget);
  const cells = /** @type {HTMLElement[]} */ ([...holder.querySelectorAll("[data-pick]")]);
  if (!move || !cells.length) return;
  event.preventDefault();
  const now = cells.indexOf(/** @type {HTMLElement} */ (event.target));
  const across = cells[now]?.parentElement?.childElementCount ?? 0;
  cells[now < 0 ? 0 : now + move[0] + move[1] * across]?.focus();
}

/**
 * @param {Scene} scene
 * @param {Pick | null} picked
 * @param {(pick: Pick | null) => void} choose
 */
export function backwardMatrices(scene, picked, choose) {
  if (!scene.turned) return matrices(scene);
  const onFocus = (/** @type {Event} */ { target }) => {
    const { pick } = /** @type {HTMLElement} */ (target).dataset;
    choose(pick ? pickOf(pick) : null);
  };
  return html`<div
    class="matrices backwards"
    tabindex="0"
    role="group"
    aria-label=${say("The backward pass as matrices. Arrow keys move between the weights' gradients.")}
    @focusin=${onFocus}
    @keydown=${onKey}
  >
    ${scene.pass.layers.map((_, index) => layerRow(scene, scene.last - index, picked))}
  </div>`;
}
