// Has the browser ask before a reload or a closed tab drops work that is in memory alone.

/** @type {Set<() => boolean>} */
const checks = new Set();

/** @param {() => boolean} wouldLose */
export const askBeforeLeaving = (wouldLose) => void checks.add(wouldLose);

addEventListener("beforeunload", (event) => {
  if (![...checks].some((wouldLose) => wouldLose())) return;
  event.preventDefault();
  event.returnValue = true; // for Chrome before 119
});
