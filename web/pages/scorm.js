// The course inside a SCORM 1.2 platform.
import { current, siteRoot } from "../site.js";
import { Scorm } from "../state/scorm.js";
import { say, wording } from "../words.js";

const NOTICES = {
  reporting: "",
  refused: wording(
    "The course platform is not taking your scores. This page keeps trying: if this message stays, close the activity and open it again from the platform.",
  ),
  unreachable: wording(
    "This page cannot reach the course platform, so nothing that you do here is saved or counted. Close it and open the activity from the platform.",
  ),
  "no-credit": wording(
    "The platform opened this for practice or review. Nothing here changes your score.",
  ),
};

/**
 * The standard puts it on an ancestor of this frame, or of the window that opened it.
 * @returns {any}
 */
function findApi() {
  for (let frame of [window, top?.opener]) {
    for (; frame; frame = frame === frame.parent ? null : frame.parent) {
      try {
        if (frame.API) return frame.API;
      } catch {
        // A frame from another origin.
      }
    }
  }
  return null;
}

/** @param {ExerciseSummary[]} exercises */
export async function connect(exercises) {
  await current; // a stale page reloads, which must not end a session
  const scorm = new Scorm(findApi(), exercises);
  await scorm.open(siteRoot.pathname);
  addEventListener("pagehide", () => scorm.finish());
  // Back can bring the page to life again, with its session ended.
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
  return { scorm, notice: () => say(NOTICES[scorm.status]) };
}
