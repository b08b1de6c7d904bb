// Stores the site for offline use, and knows when that is done.
import { cacheName, holdCache, removeOldCaches } from "../runtime/caches.js";
import { python } from "../runtime/python.js";
import { holdsAll } from "../runtime/store.js";
import { siteRoot, siteVersion } from "../site.js";
import { course } from "./language.js";

/** Fires "change" once the pages and all of Python are stored, and a service worker serves them. */
export const offline = Object.assign(new EventTarget(), { ready: false });

const version = siteVersion ?? "";

async function check() {
  const stored = await caches.match(new URL("index.html", siteRoot), {
    cacheName: cacheName("site", version),
  });
  if (!stored) return;
  // Until this build's own copy is whole, an older one is all there is for offline use.
  removeOldCaches("site", version);
  await navigator.serviceWorker.ready;
  offline.ready = await holdsAll([...RUNTIME.start, ...RUNTIME.later].map(({ url }) => url));
  offline.dispatchEvent(new Event("change"));
}

/** It waits until Python no longer needs the connection. */
export async function keepOffline() {
  holdCache(cacheName("site", version));
  await python.settled;
  try {
    // Only a language that is used is stored. A new address has the worker store once more.
    const { language, languages } = course;
    const query = language === languages[0] ? "" : `?lang=${language.tag}`;
    await navigator.serviceWorker.register(new URL(`service-worker.js${query}`, siteRoot));
    navigator.serviceWorker.addEventListener("controllerchange", check);
    await check();
  } catch {
    // Plain HTTP and blocked storage have no service workers. The site still works online.
  }
}
