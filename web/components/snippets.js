// HTML for authors to paste into their own pages.
import { siteRoot } from "../site.js";
import { say } from "../words.js";

/** @param {string} text */
const escapeText = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

/** @param {string} text */
export const attribute = (text) => {
  const escaped = escapeText(text).replaceAll("'", "&#39;");
  return text.includes('"') ? `'${escaped}'` : `"${escaped}"`;
};

/**
 * The text inside shows only if the script cannot load, when no code of ours could say why.
 * @param {Record<string, string>} attributes
 */
export function elementSnippet(attributes) {
  const pairs = Object.entries(attributes).map(([name, value]) => `${name}=${attribute(value)}`);
  const standIn = say(
    "Forward Lab is loading. If this text stays, embed.js was blocked: open the page over HTTP rather than file://, allow the script's host in your Content-Security-Policy, and have that host send CORS headers.",
  );
  return `<script type="module" src=${attribute(new URL("embed.js", siteRoot).href)}></script>
<forward-lab ${pairs.join(" ")}>${escapeText(standIn)}</forward-lab>`;
}
