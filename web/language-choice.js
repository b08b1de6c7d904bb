// Which of a site's languages to use. pages/opening.js has this too, before any other code.

const KEY = "forward-lab-language";

/** @param {string} tag */
const primary = (tag) => tag.toLowerCase().split(/[-_]/)[0];

/**
 * The first wish that can be met, exactly or by another country's variety. Else the course's own.
 * @param {Language[]} languages
 * @param {readonly string[]} wishes
 */
export function bestOf(languages, wishes) {
  const met = wishes.map(
    (wish) =>
      languages.find(({ tag }) => tag.toLowerCase() === wish.toLowerCase().replace("_", "-")) ??
      languages.find(({ tag }) => tag === primary(wish)) ??
      languages.find(({ tag }) => primary(tag) === primary(wish)),
  );
  return met.find(Boolean) ?? languages[0];
}

/** By this page's address, and by the site's last page's, which holds a choice where storage cannot. */
export function namedLanguages() {
  const site = new URL(".", location.href).href;
  const last = document.referrer.startsWith(site) ? document.referrer : site;
  return [location.href, last].map((url) => new URL(url).searchParams.get("lang"));
}

/** On the site's own pages: the address's, the one that was chosen, and then the browser's. */
export function pageWishes() {
  const wishes = namedLanguages();
  try {
    wishes.splice(1, 0, localStorage.getItem(KEY));
  } catch {
    // Storage is blocked.
  }
  return [...wishes.flatMap((each) => each?.trim() || []), ...navigator.languages];
}

/** @param {string} tag @returns {boolean} whether it will be remembered */
export function remember(tag) {
  try {
    localStorage.setItem(KEY, tag);
    return true;
  } catch {
    return false;
  }
}

/** The element whose shadow root it is in. @param {Element} element */
export function hostOf(element) {
  const root = element.getRootNode();
  return root instanceof ShadowRoot ? root.host : null;
}

/**
 * The nearest `lang`, through shadow roots too. Without one, the browser's.
 * @param {Element} element
 * @returns {readonly string[]}
 */
export function elementWishes(element) {
  const tag = element.closest("[lang]")?.getAttribute("lang")?.trim();
  const host = hostOf(element);
  return tag ? [tag] : host ? elementWishes(host) : navigator.languages;
}
