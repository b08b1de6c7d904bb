// Work on an exercise that other frames, pages and visits have left in this browser.
import { Store } from "./store.js";
import { Work } from "./work.js";

// A platform's student has `[user,context]` in the name of their work.
const NAMED = / \[.+,.+\] /;
const NOT_THEIR_OWN = /^(shared|scorm|practice) /;

/** Whether anyone at this browser would be shown it, unasked. @param {string} name of a record or a shelf */
export const isAnyones = (name) =>
  !NAMED.test(`${name} `) && !/^(scorm|practice|visit|class) /.test(name);

/** The names of all such work. @param {string} id */
function namesFor(id) {
  const browser = new Store("");
  const names = new Set(["work", "draft"].flatMap((kind) => browser.names(kind)));
  // An element's name ends with its place among its twins.
  return [...names].filter((name) =>
    [name, name.replace(/ \d+$/, "")].some((each) => each.endsWith(` ${id}`)),
  );
}

/**
 * The latest pass, by the student whom a platform has named, or else by nobody that one has.
 * @param {ExerciseSummary} exercise
 * @param {string} [user] as JSON
 */
export function latestPass(exercise, user) {
  const theirs = (/** @type {string} */ name) =>
    user ? name.includes(` [${user},`) : !NAMED.test(name) && !NOT_THEIR_OWN.test(name);
  return namesFor(exercise.id)
    .filter(theirs)
    .map((name) => new Work(new Store(""), name, exercise))
    .filter(({ best }) => best?.score === 1)
    .sort((a, b) => b.savedAt - a.savedAt)[0];
}

/**
 * What frames have kept that no platform is known to hold, newest first.
 * @param {import("./progress.js").Exercise} exercise
 * @param {string} frame the name of the one that asks
 * @returns {{work: Work, here: boolean}[]} `here` is whether it was made in this very frame
 */
export function leftInFrames(exercise, frame) {
  const owners = namesFor(exercise.id)
    .filter((name) => !NAMED.test(name))
    .map((name) => name.slice(0, -exercise.id.length - 1))
    .filter((owner) => owner === frame || /^(frame|visit) /.test(owner));
  return owners
    .flatMap((owner) => {
      const store = new Store(owner);
      const [work, visit] = [new Work(store, exercise.id, exercise), store.read("visit")];
      return work.started && !visit?.held ? { work, here: (visit?.frame ?? owner) === frame } : [];
    })
    .sort((a, b) => b.work.savedAt - a.work.savedAt);
}
