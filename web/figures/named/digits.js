// The learner's own function on a thousand real digits, and on one that they draw.

import { html } from "lit";
import { segments } from "../../components/controls.js";
import { define } from "../../components/part.js";
import { sayRich } from "../../components/text.js";
import { grouped, say, wording } from "../../words.js";
import { pad, reading } from "../digit-pad.js";
import { Figure } from "../figure.js";
import { pixels } from "../pixels.js";

/** @type {Record<string, string>} */
const REMARKS = {
  random: wording("Same code, random weights. They only guess: about one in ten."),
  trained: wording(
    "Same code, learned weights. Ten hidden units misread some drawings; the wider network has 64.",
  ),
  wide: wording(
    "These 64 hidden units were trained on shifted and slanted digits too. Compare the random weights.",
  ),
};

/** @typedef {{index: number, pixels: string, label: number, guess: number}} Digit */

class Digits extends Figure {
  #gallery() {
    const { gallery, page, pages, onlyWrong } = this.model.view;
    const item = (/** @type {Digit} */ { index, pixels: image, label, guess }) =>
      html` <button
        class=${label === guess ? "" : "wrong"}
        aria-label=${say("{guess}: a {label} read as {guess}", { guess, label })}
        @click=${() => this.model.set({ picked: index, strokes: [] })}
      >
        ${pixels(image, "ink")}<span>${label === guess ? "" : "✕"}${guess}</span>
      </button>`;
    const turn = (/** @type {number} */ by) =>
      this.model.set({ page: (page + by + pages) % pages });
    return html`<div class="toolbar">
        ${segments(
          say("Which digits"),
          [
            [false, say("All")],
            [true, say("Wrong ones")],
          ],
          onlyWrong,
          (value) => this.model.set({ onlyWrong: value, page: 0, picked: null }),
        )}
        <div class="actions">
          <button aria-label=${say("Previous digits")} @click=${() => turn(-1)}>‹</button>
          <span class="soft">${say("{page} of {pages}", { page: page + 1, pages })}</span
          ><button aria-label=${say("Next digits")} @click=${() => turn(1)}>›</button>
        </div>
      </div>
      <div class="gallery">${gallery.map(item)}</div>`;
  }

  render() {
    const { network, right, total, byLearner, units } = this.model.view;
    const showUnits = (/** @type {Event} */ { target }) =>
      this.model.set({ showUnits: /** @type {HTMLDetailsElement} */ (target).open });
    /** @type {[string, string][]} */
    const networks = [
      ["random", say("Random")],
      ["trained", say("Trained")],
      ["wide", say("Trained, wider")],
    ];
    const score = {
      share: html`<strong>${((100 * right) / total).toFixed(1)}%</strong>`,
      total: grouped(total),
    };
    return html`<div class="toolbar">
        ${segments(say("Weights"), networks, network, (value) => this.model.set({ network: value, page: 0 }))}
        <span class="accuracy" aria-live="polite"
          >${byLearner ? sayRich("Your code: {share} of {total}", score) : sayRich("The reference: {share} of {total}", score)}</span
        >
      </div>
      <div class="drawing">${pad(this.model)}${reading(this.model.view.current)}</div>
      ${this.#gallery()}
      <details class="padded" @toggle=${showUnits}>
        <summary>${say("Each hidden unit's weights, as a picture")}</summary>
        <p class="remark">
          ${say("Ink on blue raises the unit's sum, and ink on striped orange lowers it.")}
        </p>
        <div class="small-maps">
          ${units.map((/** @type {string} */ unit) => pixels(unit, "centred"))}
        </div>
      </details>
      ${this.caption(say(REMARKS[network]))}`;
  }
}

define("forward-lab-digits", Digits);
