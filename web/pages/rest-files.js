// The files of course-rest.js. The page lists them in links that are not yet preloads.

/** Asks for all of them at once, instead of level by level. */
export function preloadRest() {
  const links = document.querySelectorAll(/** @type {"link"} */ ("link[data-rest]"));
  for (const link of links) link.relList.add("modulepreload");
  return Array.from(links, ({ href }) => new URL(href));
}

export const isRestPreloaded = () => !!document.querySelector("link[data-rest][rel]");
