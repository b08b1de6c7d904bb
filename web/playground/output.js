// The function that the network computes: a map for two inputs, a curve for one, or one matrix.
import { html, svg } from "lit";
import { guard } from "lit/directives/guard.js";
import { ARROWS } from "../components/arrow-keys.js";
import { segments, select } from "../components/controls.js";
import { define } from "../components/part.js";
import { format, range, sayRich } from "../components/text.js";
import { axisOver } from "../figures/axis.js";
import { Figure } from "../figures/figure.js";
import { matrix } from "../figures/network/matrices.js";
import { dragging } from "../figures/pixels.js";
import { classColour, plane, shareOf } from "../figures/plane.js";
import { dot, plot } from "../figures/plot.js";
import { grouped, say } from "../words.js";
import { amounts } from "./amount.js";
import { example } from "./examples.js";
import { learning } from "./learning.js";

/** @typedef {import("../figures/plane.js").Box} Box */

/** @param {number} label @param {unknown} name */
const swatch = (label, name) =>
  html`<span class="swatch" .style=${`--colour:${classColour(label)}`}>${name}</span> `;

const brushes = () =>
  /** @type {[number, any][]} */ ([
    ...[say("Orange"), say("Blue"), say("Green"), say("Purple")].map((name, label) => [
      label,
      swatch(label, html`<span class="hidden">${name}</span>`),
    ]),
    [-1, say("Rub out")],
  ]);
const [DAB_GAP, RUBBER, MAX_PAINTED] = [0.03, 0.05, 2000]; // the first two as shares of the map
const NO_POINTS = /** @type {number[][]} */ ([]);

/** A round number, to about a hundredth of the map. @param {Box} box @param {number[]} shares */
const pointAt = (box, [across, down]) =>
  [across, 1 - down].map((share, axis) => {
    const [low, high] = box[axis];
    const step = 5 * 10 ** Math.floor(Math.log10((high - low) / 500));
    return Number((Math.round((low + share * (high - low)) / step) * step).toPrecision(12));
  });

class OutputFigure extends Figure {
  static properties = { brush: { state: true } };

  #strokes = 0;

  constructor() {
    super();
    this.brush = 1;
  }

  get #model() {
    return /** @type {import("./model.js").PlaygroundModel} */ (
      /** @type {unknown} */ (this.model)
    );
  }

  /** @returns {number[]} the raw inputs that the diagram follows */
  get #point() {
    const { wanted, view } = this.#model;
    const row = wanted.inputs?.[0];
    return row && row.length === view.point.length ? row : view.point;
  }

  /** @param {Box} box @param {number[]} at shares of the map @param {boolean} first */
  #paint(box, at, first) {
    const { points } = this.#model.wanted.data;
    const distance = (/** @type {number[]} */ point) =>
      Math.hypot(...shareOf(box, point).map((share, axis) => share - at[axis]));
    if (first) this.#strokes += 1;
    let next = points.filter((point) => this.brush >= 0 || distance(point) > RUBBER);
    if (this.brush >= 0 && (first || distance(points.at(-1) ?? []) > DAB_GAP))
      next = [...points, [...pointAt(box, at), this.brush]];
    if (next.length > MAX_PAINTED)
      this.#model.refuse(
        say("The limit is {limit} painted points. For more, open a CSV file.", {
          limit: grouped(MAX_PAINTED),
        }),
      );
    else if (next.length !== points.length)
      this.#model.change({
        patch: { data: { points: next } },
        edit: { kind: "paint" },
        key: `stroke ${this.#strokes}`,
      });
  }

  /** @param {{values: string, classes?: string, box: Box, range?: number[]}} picture */
  #map(picture) {
    const { box } = picture;
    const { wanted, view } = this.#model;
    const painting = wanted.data?.source === "painted" && this.hasAttribute("trains");
    const move = (/** @type {number[]} */ at) => this.#model.set({ inputs: [pointAt(box, at)] });
    const drag = dragging((at, first) => (painting ? this.#paint(box, at, first) : move(at)));
    const at = shareOf(box, this.#point);
    const inside = at.every((share) => Math.abs(share - 0.5) < 0.51);
    const onKey = (/** @type {KeyboardEvent} */ event) => {
      const arrow = ARROWS[event.key];
      if (arrow) move(at.map((share, axis) => Math.max(0, Math.min(share + arrow[axis] / 30, 1))));
      else if (painting && event.key === "Enter") this.#paint(box, at, true);
      else return;
      event.preventDefault();
    };
    const [across, up] = view.data?.names ?? ["x₁", "x₂"];
    const [[left, right], [bottom, top]] = box.map((ends) => amounts(ends));
    const blanks = { across, up, left, right, bottom, top };
    const axes =
      String(box[0]) === String(box[1])
        ? say("{across} across, {left} to {right}; {up} up.", blanks)
        : say("{across} across, {left} to {right}; {up} up, {bottom} to {top}.", blanks);
    const clear = () =>
      this.#model.change({ patch: { data: { points: [] } }, edit: { kind: "paint" } });
    return html`${
        painting
          ? html`<div class="offers">
              ${segments(say("Brush"), brushes(), this.brush, (brush) => (this.brush = brush))}
              <button @click=${clear}>${say("Clear")}</button>
            </div>`
          : null
      }
      <div
        class="plane large"
        role="application"
        tabindex="0"
        aria-label="${say("The output for each pair of inputs. Arrow keys move the marked point.")}${painting ? ` ${say("Enter paints there.")}` : ""}"
        @pointerdown=${drag}
        @pointermove=${drag}
        @keydown=${onKey}
      >
        ${plane({ ...picture, points: view.data?.points ?? NO_POINTS, graded: !view.data?.classes })}
        ${inside ? html`<span class="cursor" .style=${`left:${at[0] * 100}%;top:${at[1] * 100}%`}></span>` : null}
      </div>
      <p class="remark">
        ${painting && !wanted.data.points.length ? say("Click or drag on the map to paint points.") : null}
        ${axes} ${this.#key(picture)}
        ${inside ? null : say("The input ({values}) is outside the map.", { values: this.#point.map((value) => format(value)).join(", ") })}
      </p>`;
  }

  /** @param {{range?: number[]}} picture */
  #key({ range: shades }) {
    const { data, scores } = this.#model.view;
    const hollow = scores?.test ? ` ${say("Hollow points are for testing.")}` : "";
    if (data?.classes && data.names) {
      /** @type {string[]} */
      const names = data.classes.slice(0, 8);
      return [names.map((name, label) => swatch(label, name)), hollow];
    }
    if (!shades || data?.classes) return hollow;
    const [low, middle, high] = amounts(shades);
    return (
      say("Striped orange is {low}, clear is {middle} and blue is {high}.", { low, middle, high }) +
      hollow
    );
  }

  /** @param {{box: Box, ys: Cell[], pieces: Cell[][]}} picture */
  #curve({ box: [[left, right]], ys, pieces }) {
    const { pass, output, data } = this.#model.view;
    /** @type {number[][]} */
    const points = data?.points ?? NO_POINTS;
    const along = (/** @type {Cell[]} */ values) =>
      values.map((_, index) => left + ((right - left) * index) / (values.length - 1));
    const y = axisOver([...ys, ...points.map((point) => point[1])], points.length > 0);
    const x = axisOver([left, right], true);
    const [input] = this.#point;
    const inside = input >= left && input <= right;
    const height = Number(pass.layers.at(-1).values.cells[0][output]);
    const frame = { width: this.width, left: 48, x };
    const marks = (
      /** @type {import("../figures/plot.js").Place} */ place,
      /** @type {number} */ held,
    ) =>
      points
        .flatMap((point) => (point[3] === held ? `M${place(point[0], point[1])}h0` : []))
        .join("");
    return html`${plot({
      ...frame,
      y,
      height: pieces.length ? 190 : 260,
      label: say("The output for each input"),
      lines: [{ xs: along(ys), ys, kind: "yours" }],
      extra: (place) => [
        guard(
          [points, y.low, y.high, this.width],
          () =>
            svg`<path class="marks held" d=${marks(place, 1)} /><path class="marks" d=${marks(place, 0)} />`,
        ),
        inside && Number.isFinite(height) ? dot(place(input, height)) : null,
      ],
    })}
    ${
      pieces.length
        ? html`${plot({
              ...frame,
              y: axisOver(pieces.flat()),
              height: 130,
              label: say("Each hidden unit's piece of the output"),
              lines: pieces.map((piece) => ({ xs: along(piece), ys: piece, kind: "piece" })),
            })}
            <p class="remark">
              ${say("Each hidden unit's piece: its value times its weight. With the bias, they add up to the curve above.")}
            </p>`
        : null
    }
    ${inside ? null : html`<p class="remark">${say("The input {value} is outside the picture.", { value: format(input) })}</p>`}`;
  }

  /** @param {{weights: Grid, bias: Grid}} single */
  #single({ weights, bias }) {
    const { convention } = this.#model.view.pass;
    const array = (/** @type {string} */ name, /** @type {Grid} */ { shape, cells }) =>
      matrix(
        convention,
        name,
        convention === "rows" ? shape : shape.toReversed(),
        cells.map((row) => row.map((cell) => ({ cell, state: "" }))),
      );
    const code = convention === "rows" ? "X @ W + b" : "W @ X + b";
    return html`<div class="matrices">
      <p>
        ${sayRich("With no activations, the whole network is one layer, `{code}`. This is only a view: scores and exports keep the activations.", { code })}
      </p>
      <div class="equation">${array("W", weights)}${array("b", bias)}</div>
    </div>`;
  }

  render() {
    const model = this.#model;
    const { picture, output, single, pass, data } = model.view;
    const outputs = pass.layers.at(-1).values.shape[1];
    return html`${
      picture && outputs > 1 && !picture.classes
        ? select(
            say("Which output"),
            range(Math.min(outputs, 1000)).map((unit) => [
              unit,
              say("Output {number}", { number: unit + 1 }),
            ]),
            output,
            (unit) => model.lookAt({ output: unit }),
          )
        : null
    }
    ${picture ? html`<div class="function ${picture.kind}-of">${picture.kind === "map" ? this.#map(picture) : this.#curve(picture)}</div>` : null}
    ${example(model)} ${single ? this.#single(single) : null}
    ${picture || single || data ? null : html`<p class="remark">${say("A network with one or two inputs is drawn here as a function.")}</p>`}
    ${data && (this.hasAttribute("trains") || model.kept?.run) ? learning(model, this.width) : null}`;
  }
}

define("forward-lab-function", OutputFigure);
