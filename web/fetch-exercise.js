// Finds an element's exercise, on a page that may hold snippets from several sites.
import { elementWishes } from "./language-choice.js";
import { fetchIn } from "./languages.js";
import { embedScripts, fetchData, MissingFile, siteRoot } from "./site.js";
import { say } from "./words.js";

/**
 * The site of the last script above the element comes first, as in a pasted snippet.
 * @param {Element} element
 */
function sitesFor(element) {
  const above = embedScripts().filter(
    (script) => script.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING,
  );
  const roots = [...above.slice(-1), ...embedScripts()].map(({ src }) => new URL(".", src).href);
  // One script may have been redirected, so its own address is the surer one.
  return roots.every((root) => root === roots[0])
    ? [siteRoot]
    : [...new Set(roots)].map((root) => new URL(root));
}

/** @param {Record<string, string>} urls @param {URL} root */
const absolute = (urls, root) =>
  Object.fromEntries(Object.entries(urls).map(([path, url]) => [path, new URL(url, root).href]));

/**
 * @param {string} id
 * @param {Element} element
 * @returns {Promise<Exercise & {site: string}>}
 */
export async function fetchExercise(id, element) {
  const sites = sitesFor(element);
  const path = `exercises/${encodeURIComponent(id)}.json`;
  let failure;
  for (const root of sites) {
    try {
      const exercise = await fetchIn(path, elementWishes(element), "lesson", root);
      const [data, wheels] = [exercise.data, exercise.wheels].map((urls) => absolute(urls, root));
      return { ...exercise, data, wheels, site: root.href };
    } catch (error) {
      failure = error;
      if (!(error instanceof MissingFile)) break;
    }
  }
  const course = await fetchData("course.json", sites[0]).catch(() => null);
  const ids = course?.exercises.map((/** @type {ExerciseSummary} */ each) => each.id);
  if (!ids || ids.includes(id) || (sites.length > 1 && !(failure instanceof MissingFile)))
    throw failure;
  throw new Error(
    say("There is no exercise “{id}” on this site. Use one of: {ids}.", {
      id,
      ids: ids.join(", "),
    }),
  );
}
