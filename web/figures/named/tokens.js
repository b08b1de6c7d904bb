// One network applied to each word of a sentence, by itself.

import { html } from "lit";
import { select } from "../../components/controls.js";
import { define } from "../../components/part.js";
import { format } from "../../components/text.js";
import { say } from "../../words.js";
import { Figure } from "../figure.js";
import { heatMap, largest } from "../heat-map.js";

class Tokens extends Figure {
  render() {
    /**
     * @type {{vocabulary: string[], words: string[], inputs: Cell[][], hidden: Cell[][], outputs:
     *   Cell[][], yours?: Cell[][], right?: boolean[][]}}
     */
    const { vocabulary, words, inputs, hidden, outputs, yours, right } = this.model.view;
    const numbers = (/** @type {Cell[]} */ row) => row.map((cell) => format(cell, 2)).join(", ");
    const width = hidden[0].length * (this.width < 480 ? 8 : 18);
    const row = (/** @type {string} */ word, /** @type {number} */ index) =>
      html`<tr>
        <th scope="row">
          ${select(
            say("Word {number}", { number: index + 1 }),
            vocabulary.map((each) => [each, each]),
            word,
            (chosen) => this.model.set({ [index]: chosen }),
          )}
        </th>
        <td>${numbers(inputs[index])}</td>
        <td>
          <svg width=${width} height="18" role="img" aria-label=${numbers(hidden[index])}>
            ${heatMap([hidden[index]], { x: 0, y: 0, width, height: 18 }, largest(hidden))}
          </svg>
        </td>
        <td>${numbers(outputs[index])}</td>
        ${yours ? html`<td class=${right?.[index].includes(false) ? "wrong differs" : "right"}>${numbers(yours[index])}</td>` : null}
      </tr>`;
    const headings = [
      say("token"),
      say("in ({size})", { size: inputs[0].length }),
      say("widened ({size})", { size: hidden[0].length }),
      say("out ({size})", { size: outputs[0].length }),
      ...(yours ? [say("yours")] : []),
    ];
    return html`<div class="scroll padded">
        <table class="values tokens">
          <tr>
            ${headings.map((heading) => html`<th scope="col">${heading}</th>`)}
          </tr>
          ${words.map(row)}
        </table>
      </div>
      ${this.caption(say("Swap a word: only its own row changes. Every token goes through the same weights, alone."))}`;
  }
}

define("forward-lab-tokens", Tokens);
