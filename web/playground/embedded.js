// <forward-lab network="…">: an author's own network as a figure, or as a playground that trains.
import { html } from "lit";
import "../components/python-status.js";
import { saveState } from "../components/saving.js";
import { whenNear } from "../components/when-near.js";
import { crc32 } from "../crc32.js";
import { fetchFile, siteRoot } from "../site.js";
import { claimKey } from "../state/draft-key.js";
import { Progress, playgroundStore } from "../state/progress.js";
import { Store } from "../state/store.js";
import { vault } from "../state/vault.js";
import { say } from "../words.js";
import { offSwitch } from "./controls.js";
import { showPlaygroundHistory } from "./history.js";
import { PlaygroundModel } from "./model.js";
import { notices } from "./notices.js";
import { MAX_FILE_BYTES, TOO_LARGE } from "./opening.js";
import { SavedState } from "./saved.js";
import "./trainer.js";

const MAX_ROWS = 250_000; // as in table.py

/** @param {string} source an address, or the network's JSON itself */
async function fileOf(source) {
  if (source.startsWith("{")) return new Blob([source]);
  const response = await fetchFile(new URL(source, document.baseURI));
  if (Number(response.headers.get("Content-Length")) > MAX_FILE_BYTES) {
    response.body?.cancel();
    throw new Error(say(TOO_LARGE));
  }
  return response.blob();
}

/** @param {string} text the `training` attribute */
function settingsIn(text) {
  try {
    const { data, training, seeded } = JSON.parse(text || "{}");
    return { data: { ...data, table: null }, training, seeded };
  } catch {
    throw new Error(
      say("The `training` attribute is not JSON. Copy it from the playground's Export."),
    );
  }
}

/** @param {any} options of `train()`, as a page gave them */
function checked({ rows, targets, epochs = 1, learningRate = 0.03, batchSize = 10 }) {
  for (const [name, value] of Object.entries({ rows, targets }))
    if (!Array.isArray(value) || value.length > MAX_ROWS)
      throw new Error(`\`${name}\` must be a list of at most 250,000 rows.`);
  if (!Number.isInteger(epochs) || epochs < 0)
    throw new Error("`epochs` must be a whole number, 0 or more.");
  if (!Number.isInteger(batchSize) || batchSize < 1)
    throw new Error("`batchSize` must be a whole number, 1 or more.");
  if (!(typeof learningRate === "number" && learningRate >= 0 && learningRate <= 1e6))
    throw new Error("`learningRate` must be a number from 0 to 1,000,000.");
  const listed = (/** @type {string} */ _, /** @type {any} */ value) =>
    ArrayBuffer.isView(value) ? Array.from(/** @type {Float64Array} */ (value)) : value;
  const file = new Blob([JSON.stringify({ rows, targets }, listed)]);
  return { file, epochs, rate: learningRate, batch: Math.min(batchSize, MAX_ROWS) };
}

export class EmbeddedNetwork {
  #model = new PlaygroundModel();
  #host;
  #signal;
  /** What the reader makes with the controls that `training` adds. @type {SavedState | null} */
  #saved = null;
  #progress = Object.assign(new Progress(new Store(""), []), {
    playground: playgroundStore(siteRoot),
  });
  /** @type {Promise<unknown> | null} */
  #opening = null;
  /** @type {Promise<unknown>} the calls of `train()`, which take turns */
  #trainings = Promise.resolve();
  #stops = 0;

  /** @param {import("lit").LitElement} host @param {AbortSignal} signal */
  constructor(host, signal) {
    this.#host = host;
    this.#signal = signal;
    for (const source of [this.#model, vault])
      source.addEventListener("change", () => host.requestUpdate(), { signal });
    signal.addEventListener("abort", () => {
      this.#stops += 1;
      this.#model.driver.pause();
      if (this.#model.waiting) this.#model.stop();
    });
    whenNear(host, signal).then(() => this.#open());
  }

  /** @param {string} name */
  #attribute(name) {
    return this.#host.getAttribute(name)?.trim() ?? "";
  }

  async #openOriginal() {
    const list = (/** @type {string} */ name) =>
      this.#attribute(name)
        .toLowerCase()
        .split(/[\s,]+/)
        .filter(Boolean);
    const [inputs, [orientation]] = [list("inputs").map(Number), list("convention")];
    const { seeded, ...settings } = settingsIn(this.#attribute("training"));
    await this.#model.openWeights(
      await fileOf(this.#attribute("network")),
      { activations: list("activations"), answers: { orientation } },
      { ...settings, inputs: inputs.length ? [inputs] : null },
    );
    if (seeded && this.#model.kept)
      await this.#model.change({ patch: { seeded }, redraw: "inputs", passing: true });
  }

  /** What a page's script has trained is left to History, so that the script starts as it did. */
  async #openReaders() {
    const [model, saved] = [this.#model, /** @type {SavedState} */ (this.#saved)];
    const whole = await saved.read();
    if (whole && saved.shelf.current?.savedAt && whole.data.source !== "given") {
      const patch = { code: { forward: "", backward: "" } };
      if (await model.change({ whole, patch, edit: { kind: "restore" }, passing: true }))
        return true;
      if (model.waiting) return true; // for Python
    }
    [model.history, saved.shelf.current] = [[], null];
    return false;
  }

  async #load() {
    if (!this.#attribute("training")) return this.#openOriginal();
    if (!this.#saved) {
      const network = crc32(this.#attribute("network") + this.#attribute("training"));
      const name = claimKey(this.#host, `network ${network}`, this.#signal);
      this.#saved = new SavedState(this.#progress.playground, name, this.#model);
    }
    if (!(await this.#openReaders())) await this.#openOriginal();
    this.#saved.follow(this.#signal);
  }

  #open() {
    this.#opening ??= this.#load().catch((error) => this.#model.refuse(error.message));
    return this.#opening;
  }

  /** @param {number[][]} rows */
  async forward(rows) {
    await this.#open();
    return this.#model.request({ action: "forward", rows });
  }

  /**
   * Plain descent on the rows as they are, in the order given.
   * @param {object} [options]
   * @returns {Promise<number[]>} the loss of each whole epoch
   */
  async train(options) {
    const { file, epochs, rate, batch } = checked(options ?? {});
    const [model, stops] = [this.#model, this.#stops];
    const training = this.#trainings.then(async () => {
      await this.#open();
      const before = await model.settled();
      if (stops !== this.#stops) return [];
      const data = { source: "given", table: { file: model.files.keep(file) }, test: 0 };
      const how = { rate, batch, optimiser: "plain", l1: 0, l2: 0, slow: false };
      if (!(await model.open({ patch: { data, training: how }, edit: { kind: "data" } })))
        throw new Error(model.failure || model.refusal);
      if (stops !== this.#stops || !epochs) return [];
      const { losses, why } = await model.play({ epochs });
      if (!why) return losses;
      // Weights that have blown up would spoil every later call.
      await model.change({ whole: before, passing: true });
      throw new Error(why);
    });
    this.#trainings = training.catch(() => {});
    return training;
  }

  stop() {
    this.#stops += 1;
    this.#model.pause();
  }

  #keeping() {
    const [model, saved, progress] = [this.#model, this.#saved, this.#progress];
    if (!saved?.shelf.current?.savedAt) return null;
    const history = (/** @type {Event} */ { currentTarget }) =>
      showPlaygroundHistory(/** @type {Element} */ (currentTarget), model, saved, progress);
    const original = () => this.#openOriginal().catch((error) => model.refuse(error.message));
    return html`<div class="offers keeping">
      ${saveState(saved.where, progress)}
      <button @click=${history}>${say("History")}</button>
      <button @click=${original}>${say("Show the original")}</button>
    </div>`;
  }

  render() {
    const model = this.#model;
    const retry = () => {
      model.refusal = "";
      if (!model.waiting) this.#opening = null;
      if (model.waiting) model.lookAt({});
      else this.#open();
    };
    if (!model.view) {
      const stuck = model.refusal || model.failure;
      return html`${notices(model) ?? html`<p class="soft placeholder">${model.failure || say("Loading the network…")}</p>`}
      ${stuck ? html`<button @click=${retry}>${say("Try again")}</button>` : html`<forward-lab-python detailed></forward-lab-python>`}`;
    }
    if (this.#saved)
      return html`<forward-lab-trainer .model=${model}></forward-lab-trainer>${this.#keeping()}`;
    const withFunction =
      (model.view.picture || model.view.data) && this.#attribute("show") !== "diagram";
    return html`<div class="opening">
      <forward-lab-network
        class="figure ${model.kept?.features ? "derived" : ""}"
        .model=${model}
      ></forward-lab-network>
      ${
        withFunction
          ? html`<div class="figure beneath">
              <div class="toolbar">${offSwitch(model)}</div>
              <forward-lab-function .model=${model}></forward-lab-function>
            </div>`
          : null
      }
    </div>`;
  }
}
