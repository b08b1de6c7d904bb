// Points, as the class page writes them.
import { say } from "../words.js";

/** @param {number} points NaN where an answer could not be judged */
export const pointsFigure = (points) =>
  Number.isNaN(points) ? "?" : String(Number(points.toFixed(2)));

/** @param {number} points @param {number} most */
export const pointsOutOf = (points, most) =>
  say("{points} of {most}", { points: pointsFigure(points), most: pointsFigure(most) });

/**
 * A score has four decimals, so this takes the shortest number that it may stand for: a third of 3
 * points is 1, not 0.9999.
 * @param {number | null} score @param {number} points
 */
export function earned(score, points) {
  if (score === null) return NaN;
  const rounded = [0, 1, 2, 3].map((decimals) => Number((score * points).toFixed(decimals)));
  const fits = (/** @type {number} */ each) => Math.abs(each - score * points) <= 5e-5 * points;
  return rounded.find(fits) ?? score * points;
}
