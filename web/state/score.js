// Scores and points: how they are written, and their sum across a course.
import { sayCount } from "../words.js";

/** @param {number} points */
export const roundPoints = (points) => Math.round(points * 100) / 100;

/** @param {number} points */
export const pointsText = (points) =>
  sayCount(roundPoints(points), "{count} point", "{count} points");

/** Rounded down, so that only a pass is 100%. In floating point, 0.29 * 100 is below 29. @param {number} score */
export const percentText = (score) => `${Math.floor(score * 100 + 1e-9)}%`;

/**
 * Of the exercises that the page can mark. `share` is from 0 to 1, and goes by points unless none
 * of them has any.
 * @param {{id: string, points?: number, unmarked?: boolean}[]} exercises
 * @param {(id: string) => {score: number}} workOn
 */
export function totals(exercises, workOn) {
  const marked = exercises
    .filter(({ unmarked }) => !unmarked)
    .map(({ id, points = 1 }) => ({ points, score: workOn(id).score }));
  const earned = marked.reduce((sum, { points, score }) => sum + points * score, 0);
  const possible = marked.reduce((sum, { points }) => sum + points, 0);
  const passed = marked.filter(({ score }) => score === 1).length;
  const share = possible ? earned / possible : passed / (marked.length || 1);
  return { earned, possible, passed, count: marked.length, share };
}
