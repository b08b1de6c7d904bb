// The same pass as matrices, for the whole batch, laid out in the exercise's own convention.

import { html, nothing } from "lit";
import { format, shapeText } from "../../components/text.js";
import { say } from "../../words.js";
import { heatMap, transpose } from "../heat-map.js";

const MAX_SIDE = 10;

/** @typedef {import("./scene.js").Scene} Scene */
/** @typedef {Omit<import("./scene.js").Shown, "reference" | "state"> & {state: string, pick?: string, label?: string}} Entry */

/**
 * @param {Convention} convention
 * @param {string} name
 * @param {number[]} shape
 * @param {Entry[][]} entries in rows
 */
export function matrix(convention, name, shape, entries) {
  const rows = convention === "columns" ? transpose(entries) : entries;
  const caption = html`<code>${name}</code> ${shapeText(shape)}`;
  if (Math.max(rows.length, rows[0].length) <= MAX_SIDE) {
    const cell = (/** @type {Entry} */ { cell, state, pick, label }) =>
      html`<td
        class=${state}
        data-pick=${pick ?? nothing}
        tabindex=${pick ? -1 : nothing}
        aria-label=${label ?? nothing}
      >
        ${state.startsWith("later") ? "?" : format(cell, 3)}
      </td>`;
    return html`<table class="matrix">
      <caption>
        ${caption}
      </caption>
      ${rows.map(
        (row) =>
          html`<tr>
            ${row.map(cell)}
          </tr>`,
      )}
    </table>`;
  }
  const [width, height] = [rows[0].length, rows.length].map((size) =>
    Math.max(14, Math.min(size * 8, 130)),
  );
  const cells = rows.map((row) =>
    row.map(({ cell, state }) => (state === "later" || state === "unformed" ? 0 : cell)),
  );
  return html`<div class="matrix">
    <div>${caption}</div>
    <svg
      width=${width}
      height=${height}
      role="img"
      aria-label=${say("{name} as a heat map", { name })}
    >
      ${heatMap(cells, { x: 0, y: 0, width, height })}
    </svg>
  </div>`;
}

/** @param {Cell[][]} cells @param {boolean} signs whether to colour them */
export const given = (cells, signs = false) =>
  cells.map((row) =>
    row.map((cell) => ({ cell, state: !signs ? "" : Number(cell) < 0 ? "negative" : "positive" })),
  );

/** @param {string} sign @param {unknown} content */
export const term = (sign, content) =>
  html`<div class="term"><code class="operator">${sign}</code>${content}</div>`;

/** @param {Scene} scene @param {number} layer */
function layerRow(scene, layer) {
  const { convention, argumentShapes, layers } = scene.pass;
  const { weights, bias, weightsName, biasName, activation } = layers[layer];
  const oriented = (/** @type {Grid} */ { shape }) =>
    convention === "rows" ? shape : [shape[1], shape[0]];
  const stage = (/** @type {number} */ index, /** @type {"sums" | "values"} */ side) =>
    layers[index][side].cells.map((row, example) =>
      row.map((_, unit) => scene.at(index, side, unit, example)),
    );
  const [sumsName, , inputName] = scene.formula(layer, "sums");
  const input = matrix(
    convention,
    inputName,
    scene.shapeOf(layer - 1),
    layer ? stage(layer - 1, "values") : given(scene.inputs),
  );
  const W = matrix(
    convention,
    weightsName,
    argumentShapes?.[layer][0] ?? oriented(weights),
    given(weights.cells, true),
  );
  return html`<div class="equation">
    ${convention === "rows" ? [input, term("@", W)] : [W, term("@", input)]}
    ${bias ? term("+", matrix(convention, biasName, argumentShapes?.[layer][1] ?? oriented(bias), given(bias.cells))) : null}
    ${term("=", matrix(convention, sumsName, scene.shapeOf(layer), stage(layer, "sums")))}
    ${activation === "linear" ? null : term(`${activation} →`, matrix(convention, scene.formula(layer, "values")[0], scene.shapeOf(layer), stage(layer, "values")))}
  </div>`;
}

/** @param {Scene} scene */
export const matrices = (scene) =>
  html`<div class="matrices" tabindex="0" role="group" aria-label=${say("The pass as matrices")}>
    ${scene.pass.layers.map((_, layer) => layerRow(scene, layer))}
  </div>`;
