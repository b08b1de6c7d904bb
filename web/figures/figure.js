// The base of every figure: it draws its model's view, and redraws when that or its width changes.

import { html } from "lit";
import { Part } from "../components/part.js";
import { python } from "../runtime/python.js";
import { say } from "../words.js";

export class Figure extends Part {
  /**
   * It may have been set before this class was loaded.
   * @type {import("../state/figure-model.js").FigureModel}
   */
  model = Reflect.get(this, "model");

  /** @param {AbortSignal} signal */
  connected(signal) {
    this.redrawOn(this.model, "change", signal);
    this.watchWidth(signal);
  }

  /** Why the picture does not match the controls, if it does not. */
  get behind() {
    if (this.model.failure)
      return html`${this.model.failure}
        <button @click=${() => this.model.set({})}>${say("Try again")}</button>`;
    return this.model.waiting && python.status.state !== "ready"
      ? say("The numbers will follow as soon as Python has loaded.")
      : null;
  }

  /** What to say where their numbers are the reference's. That vouches only for code that passes. */
  get sameness() {
    return this.model.view.fails
      ? { kind: "", text: say("These inputs do not show why your code fails a test.") }
      : { kind: "right", text: say("Yours matches.") };
  }

  /** @param {unknown} text what the figure shows, which still holds when their code fails */
  caption(text) {
    return html`<p class="caption">${this.behind ?? html`${this.model.view.problem} ${text}`}</p>`;
  }
}
