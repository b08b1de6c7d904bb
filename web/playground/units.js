// The network as it learns: a small picture of what each unit computes, and the weights between.
import { html, svg } from "lit";
import { guard } from "lit/directives/guard.js";
import { define } from "../components/part.js";
import { format, range, subscript } from "../components/text.js";
import { Figure } from "../figures/figure.js";
import { shadesOf, shading } from "../figures/plane.js";
import { grouped, say } from "../words.js";

const MAX_TILES = 10; // as in function.py
const [MARGIN, MIN_GAP, LETTER] = [14, 14, 7.2];

/**
 * The path along which a square of values crosses zero, one cell at a time.
 * @param {Int8Array} values
 */
function zeroLine(values) {
  const side = Math.sqrt(values.length);
  const corners = [0, 1, side + 1, side, 0];
  let path = "";
  for (let cell = 0; cell < values.length - side; cell++) {
    if (cell % side === side - 1) continue;
    for (let corner = 0, crossings = 0; corner < 4; corner++) {
      const [from, to] = [cell + corners[corner], cell + corners[corner + 1]];
      if (values[from] > 0 === values[to] > 0) continue;
      const share = values[from] / (values[from] - values[to]);
      const along = (/** @type {number} */ start, /** @type {number} */ end) =>
        ((start + (end - start) * share + 0.5) / side).toFixed(3);
      const [x, y] = [along(from % side, to % side), along((from / side) | 0, (to / side) | 0)];
      path += `${crossings++ % 2 ? "L" : "M"}${x} ${y}`;
    }
  }
  return path;
}

/** @param {string} d @param {string} kind */
const line = (d, kind) => html`<svg viewBox="0 0 1 1"><path class=${kind} d=${d} /></svg>`;

/**
 * One picture for each unit of a column.
 * @param {string} kind
 * @param {{values: string, sums?: string | null}} column
 * @param {number} count
 */
function pictures(kind, { values, sums }, count) {
  const split = (/** @type {string} */ encoded) => {
    const all = shadesOf(encoded);
    const each = all.length / count;
    return range(count).map((unit) => all.subarray(unit * each, (unit + 1) * each));
  };
  const switches = sums ? split(sums) : null;
  return split(values).map((shades, unit) => {
    if (kind === "map")
      return [shading(shades, 48), switches && line(zeroLine(switches[unit]), "switch")];
    const points = [...shades].map((shade, i) => `${i / (shades.length - 1)} ${0.5 - shade / 310}`);
    return line(`M${points.join("L")}`, "trace");
  });
}

class UnitsFigure extends Figure {
  get #model() {
    return /** @type {import("./model.js").PlaygroundModel} */ (
      /** @type {unknown} */ (this.model)
    );
  }

  /** @param {number[]} sizes @param {number} labelRoom @param {number} endRoom */
  #layOut(sizes, labelRoom, endRoom) {
    const counts = sizes.map((size) => Math.min(size, MAX_TILES));
    const tallest = Math.max(...counts);
    const room = this.width - labelRoom - endRoom;
    const pitch = Math.min(
      Math.max(420 / tallest, 42),
      76,
      Math.max(room / sizes.length / 1.25, 36),
    );
    const side = Math.round(pitch * (this.#model.view.picture ? 0.84 : 0.6));
    const gap = Math.max((room - side * sizes.length) / (sizes.length - 1), MIN_GAP);
    const body = Math.max(tallest * pitch, this.width > 500 ? 300 : 0);
    return {
      side,
      counts,
      width: Math.floor(labelRoom + endRoom + side + (side + gap) * (sizes.length - 1)),
      height: body + 2 * MARGIN + (Math.max(...sizes) > MAX_TILES ? 14 : 0),
      x: (/** @type {number} */ column) => labelRoom + column * (side + gap),
      y: (/** @type {number} */ column, /** @type {number} */ unit) =>
        MARGIN + body / 2 + (unit - (counts[column] - 1) / 2) * pitch,
    };
  }

  render() {
    const { pass, picture, wiring, health, data } = this.#model.view;
    /** @type {number[]} */
    const sizes = [pass.inputs, ...pass.layers.map((/** @type {PassLayer} */ l) => l.sums)].map(
      ({ shape }) => shape[1],
    );
    const names = range(Math.min(sizes[0], MAX_TILES)).map(
      (unit) => pass.inputNames?.[unit] ?? `x${subscript(unit + 1)}`,
    );
    const last = sizes.length - 1;
    /** @type {string[]} */
    const classes = data?.classes?.length === sizes[last] ? data.classes.slice(0, MAX_TILES) : [];
    const letters = this.width > 500 ? 14 : 7;
    const roomFor = (/** @type {string[]} */ texts) =>
      MARGIN + Math.max(0, ...texts.map(({ length }) => 6 + Math.min(length, letters) * LETTER));
    const { side, counts, width, height, x, y } = this.#layOut(
      sizes,
      roomFor(names),
      roomFor(classes),
    );
    const wires = (/** @type {Cell[][]} */ cells, /** @type {number} */ layer) =>
      cells.flatMap((row, from) =>
        row.map((cell, unit) => {
          const size = Math.tanh(Math.abs(Number(cell)) / 3) || 0;
          return svg`<path class="wire ${Number(cell) < 0 ? "negative" : "positive"}"
            d="M${x(layer) + side} ${y(layer, from)}L${x(layer + 1)} ${y(layer + 1, unit)}"
            stroke-width=${(0.7 + 3 * size).toFixed(1)} stroke-opacity=${(0.35 + 0.55 * size).toFixed(2)}
            @click=${() => this.emit("pick", { layer, unit, from })}><title>${format(cell)}</title></path>`;
        }),
      );
    const tiles = (/** @type {number} */ count, /** @type {number} */ column) => {
      const drawn = picture ? pictures(picture.kind, picture.tiles[column], count) : [];
      return range(count).map(
        (unit) =>
          html`<div
            class="plane tile ${picture ? "" : "bare"} ${health?.dead[column - 1]?.includes(unit) ? "dead" : ""}"
            data-note=${say("dead")}
            .style=${`left:${x(column)}px;top:${y(column, unit) - side / 2}px;width:${side}px`}
            @click=${() => column && this.emit("pick", { layer: column - 1, unit })}
          >
            ${drawn[unit]}
          </div>`,
      );
    };
    const nameIn =
      (/** @type {number} */ column) =>
      (/** @type {string} */ text, /** @type {number} */ unit) => {
        const short = text.length > letters ? `${text.slice(0, letters - 1)}…` : text;
        return svg`<text class="small ${column ? "start" : "end"}" x=${x(column) + (column ? side + 5 : -5)} y=${y(column, unit)}>${short}<title>${text}</title></text>`;
      };
    const more = (/** @type {number} */ size, /** @type {number} */ column) =>
      size > MAX_TILES
        ? svg`<text class="small" x=${x(column) + side / 2} y=${height - 12}>+${grouped(size - MAX_TILES)}</text>`
        : null;
    const switches =
      picture?.kind === "map" && picture.tiles.some((/** @type {any} */ t) => t.sums);
    const drawing = () =>
      html`<div
        class="wiring"
        role="img"
        aria-label=${say("A network of {sizes} units, with a small picture of each. Numbers has its values.", { sizes: sizes.join(", ") })}
        .style=${`width:${width}px`}
      >
        <svg width=${width} height=${height}>
          ${wiring.map(wires)}${names.map(nameIn(0))}${classes.map(nameIn(last))}${sizes.map(more)}
        </svg>
        ${counts.map(tiles)}
      </div>`;
    return html`<div class="stage" tabindex=${width > this.width ? 0 : -1}>
        ${guard([wiring, this.width], drawing)}
      </div>
      <div class="legend">
        <span class="key positive">${say("positive")}</span
        ><span class="key negative">${say("negative")}</span>
        <span>
          ${picture?.kind === "map" ? say("Each square maps one unit's value.") : null}
          ${picture?.kind === "curve" ? say("Each square plots one unit's value.") : null}
          ${switches ? say("A ReLU's line is where its sum is 0.") : null}
          ${say("Click a weight to change it.")}
        </span>
      </div>`;
  }
}

define("forward-lab-units", UnitsFigure);
