// A matrix as coloured cells. Negative cells are drawn as stripes, so sign never rests on colour.
import { svg } from "lit";

const LEVELS = 7;

/** @param {Cell[][]} cells */
export function largest(cells) {
  let most = 0;
  for (const row of cells)
    for (const cell of row) if (typeof cell === "number") most = Math.max(most, Math.abs(cell));
  return most || 1;
}

/**
 * @template T
 * @param {T[][]} rows
 * @returns {T[][]}
 */
export const transpose = (rows) => rows[0].map((_, column) => rows.map((row) => row[column]));

/**
 * One path for each shade keeps even a large map to a few nodes.
 * @param {Cell[][]} cells
 * @param {{x: number, y: number, width: number, height: number, numbered?: boolean}} box a number
 *   in each cell shows its sign
 */
export function heatMap(cells, { x, y, width, height, numbered }, reach = largest(cells)) {
  /** @type {Map<number, string>} */
  const shades = new Map();
  const negative = cells[0].length === 1 ? "m.3 0h.4v1h-.4z" : "h1v.6h-1z"; // in a strip, narrower
  cells.forEach((row, top) => {
    row.forEach((cell, left) => {
      const shade = Math.round((Math.max(-reach, Math.min(Number(cell), reach)) / reach) * LEVELS);
      if (shade)
        shades.set(
          shade,
          `${shades.get(shade) ?? ""}M${left} ${top}${shade < 0 && !numbered ? negative : "h1v1h-1z"}`,
        );
    });
  });
  return svg`<g class="heat" transform="translate(${x} ${y}) scale(${width / cells[0].length} ${height / cells.length})">
      ${[...shades].map(([shade, d]) => svg`<path class=${shade < 0 ? "negative" : "positive"} fill-opacity=${Math.abs(shade) / LEVELS} d=${d} />`)}
    </g><rect class="outline" x=${x} y=${y} width=${width} height=${height} />`;
}
