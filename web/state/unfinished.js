// The result of a run that Python could not report on itself.
import { say, wording } from "../words.js";

/** @type {Record<string, [id: string, title: string, advice: string]>} */
const CAUSES = {
  Stopped: [
    "stopped",
    wording("You stopped the run"),
    wording("Your code is as you left it. Run it again when you are ready."),
  ],
  TimeLimit: [
    "time-limit",
    wording("Your code was still running when the time ran out"),
    wording(
      "It could not be interrupted, so Python was restarted. Look for a loop with a bare `except:`, or for one very large computation.",
    ),
  ],
  Crashed: [
    "python-crashed",
    wording("Your code crashed Python"),
    wording(
      "It has been restarted, and your code is safe. Look for a call that quits the interpreter, or for very deep recursion.",
    ),
  ],
  Unavailable: ["python-unavailable", wording("Your code could not be run"), ""],
  Refused: ["unknown", wording("Your code could not be graded"), ""],
};

/**
 * @param {string} exercise
 * @param {{kind?: string, message: string}} error
 * @returns {RunResult}
 */
export function unfinishedResult(exercise, { kind = "Unavailable", message }) {
  const [id, cause, advice] = CAUSES[kind];
  const [title, body] = [say(cause), advice ? say(advice) : message];
  return {
    exercise,
    passed: false,
    score: 0,
    tests: [],
    diagnosis: {
      id,
      title,
      source: ["text", cause],
      body,
      why: "",
      more: false,
      fix: null,
      message: `${title}. ${body}`,
      line: null,
    },
    notes: [],
    stdout: "",
    error: { type: kind, message, line: null },
    transcript: [{ kind: "error", text: message }],
  };
}
