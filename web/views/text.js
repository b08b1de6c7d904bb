// What the views share: numbers as text, and the names along an axis.

/** @param {Cell} value */
export const written = (value) =>
  typeof value === "number" ? String(Number(value.toPrecision(4))).replaceAll("-", "−") : "NaN";

export const CHARACTER = 7; // pixels

/**
 * The labels that a view was given, or else those that matplotlib's ticks give it.
 * @param {string[] | null | undefined} labels @param {PictureAxis | undefined} axis @param {number} count
 */
export function labelsOf(labels, axis, count) {
  const { ticks, names } = axis ?? {};
  if (!ticks || !names) return labels;
  return Array.from({ length: count }, (_, at) => String(names[ticks.indexOf(at)] ?? ""));
}
