// The views that are mostly text: bars, a table, marked tokens, a passage and a graph.

import { html, svg } from "lit";
import { format, range } from "../components/text.js";
import { allOf, isolated, say } from "../words.js";
import { CHARACTER, labelsOf } from "./text.js";

const [LINE, PADDING, ACROSS, DOWN] = [16, 8, 28, 12];

const cross = () =>
  html`<span aria-hidden="true"> ✕</span><span class="hidden"> (${say("wrong")})</span>`;

/** @param {Picture} picture @param {number} at */
const markOf = ({ marked, wrong }, at) =>
  `${marked?.includes(at) ? "marked" : ""} ${wrong?.includes(at) ? "wrong" : ""}`;

/** @type {import("./picture.js").Drawer} */
export function barsView(picture) {
  const { values = [], wrong } = picture;
  const labels = labelsOf(picture.labels, picture.x, values.length) ?? [];
  const sizes = values.map((value) => Number(value) || 0);
  const [least, most] = [Math.min(0, ...sizes), Math.max(0, ...sizes)];
  const share = (/** @type {number} */ size) => (100 * size) / (most - least || 1);
  const bar = (/** @type {number} */ size, /** @type {number} */ at) =>
    html`<li class=${markOf(picture, at)}>
      <span class="name"
        >${labels[at].replaceAll(" ", labels[at].trim() ? " " : "␣").replaceAll("\n", "↵")}</span
      >
      <span
        ><i
          class=${size < 0 ? "negative" : "positive"}
          .style=${`margin-left:${share(Math.min(size, 0) - least)}%;width:${share(Math.abs(size))}%`}
        ></i
      ></span>
      <span>${format(values[at], 3)}${wrong?.includes(at) ? cross() : null}</span>
    </li>`;
  return {
    drawing: html`<ol class="bar-list">
      ${sizes.map(bar)}
    </ol>`,
  };
}

/** @type {import("./picture.js").Drawer} */
export function tableView({ header = [], body = [], wrongCells = [], title }) {
  const row = (/** @type {(string | number)[]} */ cells, /** @type {number} */ at) =>
    cells.map((cell, column) => {
      const text = typeof cell === "number" ? format(cell) : cell;
      const isWrong = wrongCells.some(([r, c]) => r === at && c === column);
      if (!column) return html`<th scope="row">${text}</th>`;
      return html`<td class=${isWrong ? "wrong" : ""}>${text}${isWrong ? cross() : null}</td>`;
    });
  return {
    drawing: html`<div
      class="scroll"
      tabindex="0"
      role="group"
      aria-label=${title || say("A table")}
    >
      <table class="values">
        <tr>
          ${header.map((text) => html`<th scope="col">${text}</th>`)}
        </tr>
        ${body.map(
          (cells, at) =>
            html`<tr>
              ${row(cells, at)}
            </tr>`,
        )}
      </table>
    </div>`,
  };
}

/** @type {import("./picture.js").Drawer} */
export function tokensView(picture, _room, cursor) {
  const { pieces = [], weights, wrong } = picture;
  const at = cursor?.[1] ?? -1;
  const token = (/** @type {string} */ text, /** @type {number} */ index) => {
    const shade = Math.max(0, Math.min(Number(weights?.[index]) || 0, 1));
    const kind = `${markOf(picture, index)} ${index === at ? "pointed" : ""}`;
    return html`<span data-at=${index} class=${kind} .style=${`--shade:${shade * 45}%`}
      >${text.replaceAll("\n", "↵")}</span
    >`;
  };
  const facts = [
    weights && isolated(format(weights[at], 3)),
    picture.marked?.includes(at) && say("highlighted"),
    wrong?.includes(at) && say("wrong"),
  ];
  return {
    drawing: html`<p class="pieces">${pieces.map(token)}</p>`,
    size: [1, pieces.length],
    pointed: ({ target }) => [0, Number(/** @type {HTMLElement} */ (target).dataset.at)],
    reading: cursor ? [`[${at}] “${pieces[at]}”`, ...facts].filter(Boolean).join(", ") : "",
  };
}

/** @type {import("./picture.js").Drawer} */
export function passageView({ parts = [], title, unfinished }) {
  const part = (/** @type {string[]} */ [kind, text]) =>
    html`<span class=${kind}
      >${kind === "marked" || kind === "wrong" ? text.replace("\n", "↵\n") : text}</span
    >`;
  return {
    drawing: html`<pre
      class="passage"
      dir="auto"
      tabindex="0"
      role="group"
      aria-label=${title || say("A text")}
      aria-busy=${!!unfinished}
    >
${parts.map(part)}</pre>`,
  };
}

/** @type {import("./picture.js").Drawer} */
export const progressView = ({ share, title }) => ({
  drawing: html`<progress aria-label=${title} value=${share ?? 0}></progress>`,
});

/** Columns run left to right, or downwards where that would not fit. @type {import("./picture.js").Drawer} */
export function graphView({ nodes = [], edges = [], title }, room) {
  const longest = Math.max(
    1,
    ...nodes.flatMap(({ name, lines, wrong }) => [
      name.length + (wrong ? 3 : 1),
      ...lines.map((t) => t.length),
    ]),
  );
  const deepest = Math.max(0, ...nodes.map(({ lines }) => lines.length));
  const box = [longest * CHARACTER + 2 * PADDING, (deepest + 1) * LINE + PADDING];
  const columns = range(Math.max(0, ...nodes.map(({ column }) => column)) + 1).map((at) =>
    nodes.filter(({ column }) => column === at),
  );
  const along = columns.length * (box[0] + ACROSS) - ACROSS > room - 4 ? 1 : 0; // the axis of the flow
  const [step, pitch] = [box[along] + ACROSS, box[1 - along] + DOWN];
  const fullest = Math.max(...columns.map(({ length }) => length));
  const xy = (/** @type {number} */ flow, /** @type {number} */ side) =>
    along ? [side, flow] : [flow, side];
  const centre = (/** @type {GraphNode} */ node, ahead = 0) => {
    const own = columns[node.column];
    const side = (own.indexOf(node) + (fullest - own.length + 1) / 2) * pitch;
    return xy(2 + node.column * step + box[along] / 2 + ahead, side);
  };
  const edge = (/** @type {number[]} */ [from, to]) => {
    const [start, end, half] = [nodes[from], nodes[to], box[along] / 2];
    const head = along ? "m-3 -5l3 5l3 -5" : "m-5 -3l5 3l-5 3";
    return `M${centre(start, half)}C${centre(start, half + ACROSS * 0.6)} ${centre(end, -half - ACROSS * 0.6)} ${centre(end, -half)}${head}`;
  };
  const drawn = (/** @type {GraphNode} */ node) => {
    const [x, y] = centre(node);
    const first = y - (node.lines.length * LINE) / 2;
    return svg`<rect class="node ${node.marked ? "marked" : ""} ${node.wrong ? "wrong" : ""}" x=${x - box[0] / 2} y=${y - box[1] / 2} width=${box[0]} height=${box[1]} rx="6" />
      <text class="name" x=${x} y=${first}>${node.name}${node.wrong ? " ✕" : ""}</text>
      ${node.lines.map((text, at) => svg`<text class="small" x=${x} y=${first + (at + 1) * LINE}>${text}</text>`)}`;
  };
  const spoken = (/** @type {GraphNode} */ node, /** @type {number} */ at) => {
    const inputs = edges.flatMap(([from, to]) => (to === at ? nodes[from].name : []));
    const from = inputs.length ? say("from {nodes}", { nodes: allOf(inputs) }) : [];
    return html`<li>
      ${[node.name, node.lines, from].flat().join(", ")}${node.wrong ? cross() : null}
    </li>`;
  };
  const [width, height] = xy(columns.length * step - ACROSS + 4, fullest * pitch);
  return {
    drawing: html`<div
      class="scroll"
      tabindex="0"
      role="group"
      aria-label=${title || say("A graph")}
    >
      <svg class="graph" width=${width} height=${height} aria-hidden="true">
        <path class="curve" d=${edges.map(edge).join("")} />
        ${nodes.map(drawn)}
      </svg>
      <ol class="hidden">
        ${nodes.map(spoken)}
      </ol>
    </div>`,
  };
}
