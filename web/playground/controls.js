// The controls that change the network: its layers, and single numbers.
import { html } from "lit";
import { segments, select, slider } from "../components/controls.js";
import { numberField } from "../components/number-field.js";
import { range } from "../components/text.js";
import { keyOf } from "../figures/network/diagram.js";
import { say } from "../words.js";

/** @typedef {import("./model.js").PlaygroundModel} PlaygroundModel */
/** @typedef {import("../figures/network/scene.js").Pick} Pick */

/**
 * @param {PlaygroundModel} model
 * @param {number} index 0 for the inputs
 * @param {number} size
 * @param {string} name
 */
const stepper = (model, index, size, name) =>
  html`<span class="stepper">
    <button
      aria-label=${say("{name}: one fewer", { name })}
      aria-disabled=${size === 1}
      @click=${() => size > 1 && model.edit({ kind: "size", index, change: -1 })}
    >
      −
    </button>
    <span>${size}</span>
    <button
      aria-label=${say("{name}: one more", { name })}
      @click=${() => model.edit({ kind: "size", index, change: 1 })}
    >
      +
    </button></span
  >`;

/** @param {PlaygroundModel} model */
export const offSwitch = (model) =>
  segments(
    say("Activations"),
    [
      [false, say("Activations on")],
      [true, say("Off")],
    ],
    model.look.linear,
    (linear) => model.lookAt({ linear }),
  );

/** @param {PlaygroundModel} model */
export function layerControls(model) {
  /** @type {{pass: Pass, activations: string[], known: string[], data: unknown}} */
  const { pass, activations, known, data } = model.view;
  const layer = (/** @type {PassLayer} */ { sums }, /** @type {number} */ index) => {
    const [isOutput, number] = [index === pass.layers.length - 1, index + 1];
    const name = isOutput ? say("Output") : say("Layer {number}", { number });
    return html`<div class="layer" role="group" aria-label=${name}>
      ${isOutput ? html`<span class="soft">${name}</span>` : null}
      ${data && isOutput ? null : stepper(model, number, sums.shape[1], name)}
      ${select(
        isOutput ? say("Output activation") : say("Layer {number} activation", { number }),
        known.map((each) => [each, each]),
        activations[index],
        (chosen) => model.edit({ kind: "activation", layer: index, name: chosen }),
      )}
      ${isOutput ? null : html`<button aria-label=${say("Remove Layer {number}", { number })} @click=${() => model.edit({ kind: "remove-layer", layer: index })}>✕</button>`}
    </div>`;
  };
  const layers = pass.layers.map(layer);
  // With data, the number of inputs and outputs follows from it.
  return html`<div class="offers layers">
    ${data ? null : html`<div class="layer"><span class="soft">${say("Inputs")}</span>${stepper(model, 0, pass.inputs.shape[1], say("Inputs"))}</div>`}
    ${layers.slice(0, -1)}
    <button @click=${() => model.edit({ kind: "add-layer" })}>${say("Add a layer")}</button>
    ${layers.at(-1)}
  </div>`;
}

/**
 * A table's network takes and gives raw values, so a weight of usual effect may be far from 1.
 * @param {PlaygroundModel} model
 * @param {Pick} pick
 */
function usualSize({ view: { data, pass } }, { layer, unit, from }) {
  if (!data?.scale) return 1;
  const [means, spreads, times] = data.scale;
  const input = layer === 0 && from !== undefined ? Math.hypot(means[from], spreads[from]) : 1;
  const output = layer === pass.layers.length - 1 ? (times[unit] ?? 1) : 1;
  return Number(`1e${Math.round(Math.log10(output / input))}`);
}

/**
 * Fields for the picked weight, or the picked unit's bias.
 * @param {PlaygroundModel} model
 * @param {Pick | null} picked
 * @param {(pick: Pick) => void} repick
 */
export function inspector(model, picked, repick) {
  const pick = picked ?? { layer: 0, unit: 0, from: 0 };
  const { layer, unit, from } = pick;
  /** @type {PassLayer[]} */
  const layers = model.view.pass.layers;
  const { weights, bias } = layers[layer];
  // A large layer's view is only a sample, so Python is asked for this one number.
  const sampled =
    weights.shape[0] * weights.shape[1] > 400 || weights.steps.some((step) => step > 1);
  if (
    sampled &&
    keyOf(/** @type {Pick | null} */ (model.look.peek)) !== keyOf(pick) &&
    !model.waiting &&
    !model.failure
  )
    queueMicrotask(() => model.lookAt({ peek: pick }));
  const shown = () => (from === undefined ? bias?.cells[0][unit] : weights.cells[from][unit]);
  const value = Number(model.awaited(pick) ?? (sampled ? model.view.peek : shown()));
  const change = (/** @type {number} */ next) =>
    model.edit({ kind: from === undefined ? "bias" : "weight", ...pick, value: next });
  const place = (
    /** @type {string} */ label,
    /** @type {"from" | "unit"} */ key,
    /** @type {number} */ count,
  ) =>
    html`<label
      >${label}
      ${numberField(label, (pick[key] ?? 0) + 1, (typed) => repick({ ...pick, [key]: Math.max(1, Math.min(Math.round(typed), count)) - 1 }))}</label
    >`;
  const usual = usualSize(model, pick);
  const scaled = (/** @type {number} */ times) => Number((times * usual).toPrecision(12));
  const reach = scaled(Math.max(3, Math.ceil(Math.abs(value) / usual)));
  return html`<div
    class="offers inspector"
    role="group"
    aria-label=${say("Change one number. Picking it in the diagram brings it here.")}
  >
    ${select(
      say("Weight or bias"),
      [
        [true, say("Weight")],
        [false, say("Bias")],
      ],
      from !== undefined,
      (weight) => repick({ layer, unit, from: weight ? 0 : undefined }),
    )}
    ${select(
      say("In layer"),
      range(layers.length).map((index) => [index, say("layer {number}", { number: index + 1 })]),
      layer,
      (index) => repick({ layer: index, unit: 0, from: from && 0 }),
    )}
    ${from === undefined ? null : place(say("from"), "from", weights.shape[0])}
    ${place(from === undefined ? say("unit") : say("to"), "unit", weights.shape[1])}
    <span class="value"
      >${slider(say("Its value, as a slider"), value, { min: -reach, max: reach, step: scaled(0.05) }, change)}${numberField(say("Its value"), value, change)}</span
    >
  </div>`;
}
