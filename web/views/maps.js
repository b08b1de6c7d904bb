// A matrix as shaded cells, or a grid of them. The cursor reads out one cell.

import { html, svg } from "lit";
import { guard } from "lit/directives/guard.js";
import { format, shapeText } from "../components/text.js";
import { heatMap } from "../figures/heat-map.js";
import { ENGLISH, isolated, say, spoken } from "../words.js";
import { CHARACTER, labelsOf, written } from "./text.js";

const [LARGEST_CELL, NUMBERED_CELL, LINE, GAP] = [44, 32, 11, 10];
const GROUPS = 5;

/** A space would be an empty label. @param {string} text */
function shown(text) {
  const longest = spoken() === ENGLISH ? 12 : 17; // a translation runs longer
  return (text.length > longest ? `${text.slice(0, longest - 1)}…` : text)
    .replace(/^ +$/, "␣")
    .replaceAll("\n", "↵");
}

/** @param {string[] | null | undefined} labels */
const lengthOf = (labels) => Math.max(0, ...(labels ?? []).map((text) => shown(text).length));

/** @type {import("./picture.js").Drawer} */
export function mapsView(picture, room, cursor) {
  const { maps = [], shape = [1, 1], ends: [low, high] = [0, 0] } = picture;
  const [down, across] = [maps[0].cells.length, maps[0].cells[0].length];
  const [rows, columns] = [
    labelsOf(picture.rows, picture.y, down),
    labelsOf(picture.columns, picture.x, across),
  ];
  const left = lengthOf(rows) ? lengthOf(rows) * CHARACTER + 10 : 1;
  const least = Math.max(left + across * (rows || columns ? LINE : 2), 56);
  const perRow = Math.max(Math.min(maps.length, Math.floor((room + GAP) / (least + GAP))), 1);
  const tallest = maps.length > 1 ? 160 : rows ? Math.max(300, down * (LINE + 2)) : 220;
  const [deep, wide] = shape.slice(-2);
  const each = (Math.min(room, 640) - GAP * (perRow - 1)) / perRow - left - 1;
  const scale = Math.min(each / wide, tallest / deep, LARGEST_CELL);
  const [width, height] = [wide, deep].map((count) => Math.max(count * scale, 24));
  const [cellWidth, cellHeight] = [width / across, height / down];
  const turned = lengthOf(columns) * CHARACTER > cellWidth + 2 && lengthOf(columns) > 1;
  const top = !lengthOf(columns) ? 1 : turned ? lengthOf(columns) * CHARACTER + 6 : 16;
  // Values that are all far from zero would otherwise be one shade.
  const [floor, ceiling] = picture.limits ?? [low, high];
  const numbered = Math.min(cellWidth, cellHeight) >= NUMBERED_CELL;
  const blank = floor === ceiling || numbered ? 0 : Math.max(floor, Math.min(ceiling, 0));
  const reach = Math.max(ceiling - blank, blank - floor) || 1;
  const [row, column] = cursor ? [cursor[0] % down, cursor[1]] : [-1, -1];
  const current = cursor ? Math.floor(cursor[0] / down) : -1;
  const box = (/** @type {number[]} */ [r, c]) =>
    `M${left + c * cellWidth} ${top + r * cellHeight}h${cellWidth}v${cellHeight}h${-cellWidth}z`;
  /** Neighbours share one outline. @param {number[][]} places */
  const outline = (places) => {
    const isIn = new Set(places.map(String));
    const sides = (/** @type {number[]} */ [r, c]) => [
      [[r - 1, c], r, c, `h${cellWidth}`],
      [[r + 1, c], r + 1, c, `h${cellWidth}`],
      [[r, c - 1], r, c, `v${cellHeight}`],
      [[r, c + 1], r, c + 1, `v${cellHeight}`],
    ];
    return places
      .flatMap(sides)
      .filter(([beyond]) => !isIn.has(String(beyond)))
      .map(
        ([, r, c, way]) => `M${left + Number(c) * cellWidth} ${top + Number(r) * cellHeight}${way}`,
      )
      .join("");
  };
  const [xAt, yAt] = [
    (/** @type {number} */ c) => left + (c + 0.5) * cellWidth,
    (/** @type {number} */ r) => top + (r + 0.5) * cellHeight,
  ];
  const fits = (/** @type {number} */ at, /** @type {number} */ pitch, needs = LINE) =>
    at % Math.ceil(needs / pitch) === 0;

  /** @param {PictureMap} map */
  const cellsOf = ({ cells, wrong, marked, groups, texts }) => {
    const shifted = cells.map((line) =>
      line.map((v) => (typeof v === "number" ? Math.max(floor, Math.min(v, ceiling)) - blank : v)),
    );
    const coloured = groups?.map((line, r) =>
      line.map((group, c) => svg`<path class="group series-${group % GROUPS}" d=${box([r, c])} />`),
    );
    return svg`<g class=${numbered ? "pale" : ""}>${coloured ?? heatMap(shifted, { x: left, y: top, width, height, numbered }, reach)}</g>
      <path class="marked-cells" d=${outline(marked)} />
      ${numbered ? cells.map((line, r) => line.map((v, c) => svg`<text class="cell" x=${xAt(c)} y=${yAt(r)}>${texts?.[r][c] || format(v, 2)}</text>`)) : null}
      <path class="wrong-cells" d=${outline(wrong)} />
      ${rows?.map((text, r) => (fits(r, cellHeight) ? svg`<text class="small end" x=${left - 4} y=${yAt(r)}>${shown(text)}</text>` : null))}
      ${columns?.map((text, c) => (fits(c, cellWidth, turned ? LINE : CHARACTER) ? svg`<text class="small ${turned ? "start" : ""}" transform="translate(${xAt(c)} ${top - (turned ? 4 : 8)}) rotate(${turned ? -90 : 0})">${shown(text)}</text>` : null))}`;
  };
  /** @param {PictureMap} map @param {number} index */
  const drawn = (map, index) =>
    html`<div>
      ${map.title ? html`<p class="keys">${isolated(map.title)}</p>` : null}
      <svg
        data-map=${index}
        width=${left + width + 1}
        height=${top + height + 1}
        aria-hidden="true"
      >
        ${guard([map, room], () => cellsOf(map))}
        ${index === current ? svg`<path class="cursor-line" d=${box([row, column])} />` : null}
      </svg>
    </div>`;

  const isWrong = maps[current]?.wrong.some(([r, c]) => r === row && c === column);
  const place = `${maps[current]?.title ?? ""} [${shown(rows?.[row] || String(row))}, ${shown(columns?.[column] || String(column))}]`;
  const value =
    cursor && (maps[current].texts?.[row][column] || written(maps[current].cells[row][column]));
  const cell = isWrong
    ? say("{place} is wrong: {value}", { place, value })
    : say("{place} is {value}", { place, value });
  const wrong = maps.reduce((sum, map) => sum + map.wrong.length, 0);
  const about = [
    say("{shape}, from {low} to {high}.", {
      shape: shapeText(shape),
      low: written(low),
      high: written(high),
    }),
    maps[0].groups
      ? ""
      : floor < blank
        ? say("Blank is {value}, and orange is below that.", { value: written(blank) })
        : say("Blank is {value}.", { value: written(blank) }),
    wrong ? say("Wrong cells, which are outlined: {wrong}.", { wrong }) : "",
  ];
  return {
    drawing: html`<div
      class="maps"
      role="img"
      aria-label=${maps.length > 1 ? say("A grid of images") : say("An image")}
    >
      ${maps.map(drawn)}
    </div>`,
    isPlain: numbered || !!(maps[0].groups || (rows && columns)),
    size: [down * maps.length, across],
    pointed: ({ offsetX, offsetY, target }) => {
      const index = Number(/** @type {SVGElement} */ (target).dataset.map);
      const [r, c] = [(offsetY - top) / cellHeight, (offsetX - left) / cellWidth].map(Math.floor);
      return r >= 0 && r < down && c >= 0 && c < across ? [index * down + r, c] : null;
    },
    reading: cursor ? cell : about.join(" "),
  };
}
