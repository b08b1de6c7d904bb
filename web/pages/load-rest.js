// Gets the rest of the course page's code. On a first visit, the lesson has the line before it.
import { python, useStarter } from "../runtime/python.js";
import { damaged, fetchWhole } from "../site.js";
import { isRestPreloaded, preloadRest } from "./rest-files.js";

/** @type {Promise<typeof import("./course-rest.js")> | undefined} */
let arriving;

/** @param {Response} response */
async function checkEnd(response) {
  if (!(await response.text()).endsWith(SCRIPT_END)) throw new RangeError();
}

/** It replaces a bad copy in the browser's cache, which a reload does not. */
const fetchAgain = () =>
  Promise.all(preloadRest().map((url) => fetchWhole(url, checkEnd, { cache: "reload" })));

export function loadRest() {
  if (arriving) return arriving;
  const [first] = preloadRest();
  // An import does not say why it failed, but a fetch does.
  const explain = () => fetchAgain().then(() => Promise.reject(damaged(first)));
  arriving = import("./course-rest.js").catch(explain);
  arriving.catch((error) => useStarter(Promise.reject(error)));
  return arriving;
}

/** A page remembers that an import has failed, so only a new one can try again. */
export async function tryAgain() {
  await fetchAgain().catch(() => {});
  location.reload();
}

if (isRestPreloaded()) loadRest();
python.addEventListener("status", loadRest, { once: true });
