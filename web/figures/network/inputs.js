// A slider and a number field for each input: on the diagram when there is room, or else below it.

import { html } from "lit";
import { select, slider } from "../../components/controls.js";
import { numberField } from "../../components/number-field.js";
import { range } from "../../components/text.js";
import { say } from "../../words.js";
import { MAX_CIRCLES } from "./layout.js";
import { unitName } from "./words.js";

const REACH = 3;

/**
 * @param {import("./scene.js").Scene} scene
 * @param {import("./layout.js").Column | null} column where to put them on the diagram
 * @param {{chosen: number, choose: (unit: number) => void, change: (unit: number, value: number) =>
 *   void}} controls
 */
export function inputControls(scene, column, { chosen, choose, change }) {
  const row = scene.inputs[scene.example].map(Number);
  const pair = (/** @type {number} */ unit) => {
    const name = scene.pass.inputNames?.[unit] ?? `x${unit + 1}`;
    const reach = Math.max(
      REACH,
      10 ** Math.ceil(Math.log10(Math.abs(row[unit]))) * Number(Math.abs(row[unit]) > REACH),
    );
    const set = (/** @type {number} */ value) => change(unit, value);
    return [
      slider(say("Input {name}", { name }), row[unit], { min: -reach, max: reach, step: 0.1 }, set),
      numberField(say("Input {name} value", { name }), row[unit], set),
    ];
  };
  if (column) {
    return column.ys.map(
      (y, unit) =>
        html`<div
          class="input-on-diagram"
          .style=${`top:${y}px;width:${column.x + column.width - 12}px`}
        >
          ${pair(unit)}
        </div>`,
    );
  }
  if (row.length <= MAX_CIRCLES) {
    return html`<div class="inputs">
      ${row.map((_, unit) => html`<div><span aria-hidden="true">${unitName(scene, -1, unit)}</span>${pair(unit)}</div>`)}
    </div>`;
  }
  const unit = Math.min(chosen, row.length - 1);
  return html`<div class="inputs">
    <div>
      ${select(
        say("Which input"),
        range(row.length).map((each) => [each, unitName(scene, -1, each)]),
        unit,
        choose,
      )}${pair(unit)}
    </div>
  </div>`;
}
