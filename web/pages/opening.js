// Inlined into each page, so it runs even when the page's code is missing, stale or too new.
import { isTooOld, TOO_OLD } from "../oldest-browsers.js";
import { publishedVersion } from "../published-version.js";

/** @param {unknown} error */
function whyNotLoaded(error) {
  if (location.protocol === "file:") {
    return "Browsers do not run this site from file://. Serve its folder over HTTP, for example with “python3 -m http.server”, and open the address that it prints.";
  }
  if (self.origin === "null") {
    return "This frame is sandboxed without allow-same-origin, so it needs CORS. Have this site's server send “Access-Control-Allow-Origin: *”, or add allow-same-origin to the frame.";
  }
  return error instanceof Error && !(error instanceof SyntaxError)
    ? error.message
    : "A file in assets/ is missing or was cut short. Reload the page. If this stays, upload the whole site again.";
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

/** On a first visit, the line would stand idle until the page's code had asked for Python. */
async function beginDownload() {
  // The name is as `cacheName` in runtime/caches.js makes it.
  const name = `forward-lab-runtime ${new URL(".", location.href)} ${RUNTIME_ID}`;
  const stored = async () => caches.has(name);
  if (await stored().catch(() => false)) return;
  const begin = (/** @type {string} */ url) => fetch(url, { priority: "low" }).catch(() => null);
  window.forwardLabDownloads ??= new Map(FIRST_PACKS.map((url) => [url, begin(url)]));
}

if (isTooOld()) {
  const tell = () => (document.body.textContent = TOO_OLD);
  window.forwardLabCurrent = new Promise(() => {});
  addEventListener("DOMContentLoaded", tell);
} else {
  addEventListener("error", explain, true);
  window.forwardLabCurrent = replaceIfStale().catch(() => {});
  // A frame may be far down its page, and Python waits until it is near.
  if (!/\/embed(\.html)?$/.test(location.pathname)) beginDownload();
}
