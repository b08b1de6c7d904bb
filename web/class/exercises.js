// Fetches whole exercises, with their data and packages.
import { fetchIn, inLanguage } from "../languages.js";
import { fetchFile, updated } from "../site.js";

const pathOf = (/** @type {string} */ id) => `exercises/${encodeURIComponent(id)}.json`;

/** @param {string} id @param {Language} language @returns {Promise<any>} */
export const loadExercise = (id, { tag }) => fetchIn(pathOf(id), [tag], "class");

/**
 * The course as its host has it now. Marks must not rest on a stored copy, which `fetchData` falls
 * back on when the host is slow or away.
 * @returns {Promise<{title: string, ownTitle: string, exercises: ClassExercise[]}>}
 */
export async function loadForGrading() {
  const fresh = async (/** @type {string} */ path, query = "") => {
    const data = await (await fetchFile(path + query, { cache: "no-store" })).json();
    return inLanguage(data, path, [document.documentElement.lang], "class");
  };
  const { title, ownTitle, build, siteVersion, exercises: listed } = await fresh("course.json");
  /** @type {any[]} */
  const exercises = await Promise.all(
    listed.map((/** @type {ExerciseSummary} */ { id }) => fresh(pathOf(id), `?of=${siteVersion}`)),
  );
  if (build !== BUILD || exercises.some((each) => each.siteVersion !== siteVersion))
    throw updated();
  const isShared = (/** @type {string} */ text) =>
    exercises.filter((each) => each.title === text).length > 1;
  return {
    title,
    ownTitle,
    exercises: exercises.map((each) =>
      isShared(each.title) ? { ...each, title: `${each.title} (${each.id})` } : each,
    ),
  };
}

/** @type {Map<string, Blob>} one copy serves every student */
const fetched = new Map();

/** @param {string} url */
async function blobAt(url) {
  const blob = fetched.get(url) ?? (await (await fetchFile(url)).blob());
  fetched.set(url, blob);
  return blob;
}

/** Data and packages, as `python.call` takes them. @param {Exercise[]} exercises */
export const filesOf = (exercises) =>
  Object.fromEntries(
    exercises
      .flatMap(({ data, wheels }) => Object.entries({ ...data, ...wheels }))
      .map(([path, url]) => [path, () => blobAt(url)]),
  );
