// What is trained on, and how. A few settings are always in view, and the rest on request.
import { html } from "lit";
import { live } from "lit/directives/live.js";
import { fieldOf, segments, select, slider } from "../components/controls.js";
import { fileButton } from "../components/files.js";
import { numberField } from "../components/number-field.js";
import { grouped, say, wording } from "../words.js";
import { openFile } from "./opening.js";
import { tableName } from "./state.js";

/** @typedef {import("./model.js").PlaygroundModel} PlaygroundModel */

const SHAPES = {
  spiral: wording("Spiral"),
  circle: wording("Circle"),
  xor: "XOR",
  clusters: wording("Clusters"),
  plane: wording("Plane (regression)"),
  bumps: wording("Bumps (regression)"),
  wave: wording("Wave (one input)"),
  step: wording("Step (one input)"),
};
const FEATURES = {
  x1: "x₁",
  x2: "x₂",
  "x1^2": "x₁²",
  "x2^2": "x₂²",
  "x1*x2": "x₁x₂",
  "sin(2*x1)": "sin(2x₁)",
  "sin(2*x2)": "sin(2x₂)",
};
const OPTIMISERS = /** @type {Record<string, string>} */ ({
  plain: wording("Plain descent"),
  momentum: wording("Momentum"),
  adam: "Adam",
});
const STARTS = { he: "He", xavier: "Xavier", uniform: wording("Uniform"), zeros: wording("Zeros") };
const SMALL = [0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1];
const MAX_SEED = 2 ** 31;

/** @param {Record<string, string>} names @returns {[string, string][]} */
const optionsOf = (names) => Object.entries(names).map(([id, name]) => [id, say(name)]);

/** @param {string} label @param {unknown} control */
const field = (label, control) =>
  html`<label class="field"><span class="soft">${label}</span>${control}</label>`;

/**
 * A link may hold a number that is not on the list.
 * @param {string} label
 * @param {number[]} offered
 * @param {number} current
 * @param {(value: number) => void} choose
 */
function numbers(label, offered, current, choose) {
  const all = [...new Set([...offered, current])].sort((a, b) => a - b);
  const text = (/** @type {number} */ value) =>
    value === MAX_SEED ? say("All rows") : value >= 1000 ? grouped(value) : String(value);
  const options = all.map((value) => /** @type {[number, string]} */ ([value, text(value)]));
  return field(label, select(label, options, current, choose));
}

/** @param {PlaygroundModel} model @param {Partial<PlaygroundData>} data */
const setData = (model, data, more = {}) =>
  model.change({ patch: { data, ...more }, edit: { kind: "data" }, key: Object.keys(data).join() });

/** @param {PlaygroundModel} model @param {Partial<PlaygroundTraining>} training */
const setTraining = (model, training) => model.change({ patch: { training }, redraw: "inputs" });

/** @param {PlaygroundModel} model */
function sourceField(model) {
  const { source, table } = model.wanted.data;
  const sources = {
    ...Object.fromEntries(optionsOf(SHAPES)),
    painted: say("Paint your own"),
    ...(table && { [source]: tableName(model.wanted.data) ?? say("Rows from this page") }),
    none: say("None"),
  };
  const choose = (/** @type {string} */ chosen) => {
    if (chosen === "painted" || chosen === "none") model.pause();
    const test = chosen === "painted" ? 0.2 : source in SHAPES ? model.wanted.data.test : 0.5;
    model.change({
      patch: { data: { source: chosen, table: null, test }, story: { preset: "" } },
      edit: { kind: "data" },
    });
  };
  return field(say("Data"), select(say("Data"), Object.entries(sources), source, choose));
}

/** @param {PlaygroundModel} model */
export function mainSettings(model) {
  const { data, training } = model.wanted;
  /** @type {[string, string][]} */
  const optimisers = [...new Set([...model.view.optimisers, training.optimiser])].map((name) => [
    name,
    name in OPTIMISERS ? say(OPTIMISERS[name]) : name,
  ]);
  const descent = () =>
    html`${numbers(say("Learning rate"), [...SMALL, 3, 10], training.rate, (rate) => setTraining(model, { rate }))}
      <div class="if-room">
        ${select(say("Optimiser"), optimisers, training.optimiser, (optimiser) => setTraining(model, { optimiser }))}
      </div>`;
  return html`${sourceField(model)}
    <div class="if-room">
      ${fileButton(say("Open CSV…"), ".csv,.tsv,.txt", (file) => openFile(model, file, true))}
    </div>
    ${data.source === "none" ? null : descent()}`;
}

/** @param {PlaygroundModel} model */
function dataSettings(model) {
  const { data } = model.wanted;
  const generated = data.source in SHAPES;
  const share = (/** @type {string} */ label, /** @type {"noise" | "test"} */ name, max = 0.5) =>
    field(
      label,
      html`${slider(label, data[name], { min: 0, max, step: 0.05 }, (value) => setData(model, { [name]: value }))}
        <span class="amount"
          >${name === "test" ? `${Math.round(data.test * 100)}%` : data.noise}</span
        >`,
    );
  const reseed = () => setData(model, { seed: (data.seed + 1) % MAX_SEED });
  const counts = [50, 100, 200, 500, 1000, 10_000, 100_000];
  const choice = data.source === "table" && data.table;
  const unanswered = { ...choice, target: null, answers: {} };
  const askAgain = () =>
    model.open({ patch: { data: { table: unanswered } }, edit: { kind: "data" } });
  return html`${generated ? share(say("Noise"), "noise") : null}
  ${share(say("Held out"), "test", 0.9)}
  ${generated ? numbers(say("Data points"), counts, data.count, (count) => setData(model, { count })) : null}
  ${data.source === "painted" ? null : html`<button @click=${reseed}>${generated ? say("New data") : say("New split")}</button>`}
  ${choice ? html`<button @click=${askAgain}>${say("Choose columns…")}</button>` : null}`;
}

/** @param {PlaygroundModel} model */
function featureSettings(model) {
  const chosen = model.wanted.features ?? ["x1", "x2"];
  const toggle = (/** @type {string} */ name, /** @type {boolean} */ on) => {
    const features = Object.keys(FEATURES).filter((f) => (f === name ? on : chosen.includes(f)));
    model.change({ patch: { features }, edit: { kind: "data" } });
  };
  return Object.entries(FEATURES).map(
    ([name, text]) =>
      html`<label class="field"
        ><input
          type="checkbox"
          .checked=${live(chosen.includes(name))}
          ?disabled=${String(chosen) === name}
          @change=${(/** @type {Event} */ event) => toggle(name, fieldOf(event).checked)}
        />${text}</label
      >`,
  );
}

/** @param {PlaygroundModel} model */
function trainingSettings(model) {
  const { batch, l1, l2, slow } = model.wanted.training;
  const set = (/** @type {string} */ name) => (/** @type {unknown} */ value) =>
    setTraining(model, { [name]: value });
  /** @type {[boolean, string][]} */
  const speeds = [
    [false, say("Full")],
    [true, say("Slow")],
  ];
  return [
    numbers(
      say("Batch size"),
      [1, 2, 5, 10, 20, 32, 64, 128, 256, 1024, MAX_SEED],
      batch,
      set("batch"),
    ),
    numbers("L1", [0, ...SMALL], l1, set("l1")),
    numbers("L2", [0, ...SMALL], l2, set("l2")),
    field(say("Speed"), select(say("Speed"), speeds, slow, set("slow"))),
  ];
}

/** @param {PlaygroundModel} model */
function weightSettings(model) {
  const { training, seeded } = model.wanted;
  const edit = { kind: "initialise" };
  // Weights that were opened or set by hand are only drawn again on request.
  const choose = (/** @type {object} */ part) =>
    model.change({
      patch: { training: part },
      edit: seeded ? edit : undefined,
      key: `first ${Object.keys(part)}`,
    });
  const whole = (/** @type {number} */ typed) => Math.min(Math.abs(Math.round(typed)), MAX_SEED);
  const afresh = () =>
    model.change({ patch: { training: { seed: (training.seed + +seeded) % MAX_SEED } }, edit });
  return [
    field(
      say("Start"),
      select(say("Initialisation"), optionsOf(STARTS), training.init, (init) => choose({ init })),
    ),
    field(
      say("Seed"),
      numberField(say("Seed"), training.seed, (seed) => choose({ seed: whole(seed) })),
    ),
    html`<button @click=${afresh}>${say("Re-initialise")}</button>`,
    segments(
      say("Convention"),
      [
        ["rows", say("Rows")],
        ["columns", say("Columns")],
      ],
      model.view.pass.convention,
      (convention) => model.edit({ kind: "convention", convention }),
    ),
  ];
}

/** @param {PlaygroundModel} model */
export function moreSettings(model) {
  const { data, picture } = model.view;
  const group = (
    /** @type {string} */ name,
    /** @type {string} */ label,
    /** @type {unknown} */ controls,
  ) =>
    html`<div role="group" aria-label=${label}>
      <strong>${name}</strong>
      <div class="offers">${controls}</div>
    </div>`;
  const takesFeatures = data && picture?.kind === "map" && !model.wanted.data.table;
  return html`<div class="settings">
    ${data ? group(say("Data"), say("Data settings"), dataSettings(model)) : null}
    ${takesFeatures ? group(say("Inputs"), say("Inputs settings"), featureSettings(model)) : null}
    ${data ? group(say("Training"), say("Training settings"), trainingSettings(model)) : null}
    ${group(say("Weights"), say("Weights settings"), weightSettings(model))}
  </div>`;
}
