// Has the browser ask before a reload or a closed tab drops work that is in memory alone,
// and tells other tabs when the computer has been left clean.

/** @type {Set<() => boolean>} */
const checks = new Set();

/** @param {() => boolean} wouldLose */
export const askBeforeLeaving = (wouldLose) => void checks.add(wouldLose);

addEventListener("beforeunload", (event) => {
  if (![...checks].some((wouldLose) => wouldLose())) return;
  event.preventDefault();
  event.returnValue = true; // for Chrome before 119
});

const CLEARED = "forward-lab-cleared";

/** They still hold what has been removed, and would save it again. */
export function reloadOtherTabs() {
  try {
    localStorage.setItem(CLEARED, "now");
    localStorage.removeItem(CLEARED);
  } catch {
    // With storage blocked, they have saved nothing.
  }
}

addEventListener(
  "storage",
  ({ key, newValue }) => key === CLEARED && newValue && location.reload(),
);
