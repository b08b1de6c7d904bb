// The result of a run that Python could not report on itself.

/** @type {Record<string, [id: string, title: string, advice: string]>} */
const CAUSES = {
  Stopped: [
    "stopped",
    "You stopped the run",
    "Your code is as you left it. Run it again when you are ready.",
  ],
  TimeLimit: [
    "time-limit",
    "Your code was still running when the time ran out",
    "It could not be interrupted, so Python was restarted. Look for a loop with a bare `except:`, or for one very large computation.",
  ],
  Crashed: [
    "python-crashed",
    "Your code crashed Python",
    "It has been restarted, and your code is safe. Look for a call that quits the interpreter, or for very deep recursion.",
  ],
  Unavailable: ["python-unavailable", "Your code could not be run", ""],
  Refused: ["unknown", "Your code could not be graded", ""],
};

/**
 * @param {string} exercise
 * @param {{kind?: string, message: string}} error
 * @returns {RunResult}
 */
export function unfinishedResult(exercise, { kind = "Unavailable", message }) {
  const [id, title, advice] = CAUSES[kind];
  const body = advice || message;
  return {
    exercise,
    passed: false,
    score: 0,
    tests: [],
    diagnosis: {
      id,
      title,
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
