// What is trained on, and how. A few settings are always in view, and the rest on request.
import { html } from "lit";
import { live } from "lit/directives/live.js";
import { fieldOf, segments, select, slider } from "../components/controls.js";
import { fileButton } from "../components/files.js";
import { numberField } from "../components/number-field.js";
import { openFile } from "./opening.js";

/** @typedef {import("./model.js").PlaygroundModel} PlaygroundModel */

const SHAPES = {
  spiral: "Spiral",
  circle: "Circle",
  xor: "XOR",
  clusters: "Clusters",
  plane: "Plane (regression)",
  bumps: "Bumps (regression)",
  wave: "Wave (one input)",
  step: "Step (one input)",
};
const FEATURES = {
  x1: "x₁",
  x2: "x₂",
  "x1^2": "x₁²",
  "x2^2": "x₂²",
  "x1*x2": "x₁x₂",
  "sin(2*x1)": "sin 2x₁",
  "sin(2*x2)": "sin 2x₂",
};
const OPTIMISERS = /** @type {Record<string, string>} */ ({
  plain: "Plain descent",
  momentum: "Momentum",
  adam: "Adam",
});
const STARTS = { he: "He", xavier: "Xavier", uniform: "Uniform", zeros: "Zeros" };
const SMALL = [0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1];
const MAX_SEED = 2 ** 31;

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
    value === MAX_SEED ? "All rows" : value >= 1000 ? value.toLocaleString("en") : String(value);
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
    ...SHAPES,
    painted: "Paint your own",
    ...(table && { [source]: table.name ?? "Rows from this page" }),
    none: "None",
  };
  const choose = (/** @type {string} */ chosen) => {
    if (chosen === "painted" || chosen === "none") model.pause();
    const test = chosen === "painted" ? 0.2 : source in SHAPES ? model.wanted.data.test : 0.5;
    model.change({
      patch: { data: { source: chosen, table: null, test }, story: { preset: "" } },
      edit: { kind: "data" },
    });
  };
  return field("Data", select("Data", Object.entries(sources), source, choose));
}

/** @param {PlaygroundModel} model */
export function mainSettings(model) {
  const { data, training } = model.wanted;
  /** @type {[string, string][]} */
  const optimisers = [...new Set([...model.view.optimisers, training.optimiser])].map((name) => [
    name,
    OPTIMISERS[name] ?? name,
  ]);
  const descent = () =>
    html`${numbers("Learning rate", [...SMALL, 3, 10], training.rate, (rate) => setTraining(model, { rate }))}
      <div class="if-room">
        ${select("Optimiser", optimisers, training.optimiser, (optimiser) => setTraining(model, { optimiser }))}
      </div>`;
  return html`${sourceField(model)}
    <div class="if-room">
      ${fileButton("Open CSV…", ".csv,.tsv,.txt", (file) => openFile(model, file, true))}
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
  return html`${generated ? share("Noise", "noise") : null} ${share("Held out", "test", 0.9)}
  ${generated ? numbers("Points", counts, data.count, (count) => setData(model, { count })) : null}
  ${data.source === "painted" ? null : html`<button @click=${reseed}>${generated ? "New data" : "New split"}</button>`}
  ${choice ? html`<button @click=${askAgain}>Choose columns…</button>` : null}`;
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
    [false, "Full"],
    [true, "Slow"],
  ];
  return [
    numbers("Batch size", [1, 2, 5, 10, 20, 32, 64, 128, 256, 1024, MAX_SEED], batch, set("batch")),
    numbers("L1", [0, ...SMALL], l1, set("l1")),
    numbers("L2", [0, ...SMALL], l2, set("l2")),
    field("Speed", select("Speed", speeds, slow, set("slow"))),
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
      "Start",
      select("Initialisation", Object.entries(STARTS), training.init, (init) => choose({ init })),
    ),
    field(
      "Seed",
      numberField("seed", training.seed, (seed) => choose({ seed: whole(seed) })),
    ),
    html`<button @click=${afresh}>Re-initialise</button>`,
    segments(
      "Convention",
      [
        ["rows", "Rows"],
        ["columns", "Columns"],
      ],
      model.view.pass.convention,
      (convention) => model.edit({ kind: "convention", convention }),
    ),
  ];
}

/** @param {PlaygroundModel} model */
export function moreSettings(model) {
  const { data, picture } = model.view;
  const group = (/** @type {string} */ name, /** @type {unknown} */ controls) =>
    html`<div role="group" aria-label="${name} settings">
      <strong>${name}</strong>
      <div class="offers">${controls}</div>
    </div>`;
  const takesFeatures = data && picture?.kind === "map" && !model.wanted.data.table;
  return html`<div class="settings">
    ${data ? group("Data", dataSettings(model)) : null}
    ${takesFeatures ? group("Inputs", featureSettings(model)) : null}
    ${data ? group("Training", trainingSettings(model)) : null}
    ${group("Weights", weightSettings(model))}
  </div>`;
}
