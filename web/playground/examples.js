// Data that is pictures: the one that goes through the network, and what it is read as.
import { html } from "lit";
import { reading } from "../figures/digit-pad.js";
import { say } from "../words.js";

/** @param {import("./model.js").PlaygroundModel} model */
export function example(model) {
  const { example: shown, data } = model.view;
  if (!shown) return null;
  const turn = (/** @type {number} */ by) =>
    model.lookAt({ example: (model.look.example + by + data.rows) % data.rows });
  return html`<div class="example">
    ${reading(shown, !model.playing)}
    <div class="offers">
      <button @click=${() => turn(-1)}>${say("Previous digit")}</button>
      <button @click=${() => turn(1)}>${say("Next digit")}</button>
    </div>
  </div>`;
}
