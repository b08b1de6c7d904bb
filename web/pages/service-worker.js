// Makes the site work offline. Pages come from the network when it answers, and each page names
// the exact files of its own build, so two deployments never mix.

/**
 * @type {{version: string, pages: string[], sizes: Record<string, number>, large: string[],
 *   language: string}} the build puts it above this code
 */
// @ts-expect-error
const site = SITE;
const worker = /** @type {any} */ (self);
const root = worker.registration.scope;
const NAME = `forward-lab-pages ${root} ${site.version}`; // as `cacheName` in runtime/caches.js
const PATIENCE_MS = 4000;

/**
 * A download may be cut short with no sign of it, and a host may have redirected it.
 * @param {string} path
 * @param {Response | undefined} response
 * @returns {Promise<boolean>} whether it was whole, and so was stored
 */
async function keep(path, response) {
  const blob = response?.ok && (await response.blob().catch(() => null));
  if (!blob || blob.size !== site.sizes[path]) return false;
  const headers = { "Content-Type": blob.type };
  await (await caches.open(NAME)).put(root + path, new Response(blob, { headers }));
  return true;
}

/** @param {string} path */
async function storeFile(path) {
  if (await keep(path, await caches.match(root + path))) return; // from an earlier build
  if (site.large.includes(path)) return;
  const modes = /** @type {RequestCache[]} */ ([
    path.includes("?v=") ? "no-cache" : "default",
    "reload",
  ]);
  for (const cache of modes) if (await keep(path, await fetch(root + path, { cache }))) return;
  throw new Error(`${path} is not the file that the build wrote.`);
}

async function store() {
  // The course's own is what a page falls back on.
  const languages = [site.language, new URLSearchParams(location.search).get("lang")];
  const paths = Object.keys(site.sizes).filter(
    (path) => !path.startsWith("languages/") || languages.includes(path.split("/")[1]),
  );
  const isData = (/** @type {string} */ path) => path.startsWith("data/");
  await Promise.all(paths.filter((path) => !isData(path)).map(storeFile));
  // Data that fails now is stored when it is used, and must not cost the rest of the site.
  for (const path of paths.filter(isData)) await storeFile(path).catch(() => {});
  for (const page of site.pages.toReversed()) {
    const text = await (await fetch(root + page, { cache: "no-cache" })).text();
    if (!text.includes(site.version) || !text.includes("</html>"))
      throw new Error("The site changed while it was being stored.");
    const headers = { "Content-Type": "text/html; charset=utf-8" };
    await (await caches.open(NAME)).put(root + page, new Response(text, { headers }));
  }
  // The browser may have cached the course under this address too, from before pages checked.
  await (await fetch(root, { cache: "no-cache" })).text();
  await worker.skipWaiting();
}

/** @param {Request} request @param {string} page */
async function pageFor(request, page) {
  const fresh = fetch(request);
  const stored = await caches.match(page, { cacheName: NAME });
  if (!stored) return fresh;
  const slow = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, stored));
  return Promise.race([
    fresh.then(
      (response) => (response.status < 500 ? response : stored),
      () => stored,
    ),
    slow,
  ]);
}

/** @param {Request} request */
async function fileFor(request) {
  const stored = await caches.match(request); // a tab of an earlier build may ask too
  if (stored && request.cache !== "reload") return stored;
  return fetch(request).catch((error) => stored ?? Promise.reject(error));
}

worker.oninstall = (/** @type {any} */ event) => event.waitUntil(store());
worker.onactivate = (/** @type {any} */ event) => event.waitUntil(worker.clients.claim());
worker.onfetch = (/** @type {any} */ event) => {
  const { request } = event;
  if (request.method !== "GET" || !request.url.startsWith(root)) return;
  const path = request.url.slice(root.length);
  // Some hosts redirect x.html to x, and the browser remembers that.
  const page = `${path.split(/(?:\.html)?(?:[?#]|$)/)[0] || "index"}.html`;
  if (request.mode === "navigate" && site.pages.includes(page))
    event.respondWith(pageFor(request, root + page));
  else if (/^(assets\/|data\/|languages\/|[^?]*\.json(\.bin)?\?v=)/.test(path))
    event.respondWith(fileFor(request));
};
