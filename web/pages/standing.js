// Where an exercise is, and how far a learner has got with it.
import { percentText, roundPoints } from "../state/score.js";
import { grouped, say, sayCount } from "../words.js";
import { course } from "./shell.js";

/** @param {string} id */
export const addressOf = (id) => `#/${encodeURIComponent(id)}`;

export const showsPoints = course.exercises.some(({ points }) => points !== 1);

/** @param {ExerciseSummary} exercise @param {import("../state/work.js").Work} work */
export function standing({ points, unmarked }, { score, outdated, started }) {
  if (unmarked) return started ? say("Marked after you hand in") : "";
  if (score === 1) return say("Passed");
  if (outdated) return say("Changed: check it again");
  if (!score) return started ? say("Started") : "";
  const earned = grouped(Math.min(roundPoints(score * points), roundPoints(points - 0.01)));
  return showsPoints && points
    ? sayCount(
        roundPoints(points),
        "{earned} of {count} point so far",
        "{earned} of {count} points so far",
        { earned },
      )
    : say("{share} so far", { share: percentText(score) });
}
