// The stages of any computation: the reference's values, with the learner's under them.

import { html, svg } from "lit";
import { select } from "../../components/controls.js";
import { define } from "../../components/part.js";
import { format, sayRich, shapeText } from "../../components/text.js";
import { addStyles } from "../../styles/sheet.js";
import css from "../../styles/stages.css";
import { isolated, say, sayCount } from "../../words.js";
import { Figure } from "../figure.js";
import { heatMap, largest } from "../heat-map.js";

addStyles(css);

/**
 * @typedef {{shape: number[], cells: Cell[][], wrong?: boolean[][] | null, part: string | null}} Values
 * @typedef {Values & {right: boolean, transposed: boolean, span: Span | null}} Yours
 * @typedef {Values & {name: string, first?: boolean, loopGoesOn: boolean, yours?: Yours}} Stage
 */

const MOST_WRITTEN = 4; // rows or columns; a larger value is drawn as a heat map
const MAP_SIDE = 96;

/** @param {Cell[][]} cells */
const finite = (cells) =>
  cells.map((row) => row.map((cell) => (typeof cell === "number" ? cell : 0)));

/** @param {Values} values */
const numbers = ({ cells, wrong }) =>
  html`<div class="numbers" .style=${`--columns:${cells[0].length}`}>
    ${cells.map((row, top) =>
      row.map((cell, left) =>
        wrong?.[top][left]
          ? html`<span class="wrong differs">${format(cell, 3)}</span>`
          : html`<span>${format(cell, 3)}</span>`,
      ),
    )}
  </div>`;

/** @param {Values} values @param {number} reach @param {string} label */
function map({ cells, wrong }, reach, label) {
  const side = Math.min(16, MAP_SIDE / Math.max(cells.length, cells[0].length));
  const [width, height] = [cells[0].length * side, cells.length * side];
  const crosses = cells.flatMap((row, top) =>
    row.flatMap((_, left) =>
      wrong?.[top][left] ? `M${(left + 0.5) * side + 1} ${(top + 0.5) * side + 1}h0` : [],
    ),
  );
  const differing = sayCount(
    crosses.length,
    "{picture}, and {count} of its entries differs",
    "{picture}, and {count} of its entries differ",
    { picture: label },
  );
  return html`<svg
    width=${width + 2}
    height=${height + 2}
    role="img"
    aria-label=${crosses.length ? differing : label}
  >
    ${heatMap(finite(cells), { x: 1, y: 1, width, height }, reach)}
    ${svg`<path class="differing" stroke-width=${side / 2.6} d=${crosses.join("")} />`}
  </svg>`;
}

/** @param {Values} values @param {Stage} stage */
function picture(values, stage) {
  const small = Math.max(values.cells.length, values.cells[0].length) <= MOST_WRITTEN;
  const blanks = { name: stage.name, shape: shapeText(values.shape) };
  const label =
    values === stage.yours
      ? say("Your {name}, a heat map of shape {shape}", blanks)
      : say("The reference's {name}, a heat map of shape {shape}", blanks);
  return html`${small ? numbers(values) : map(values, largest(finite(stage.cells)), label)}
  ${values.part ? html`<p class="remark">${say("Only {part} is shown.", { part: values.part })}</p>` : null}`;
}

class Stages extends Figure {
  /** @param {Stage} stage */
  #yours(stage) {
    const { yours, shape } = stage;
    if (!yours) return html`<p class="remark">${say("not in your code")}</p>`;
    const point = () => this.emit("show-span", yours.span);
    const leave = () => this.emit("show-span", null);
    const place = yours.span ? say("yours, line {line}", { line: yours.span[0] }) : say("yours");
    const reshaped =
      String(yours.shape) === String(shape) ? "" : ` ${isolated(shapeText(yours.shape))}`;
    return html`<div
      class="theirs"
      role="group"
      aria-label=${say("Your {name}", { name: stage.name })}
      tabindex="0"
      @pointerenter=${point}
      @focus=${point}
      @pointerleave=${leave}
      @blur=${leave}
    >
      <p class="remark ${yours.right ? "right" : "wrong"}">
        ${yours.right ? "✓" : "✕"} ${place}${reshaped}
        <span class="hidden">${yours.right ? say("agrees") : say("differs")}</span>
      </p>
      ${picture(yours, stage)}
      ${yours.transposed ? html`<p class="remark">${say("Yours is transposed.")}</p>` : null}
    </div>`;
  }

  #caption() {
    /** @type {{stages: Stage[], ran: boolean, passes: boolean, fails?: boolean}} */
    const { stages, ran, passes, fails } = this.model.view;
    const first = stages.find((stage) => stage.first);
    if (!ran)
      return say("The reference's values, step by step. Run your code to see yours under them.");
    if (passes && fails) return say("This case does not show why your code fails a test.");
    if (passes) return say("Your code agrees with the reference on this case.");
    if (!first) return say("Your code's result does not have the form that the task asks for.");
    const span = first.yours?.span;
    const name = html`<code class="wrong">${first.name}</code>`;
    return span
      ? sayRich("Your values first differ at {name}, on line {line}.", { name, line: span[0] })
      : sayRich("Your values first differ at {name}.", { name });
  }

  render() {
    /** @type {{stages: Stage[], cases: {index: number, name: string}[], case: number, ran: boolean, count: number}} */
    const { stages, cases, case: shown, ran, count } = this.model.view;
    this.hidden = !stages.length;
    /** @type {[number, string][]} */
    const choices = cases.map(({ index, name }) => [index, name]);
    const choose = (/** @type {number} */ index) => this.model.set({ case: index });
    return html`<div class="stages-case">
        ${cases.length > 1 ? select(say("The case that is shown"), choices, shown, choose) : cases[0]?.name}
      </div>
      <ol class="stages">
        ${stages.map(
          (stage) =>
            html`<li class=${stage.first ? "first" : ""}>
              <p><code>${stage.name}</code> ${stage.shape.length ? shapeText(stage.shape) : ""}</p>
              <div>${picture(stage, stage)}</div>
              ${ran ? this.#yours(stage) : null}
              ${stage.loopGoesOn ? html`<p class="remark">${say("Later turns are not shown.")}</p>` : null}
            </li>`,
        )}
      </ol>
      ${count > stages.length ? html`<p class="remark axis">${say("Stages shown: {shown} of {total}.", { shown: stages.length, total: count })}</p>` : null}
      ${this.caption(this.#caption())}`;
  }
}

define("forward-lab-stages", Stages);
