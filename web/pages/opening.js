// Inlined into each page, so it runs even when the page's code is missing, stale or too new.
import { bestOf, pageWishes } from "../language-choice.js";
import { isTooOld, TOO_OLD } from "../oldest-browsers.js";
import { publishedVersion } from "../published-version.js";
import { ENGLISH, say, speak } from "../words.js";
import { preloadRest } from "./rest-files.js";

/** @param {unknown} error */
function whyNotLoaded(error) {
  if (location.protocol === "file:") {
    return say(
      "Browsers do not run this site from file://. Serve its folder over HTTP, for example with “python3 -m http.server”, and open the address that it prints.",
    );
  }
  if (self.origin === "null") {
    return say(
      "This frame is sandboxed without allow-same-origin, so it needs CORS. Have this site's server send “Access-Control-Allow-Origin: *”, or add allow-same-origin to the frame.",
    );
  }
  return error instanceof Error && !(error instanceof SyntaxError)
    ? error.message
    : say(
        "A file in assets/ is missing or was cut short. Reload the page. If this stays, upload the whole site again.",
      );
}

/** @param {ErrorEvent} event */
function explain(event) {
  const waiting = document.getElementById("waiting");
  if (!waiting || event.target instanceof HTMLLinkElement) return;
  // A reload does not replace a bad copy in the browser's cache, but this does.
  const code = document.querySelectorAll("script[src], link[rel=modulepreload]");
  const replaced = Array.from(code, (/** @type {any} */ each) =>
    fetch(each.src || each.href, { cache: "reload" })
      .then((response) => response.blob())
      .catch(() => {}),
  );
  Promise.all(replaced).then(() => (waiting.textContent = whyNotLoaded(event.error)));
}

/** A host that sends no Cache-Control lets a browser keep a page for as long as it likes. */
async function replaceIfStale() {
  const latest = await publishedVersion(location.href);
  const own = document.querySelector("meta[name=forward-lab-site]")?.getAttribute("content");
  if (!latest || latest === own || history.state?.reloadedFor === latest) return;
  const page = await (await fetch(location.href, { cache: "reload" })).text();
  if (!page.includes(latest)) return; // the upload is still under way
  // A reload makes the page its own referrer, and a frame needs the one that it had.
  history.replaceState({ referrer: document.referrer, ...history.state, reloadedFor: latest }, "");
  location.reload();
  await new Promise(() => {});
}

/**
 * On a first visit, the line would stand idle until the page's code had asked for Python. On a later
 * one, Python is stored and waits only for the code that starts it.
 */
async function beginDownload() {
  // The name is as `cacheName` in runtime/caches.js makes it.
  const name = `forward-lab-runtime ${new URL(".", location.href)} ${RUNTIME_ID}`;
  const stored = async () => {
    if (navigator.serviceWorker?.controller) preloadRest(); // known sooner than what the cache has
    return caches.has(name);
  };
  if (await stored().catch(() => false)) return void preloadRest();
  const begin = (/** @type {string} */ url) => fetch(url, { priority: "low" }).catch(() => null);
  window.forwardLabDownloads ??= new Map(FIRST_PACKS.map((url) => [url, begin(url)]));
}

/** A language's files are asked for beside the page's code, and not after it. */
function beginLanguage() {
  const course = JSON.parse(document.getElementById("course")?.textContent ?? "");
  const language = bestOf(course.languages, pageWishes());
  speak({ ...ENGLISH, texts: course.opening[language.tag] });
  const first = document.querySelector("link[as=fetch]")?.getAttribute("href");
  const changed =
    language === course.languages[0] ? [] : [`course.json?v=${course.siteVersion}`, first];
  const parts = /** @type {CataloguePart[]} */ (["lesson", document.documentElement.dataset.words]);
  for (const href of new Set([
    ...changed.map((path) => path && `languages/${language.tag}/${path}`),
    ...parts.map((part) => language.words?.[part]),
  ])) {
    const link = { rel: "preload", as: "fetch", crossOrigin: "", href };
    if (href) document.head.append(Object.assign(document.createElement("link"), link));
  }
}

if (isTooOld()) {
  const tell = () => (document.body.textContent = say(TOO_OLD));
  window.forwardLabCurrent = new Promise(() => {});
  addEventListener("DOMContentLoaded", tell);
} else {
  addEventListener("error", explain, true);
  window.forwardLabCurrent = replaceIfStale().catch(() => {});
  // A frame may be far down its page, and Python waits until it is near.
  if (!/\/embed(\.html)?$/.test(location.pathname)) beginDownload();
}
beginLanguage();
