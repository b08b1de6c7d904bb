// A pad to draw a digit on, and what a network reads there.

import { html, svg } from "lit";
import { sayRich } from "../components/text.js";
import { isolated, say } from "../words.js";
import { lettersIn } from "./labels.js";
import { dragging, pixels } from "./pixels.js";

const PAD = 200;

/** @param {Record<string, any>} state @returns {number[][][]} */
const strokesIn = ({ strokes }) =>
  Array.isArray(strokes) && strokes.every(Array.isArray) ? strokes : [];

/** @param {import("../state/figure-model.js").FigureModel} model @param {unknown} [beside] */
export function pad(model, beside) {
  const draw = dragging((at, first) => {
    const point = at.map((share) => Math.round(share * PAD));
    const strokes = strokesIn(model.state);
    model.set({
      strokes: first ? [...strokes, [point]] : strokes.with(-1, [...(strokes.at(-1) ?? []), point]),
    });
  });
  const strokes = strokesIn(model.state);
  const invitation = say("Draw a digit here");
  const size = Math.min(16, (1.5 * PAD) / lettersIn(invitation));
  return html`<div>
    <svg
      class="pad"
      viewBox="0 0 ${PAD} ${PAD}"
      role="img"
      aria-label=${say("Drawing pad. Without a pointer, pick a test digit below instead.")}
      @pointerdown=${draw}
      @pointermove=${draw}
    >
      ${strokes.length ? strokes.map((stroke) => svg`<path d="M${stroke.join("L")}h0" />`) : svg`<text x="100" y="100" font-size=${size}>${isolated(invitation)}</text>`}
    </svg>
    <button @click=${() => model.set({ strokes: [] })}>${say("Clear")}</button> ${beside}
  </div>`;
}

/**
 * @param {{pixels: string, label: number | null, guess: number, probabilities: Cell[]}} digit
 * @param {boolean} announced
 */
export function reading({ pixels: seen, label, guess, probabilities }, announced = true) {
  const bar = (/** @type {Cell} */ share, /** @type {number} */ digit) =>
    html`<li class=${digit === guess ? "best" : ""}>
      <span class="bar" .style=${`height:${Math.min(Number(share), 1) * 64}px`}></span>${digit}<span
        class="hidden"
        >: ${Math.round(Number(share) * 100)}%</span
      >
    </li>`;
  const blanks = { guess: html`<strong>${guess}</strong>`, label };
  const verdict =
    label === null
      ? sayRich("Read as {guess}", blanks)
      : label === guess
        ? sayRich("Read as {guess}, rightly", blanks)
        : sayRich("Read as {guess}, but it is a {label}", blanks);
  return html`<div class="reading">
    <div>
      ${pixels(seen, "ink")}
      <p aria-live=${announced ? "polite" : "off"}>${verdict}</p>
    </div>
    <ol class="bars" aria-label=${say("Probability of each digit")}>
      ${probabilities.map(bar)}
    </ol>
  </div>`;
}
