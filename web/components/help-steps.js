// The later steps of help, each on request: why it is wrong, and then the change.
import { html } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { until } from "lit/directives/until.js";
import { say } from "../words.js";
import { define, Part } from "./part.js";
import { rich } from "./text.js";

/** @typedef {{code: string, fix: string, apply?: () => void}} Change `code` is what was run */

class ChangeStep extends Part {
  static properties = { change: {}, drawing: { state: true } };

  constructor() {
    super();
    /** @type {Change} */
    this.change = /** @type {any} */ (null);
    /** @type {Promise<typeof import("./line-diff.js")> | null} */
    this.drawing = null;
  }

  render() {
    const { code, fix, apply } = this.change;
    const shown = this.drawing?.then(
      ({ lineDiff }) =>
        html`${lineDiff(code, fix)}
          <div class="offers">
            ${apply ? html`<button @click=${apply}>${say("Make this change")}</button>` : null}
          </div>`,
      () =>
        html`<p class="soft">
          ${say("The change could not be loaded. Reload the page to try again.")}
        </p>`,
    );
    return html`<details class="step" @toggle=${() => (this.drawing ??= import("./line-diff.js"))}>
      <summary>${say("Show the change")}</summary>
      ${until(shown)}
    </details>`;
  }
}

define("forward-lab-change-step", ChangeStep);

/** A new diagnosis starts with its steps closed. @param {Diagnosis} diagnosis @param {Change} [change] */
export function helpSteps(diagnosis, change) {
  const last =
    change && html`<forward-lab-change-step .change=${change}></forward-lab-change-step>`;
  const steps = diagnosis.why
    ? html`<details class="step">
        <summary>${say("Why?")}</summary>
        <p>${rich(diagnosis.why)}</p>
        ${last}
      </details>`
    : last;
  return keyed(diagnosis, steps);
}
