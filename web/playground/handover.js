// Takes a network that is too large for a link from a lesson to the playground, in a new tab.
// It goes by message, since a lesson in a frame shares no storage with that tab.
import { siteRoot } from "../site.js";

export const HANDED_OVER = "from-a-lesson";
const WANTED = "forward-lab:send-network";
const PATIENCE_MS = 30_000;

/**
 * Call it from a click, or the browser will not open the tab.
 * @param {object} network in the JSON format of docs/playground.md
 * @param {Promise<Blob | null>} [digits] for it to read: each one's pixels, then its label, as bytes
 * @returns {boolean} whether the tab opened
 */
export function openInPlayground(network, digits) {
  const tab = open(new URL(`playground.html#${HANDED_OVER}`, siteRoot));
  const send = async (/** @type {MessageEvent} */ { source, data }) => {
    if (source !== tab || data !== WANTED) return;
    removeEventListener("message", send);
    // Bytes, as another origin's Blob would go when its page does.
    const bytes = await (await digits)?.arrayBuffer();
    tab?.postMessage({ network: JSON.stringify(network), digits: bytes }, siteRoot.origin);
  };
  if (tab) addEventListener("message", send);
  return !!tab;
}

/** @returns {Promise<{network: Blob, digits?: Blob} | null>} nothing after a reload, as it is sent only once */
export function receiveNetwork() {
  const { opener } = window;
  window.opener = null;
  if (!opener) return Promise.resolve(null);
  return new Promise((resolve) => {
    addEventListener("message", ({ source, data }) => {
      if (source !== opener || typeof data?.network !== "string") return;
      resolve({
        network: new Blob([data.network]),
        digits: data.digits && new Blob([data.digits]),
      });
    });
    opener.postMessage(WANTED, "*");
    setTimeout(() => resolve(null), PATIENCE_MS);
  });
}
