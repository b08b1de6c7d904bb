// Where the site's files are, how to get the published ones, and why one could not be fetched.
import { publishedVersion } from "./published-version.js";
import { unzipped } from "./unzipped.js";
import { say } from "./words.js";

const CHECK_EVERY_MS = 60_000;

/** Every bundle is in `assets/`, one level below the site's root. */
export const siteRoot = new URL("../", import.meta.url);

/** Set on the site's own pages, and absent where an author has embedded the element. */
export const siteVersion =
  document.querySelector("meta[name=forward-lab-site]")?.getAttribute("content") ?? null;

/** A file that could not be fetched. The message says what to change. */
export class FetchError extends Error {}
export class MissingFile extends FetchError {}

/** Another site's data, which only that site's own code can use. */
export class OtherRelease extends FetchError {
  /** @param {URL} root */
  constructor(root) {
    super(
      `${root} was built with another release of Forward Lab than ${siteRoot}, which this page loaded first. Use its Frame snippet here.`,
    );
    this.root = root;
  }
}

export const updated = () => new FetchError(say("The site has been updated. Reload this page."));

/** @param {URL} url */
export const damaged = (url) =>
  new FetchError(
    say("{url} arrived damaged or incomplete. The connection may have been cut.", { url }),
  );

/** Resolves once this page is known to be the published one. A stale page reloads instead. */
export const current = window.forwardLabCurrent ?? Promise.resolve();

/** @type {Set<string>} each a directive and the origin that it blocked */
const blocked = new Set();
document.addEventListener("securitypolicyviolation", (event) => {
  if (event.disposition === "enforce" && event.blockedURI.includes("://")) {
    blocked.add(`${event.effectiveDirective} ${new URL(event.blockedURI).origin}`);
  }
});

/** @param {string} directive @param {URL} url */
export function policyAdvice(directive, url) {
  return say("This page's Content-Security-Policy blocks {origin}. Add it to {directive}.", {
    origin: url.origin,
    directive,
  });
}

/**
 * Browsers give one and the same error for every cause, so find out which it was.
 * @param {URL} url
 */
async function whyUnreachable(url) {
  if (url.protocol === "file:") {
    return say(
      "Browsers do not let a file:// page load its files. Serve the folder over HTTP, for example with “python3 -m http.server”.",
    );
  }
  const answers = await fetch(url, {
    mode: "no-cors",
    method: "HEAD",
    cache: "no-store",
    signal: AbortSignal.timeout(10_000),
  }).then(
    () => true,
    () => false,
  );
  await new Promise((resolve) => setTimeout(resolve)); // a violation is reported in a later task
  if (blocked.has(`connect-src ${url.origin}`)) return policyAdvice("connect-src", url);
  if (answers && url.origin !== self.origin) {
    return say(
      "{url} is missing, or is served without CORS. Have {origin} send the header “Access-Control-Allow-Origin: *”.",
      { url, origin: url.origin },
    );
  }
  return say("The connection to {host} failed. Check that you are online.", { host: url.host });
}

/** @param {URL} url @param {RequestInit} [options] */
async function answerFor(url, options) {
  const response = await fetch(url, options).catch(async (error) => {
    throw options?.signal?.aborted ? error : new FetchError(await whyUnreachable(url));
  });
  if (response.ok) return response;
  const { status } = response;
  if (status !== 404)
    throw Object.assign(new FetchError(say("{url} answered {status}.", { url, status })), {
      status,
    });
  throw new MissingFile(
    (await updates.check())
      ? updated().message
      : say(
          "{url} answered 404. The file is missing: check its address, and that every file was uploaded.",
          { url },
        ),
  );
}

/** Fires "arrived" with each of an exercise's data files that has come whole. */
export const dataFiles = new EventTarget();

/**
 * Without a Content-Length, a download that is cut short looks whole, and the browser caches it.
 * So the build puts each data file's size in its address.
 * @param {string | URL} path
 * @param {RequestInit} [options]
 * @returns {Promise<Response>}
 */
export async function fetchFile(path, options) {
  const url = new URL(path, siteRoot);
  const size = /\/data\/[\da-f]{12}\/[^?]+\?size=(\d+)$/.exec(url.href)?.[1];
  if (!size) return answerFor(url, options);
  /** @param {Response} response */
  const whole = async (response) => {
    const blob = await response.blob();
    if (blob.size !== Number(size)) throw new RangeError();
    dataFiles.dispatchEvent(new CustomEvent("arrived", { detail: { url, blob } }));
    return new Response(blob);
  };
  return fetchWhole(url, whole, options);
}

/**
 * If `read` fails on the copy in the browser's cache, the file is fetched once more.
 * @template T
 * @param {URL} url
 * @param {(response: Response) => Promise<T>} read
 * @param {RequestInit} [options]
 * @returns {Promise<T>}
 */
export async function fetchWhole(url, read, options) {
  return read(await answerFor(url, options)).catch((error) => {
    if (options?.cache !== "reload") return fetchWhole(url, read, { ...options, cache: "reload" });
    if (error instanceof FetchError) throw error;
    throw damaged(url);
  });
}

/** Fires "change" when a site that this page has loaded from is published again. */
class Updates extends EventTarget {
  available = false;
  /** The version that was first loaded, by the site's root. */
  #loaded = new Map(siteVersion ? [[siteRoot.href, siteVersion]] : []);

  constructor() {
    super();
    const check = () => document.hidden || this.check();
    for (const type of ["visibilitychange", "focus", "online"]) addEventListener(type, check);
    setInterval(check, CHECK_EVERY_MS);
  }

  /** @param {URL} root @param {string} version */
  loaded(root, version) {
    if (!this.#loaded.has(root.href)) this.#loaded.set(root.href, version);
    this.#compare(root.href, version);
  }

  async check() {
    for (const root of this.#loaded.keys())
      if (!this.available) this.#compare(root, await publishedVersion(root));
    return this.available;
  }

  /** @param {string} root @param {string | null} version */
  async #compare(root, version) {
    if (this.available || !version || version === this.#loaded.get(root)) return;
    this.available = true;
    await refreshEmbedScripts();
    this.dispatchEvent(new Event("change"));
  }
}

export const updates = new Updates();

/** @returns {HTMLScriptElement[]} in the order of the page */
export const embedScripts = () =>
  Array.from(document.scripts).filter(
    ({ type, src }) => type === "module" && /\/embed\.js([?#]|$)/.test(src),
  );

/** Reloading a page takes its scripts from the browser's cache, so replace them there. */
function refreshEmbedScripts() {
  const addresses = embedScripts().map(({ src }) => src);
  if (!siteVersion) addresses.push(new URL("embed.js", siteRoot).href);
  return Promise.allSettled(
    [...new Set(addresses)].map(async (url) => (await fetch(url, { cache: "reload" })).blob()),
  );
}

let opening = true;

/**
 * A file that the build wrote, as it is published now, or the stored one when offline.
 * @param {string} path
 * @param {URL} [root] another site's, on a page that embeds from several
 */
export async function fetchData(path, root = siteRoot) {
  // The site's own pages take an exercise's compressed copy. Another release may have none.
  const packed = siteVersion && path.startsWith("exercises/");
  const url = new URL(packed ? `${path}.bin` : path, root);
  /** @param {RequestCache} cache */
  const read = async (cache) => {
    const response = await answerFor(url, { cache });
    return (packed ? unzipped(response) : response).json().catch(() => null);
  };
  // The page has just been checked when it opens, and may be old by the time of a later lesson.
  const mayBeOld = opening ? current.then(() => false) : siteVersion && updates.check();
  opening = false;
  if (siteVersion) url.search = `v=${siteVersion}`;
  let data = await read(siteVersion ? "default" : "no-cache").finally(() => mayBeOld);
  if (!data || (siteVersion && ((await mayBeOld) || data.siteVersion !== siteVersion)))
    data = await read("reload");
  if (!data) throw new FetchError(say("{url} is not the file that the build wrote.", { url }));
  if (data.build !== BUILD && root.href !== siteRoot.href) throw new OtherRelease(root);
  updates.loaded(root, data.siteVersion);
  if (data.build === BUILD) return data;
  await refreshEmbedScripts();
  throw updated();
}

// A script that was cut short would stay in the browser's cache too. Whole ones end with a mark.
new PerformanceObserver(async (list) => {
  await new Promise((resolve) => setTimeout(resolve, 5000)); // out of the way of the start
  for (const { name, initiatorType } of /** @type {PerformanceResourceTiming[]} */ (
    list.getEntries()
  )) {
    if (initiatorType === "fetch" || !name.startsWith(`${siteRoot}assets/`)) continue;
    try {
      const text = await (await fetch(name, { cache: "force-cache" })).text();
      if (!text.endsWith(SCRIPT_END)) await (await fetch(name, { cache: "reload" })).blob();
    } catch {
      // It is tried again when the page is next opened.
    }
  }
}).observe({ type: "resource" });
