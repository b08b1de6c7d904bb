// The network figure: its controls, and what the learner is pointing at.

import { html, nothing } from "lit";
import { ARROWS } from "../../components/arrow-keys.js";
import { segments, select } from "../../components/controls.js";
import { define } from "../../components/part.js";
import { range, shapeText } from "../../components/text.js";
import { say, wording } from "../../words.js";
import { Figure } from "../figure.js";
import { diagram, FORWARDS, keyOf, pickOf } from "./diagram.js";
import { inputControls } from "./inputs.js";
import { layOut } from "./layout.js";
import { matrices } from "./matrices.js";
import { Scene } from "./scene.js";
import { describeStep, drawn } from "./words.js";

/** @typedef {import("./scene.js").Pick} Pick */

/**
 * Rows of the same width as the network's inputs, which a link's may not be.
 * @param {any} rows
 * @param {Grid} inputs
 */
const fits = (rows, { shape }) =>
  Array.isArray(rows) && rows.length === shape[0] && rows.every((row) => row?.length === shape[1]);

export class NetworkFigure extends Figure {
  static properties = Object.fromEntries(
    ["side", "form", "step", "hovered", "picked", "chosenInput"].map((name) => [
      name,
      { state: true },
    ]),
  );

  /**
   * The playground's fields for changing what is picked.
   * @type {((pick: Pick | null) => unknown) | null}
   */
  inspector = null;
  // The diagram that runs backwards replaces these, and `sceneOf`, `sentence` and `below`.
  writing = FORWARDS;
  /** @type {import("./layout.js").Room} */
  room = { under: {}, labels: [[0, 15]] };
  /** @type {(scene: any, active: Pick | null) => unknown} */
  matrices = matrices;
  /** @type {{key: string, layout: import("./layout.js").Layout} | null} */
  #laidOut = null;
  #shownSpan = "null";

  constructor() {
    super();
    this.side = "yours";
    this.form = "network";
    /**
     * `null` until the learner steps.
     * @type {number | null}
     */
    this.step = null;
    /** @type {Pick | null} */
    this.hovered = null;
    /** @type {Pick | null} */
    this.picked = null;
    this.chosenInput = 0;
  }

  showTheirs() {
    Object.assign(this, { side: "yours", step: Number.POSITIVE_INFINITY, picked: null });
    this.scrollIntoView({ block: "nearest" });
  }

  get #scene() {
    const { state } = this.model;
    /** @type {NetworkView} */
    const { pass, yours } = this.model.view;
    const inputs = fits(state.inputs, pass.inputs) ? state.inputs : pass.inputs.cells;
    const chosen = pass.inputs.cells[state.example] && Number.isInteger(state.example);
    const step = this.step ?? (this.hasAttribute("walk") && !yours ? 1 : Number.POSITIVE_INFINITY);
    const example = chosen
      ? state.example
      : (this.sceneOf(yours, inputs, 0, Number.POSITIVE_INFINITY).earliest?.example ?? 0);
    const scene = this.sceneOf(this.side === "yours" ? yours : undefined, inputs, example, step);
    return Object.assign(scene, { fails: Boolean(this.model.view.fails) });
  }

  /** @param {any} yours @param {Cell[][]} inputs @param {number} example @param {number} step */
  sceneOf(yours, inputs, example, step) {
    return new Scene(this.model.view.pass, yours, inputs, example, step);
  }

  get stepCount() {
    return this.#scene.steps.length;
  }

  get #showsTheirs() {
    return this.side === "yours" && Boolean(this.model.view.yours);
  }

  /**
   * Moving a slider changes no position, so the layout is kept until the weights do.
   * @param {Pass} pass
   */
  #layout(pass) {
    const key = JSON.stringify([
      this.width,
      pass.layers.map(({ weights, activation }) => [weights, activation]),
    ]);
    if (this.#laidOut?.key !== key)
      this.#laidOut = {
        key,
        layout: layOut(pass, this.width, this.room, !this.hasAttribute("still")),
      };
    return this.#laidOut.layout;
  }

  /**
   * A pick can outlive the network that it was made in.
   * @param {Pass} pass
   * @param {Pick | null} pick
   */
  #inside({ layers }, pick) {
    const [inputs, units] = layers[pick?.layer ?? -1]?.weights.shape ?? [0, 0];
    return pick && pick.unit < units && (pick.from ?? 0) < inputs ? pick : null;
  }

  /** @param {Event} event @returns {Pick | null} */
  #pickAt(event) {
    const target = /** @type {Element} */ (event.target).closest(
      "[data-pick], [data-map], [data-strip]",
    );
    if (!(target instanceof SVGElement)) return null;
    if (target.dataset.pick) return pickOf(target.dataset.pick);
    const { left, top, width, height } = (
      target.querySelector(".outline") ?? target
    ).getBoundingClientRect();
    const { clientX, clientY } = /** @type {PointerEvent} */ (event);
    const layer = Number(target.dataset.map ?? target.dataset.strip);
    const [inputs, units] = this.model.view.pass.layers[layer].weights.shape;
    const along = (/** @type {number} */ share, /** @type {number} */ count) =>
      Math.max(0, Math.min(Math.floor(share * count), count - 1));
    const unit = along((clientY - top) / height, units);
    return target.dataset.map
      ? { layer, unit, from: along((clientX - left) / width, inputs) }
      : { layer, unit };
  }

  /**
   * Up and down stay among one layer's weights or units; left and right change between those.
   * @param {KeyboardEvent} event
   */
  #onKey(event) {
    const move = ARROWS[event.key];
    if (event.key === "Escape") this.picked = null;
    if (!move || !(event.target instanceof SVGElement)) return;
    event.preventDefault();
    /** @type {SVGElement[][]} */
    const sparse = [];
    for (const item of /** @type {NodeListOf<SVGElement>} */ (
      this.querySelectorAll("[data-pick][tabindex]")
    )) {
      const { layer, from } = pickOf(item.dataset.pick ?? "");
      (sparse[2 * layer + Number(from === undefined)] ??= []).push(item);
    }
    const columns = sparse.filter(Boolean);
    const now = columns.findIndex((column) =>
      column.includes(/** @type {SVGElement} */ (event.target)),
    );
    const column = columns[now < 0 ? 0 : now + move[0]];
    const row = now < 0 || move[0] ? 0 : columns[now].indexOf(event.target) + move[1];
    column?.[row]?.focus();
  }

  /** @param {Scene} scene */
  #toolbar(scene) {
    const { yours } = this.model.view;
    const goTo = (/** @type {number} */ step) =>
      Object.assign(this, {
        step: Math.max(0, Math.min(step, scene.steps.length - 1)),
        picked: null,
      });
    return html`<div class="toolbar">
        ${
          this.model.view.cases
            ? segments(
                say("Whose numbers"),
                [
                  ["reference", say("Reference")],
                  ["yours", say("Your code"), !yours],
                ],
                this.#showsTheirs ? "yours" : "reference",
                (side) => (this.side = side),
              )
            : null
        }
        ${segments(
          say("View"),
          [
            ["network", say("Network")],
            ["matrices", say("Matrices")],
          ],
          this.form,
          (form) => (this.form = form),
        )}
        <div class="actions">
          <button
            aria-label=${say("Previous step")}
            aria-disabled=${!scene.step}
            @click=${() => goTo(scene.step - 1)}
          >
            ‹
          </button>
          <span class="soft"
            >${say("Step {step} of {steps}", { step: scene.step + 1, steps: scene.steps.length })}</span
          >
          <button
            aria-label=${scene.finished ? say("Step through from the start") : say("Next step")}
            title=${scene.finished ? say("Step through from the start") : nothing}
            @click=${() => goTo(scene.finished ? 0 : scene.step + 1)}
          >
            ${scene.finished ? "↺" : "›"}
          </button>
        </div>
      </div>
      ${
        this.hasAttribute("walk")
          ? html`<div class="walk">
              ${segments(
                say("Stage"),
                scene.steps.map((step, index) => [
                  index,
                  `${step ? scene.formula(step.layer, step.side)[0] : scene.pass.inputName} ${shapeText(scene.shapeOf(step?.layer ?? -1))}`,
                ]),
                scene.step,
                goTo,
              )}
            </div>`
          : null
      }`;
  }

  /** @param {Scene} scene */
  #legend(scene) {
    /** @type {NetworkView} */
    const { cases = [], case: shown, pass } = this.model.view;
    const examples = pass.inputs.cells.length;
    const [label, option] =
      pass.inputShape?.length === 3
        ? [say("Token"), wording("Token {number} of {total}")]
        : [say("Example"), wording("Example {number} of {total}")];
    return html`<div class="legend">
      <span class="key positive">${say("positive")}</span
      ><span class="key negative">${say("negative")}</span>
      ${scene.hasUnformed ? html`<i>${say("italic: a value your code never forms")}</i>` : null}
      ${pass.layers.some(({ weights }) => weights.steps.some((step) => step > 1)) ? html`<span>${say("Large weight maps show an even sample.")}</span>` : null}
      <span class="actions">
        ${
          cases.length > 1
            ? select(
                say("Case"),
                cases.map(({ index, name }) => [index, name]),
                shown,
                (index) => this.model.set({ case: index, inputs: null, example: null }),
              )
            : null
        }
        ${
          examples > 1
            ? select(
                label,
                range(examples).map((index) => [
                  index,
                  say(option, { number: index + 1, total: pass.inputs.shape[0] }),
                ]),
                scene.example,
                (example) => this.model.set({ example }),
              )
            : null
        }
      </span>
    </div>`;
  }

  /** @param {Scene} scene @param {import("./layout.js").Column | null} column */
  #inputs(scene, column) {
    if (this.hasAttribute("still")) return null;
    if (!fits(scene.inputs, scene.pass.inputs)) return null; // too large to have come over whole
    return inputControls(scene, column, {
      chosen: this.chosenInput,
      choose: (unit) => (this.chosenInput = unit),
      change: (unit, value) => {
        const now = this.#scene;
        this.model.set({
          case: this.model.view.case,
          example: now.example,
          inputs: now.inputs.with(now.example, now.inputs[now.example].with(unit, value)),
        });
      },
    });
  }

  /** @param {Scene} scene @param {Pick | null} active */
  sentence(scene, active) {
    const { describe } = this.writing;
    if (active) return describe(scene, active);
    const stepped = !scene.finished || (this.step === scene.step && !scene.firstWrong);
    return stepped
      ? describeStep(scene)
      : describe(scene, scene.firstWrong ?? { layer: scene.pass.layers.length - 1, unit: 0 });
  }

  /** @param {Scene} _scene @returns {unknown} */
  below(_scene) {
    return null;
  }

  updated() {
    const scene = this.#scene;
    const pick = this.#inside(scene.pass, this.hovered ?? this.picked);
    const stage = pick
      ? { layer: pick.layer, side: scene.sideOf(pick) }
      : this.step === scene.step && scene.steps[scene.step];
    const span = (stage && this.model.view.yours?.[stage.layer][stage.side]?.span) || null;
    if (String(span) !== this.#shownSpan) this.emit("show-span", span);
    this.#shownSpan = String(span);
  }

  render() {
    const scene = this.#scene;
    const layout = this.#layout(scene.pass);
    const picked = this.#inside(scene.pass, this.picked);
    const active = this.#inside(scene.pass, this.hovered) ?? picked;
    const inside = this.form === "network" && layout.slidersInside;
    const hover = (/** @type {Pick | null} */ pick) =>
      keyOf(pick) === keyOf(this.hovered) || (this.hovered = pick);
    const pick = (/** @type {Event} */ event) =>
      event.target instanceof SVGElement &&
      Object.assign(this, { picked: this.#pickAt(event), hovered: null });
    const elsewhere =
      scene.earliest && !scene.firstMistake
        ? say("Your first wrong value is in example {number}.", {
            number: scene.earliest.example + 1,
          })
        : null;
    const problem =
      this.#showsTheirs && !active && this.step !== scene.step
        ? (this.model.view.problem ?? elsewhere)
        : null;
    return html`${this.#toolbar(scene)}
      ${
        this.form === "matrices"
          ? this.matrices(scene, picked)
          : html`<div
              class="stage ${this.behind ? "behind" : ""}"
              @click=${pick}
              @focusin=${pick}
              @keydown=${this.#onKey}
              @pointermove=${(/** @type {PointerEvent} */ event) => event.pointerType === "mouse" && hover(this.#pickAt(event))}
              @pointerleave=${() => hover(null)}
            >
              ${inside ? this.#inputs(scene, layout.columns[0]) : null}${diagram(scene, layout, active, this.writing)}
            </div>`
      }
      ${this.below(scene)} ${inside ? null : this.#inputs(scene, null)} ${this.#legend(scene)}
      <p class="caption" aria-live=${this.step === null ? "off" : "polite"}>
        ${this.behind ?? problem ?? drawn(this.sentence(scene, active))}
      </p>
      ${this.inspector?.(picked)}`;
  }
}

define("forward-lab-network", NetworkFigure);
