// Losses and the values of a table, which are read and compared rather than fitted into a diagram.
import { format } from "../components/text.js";
import { grouped } from "../words.js";

/** Some digits that count, or every whole one. @param {Cell} cell */
export function amount(cell, digits = 3) {
  const value = Number(cell);
  const size = Math.abs(value);
  if (!(size >= 1e-5 && size < 1e12)) return format(cell);
  const rounded = size < 10 ** digits ? Number(value.toPrecision(digits)) : Math.round(value);
  const options = { useGrouping: size >= 10_000, maximumFractionDigits: 20 };
  return grouped(rounded, options).replace("-", "−");
}

/** With digits enough to show how far apart they are, as latitudes need. @param {Cell[]} cells */
export function amounts(cells) {
  const values = cells.map(Number);
  const share = Math.max(...values.map(Math.abs)) / (Math.max(...values) - Math.min(...values));
  const digits = Number.isFinite(share) ? Math.ceil(Math.log10(share)) + 2 : 3;
  return cells.map((cell) => amount(cell, Math.min(Math.max(digits, 3), 12)));
}
