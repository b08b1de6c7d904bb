// A number field that follows its value, except while it is being typed in.
import { html, noChange } from "lit";
import { Directive, directive } from "lit/directive.js";
import { fieldOf } from "./controls.js";

const unlessTyping = directive(
  class extends Directive {
    /** @param {number} value @returns {unknown} */
    render(value) {
      return String(Number(Math.abs(value) < 1e4 ? value.toPrecision(6) : value.toFixed(2)));
    }

    /** @param {any} part @param {[number]} values */
    update({ element }, [value]) {
      if (!element.matches(":focus")) element.value = this.render(value);
      element.style.setProperty("--letters", element.value.length || 1);
      return noChange;
    }
  },
);

/**
 * @param {string} label
 * @param {number} value
 * @param {(value: number) => void} change
 */
export function numberField(label, value, change) {
  const onInput = (/** @type {Event} */ event) => {
    const typed = fieldOf(event).valueAsNumber;
    if (Number.isFinite(typed)) change(typed);
  };
  const onBlur = (/** @type {Event} */ event) => {
    if (!fieldOf(event).value) fieldOf(event).value = String(value);
  };
  return html`<input
    type="number"
    step="any"
    aria-label=${label}
    .value=${unlessTyping(value)}
    @input=${onInput}
    @blur=${onBlur}
  />`;
}
