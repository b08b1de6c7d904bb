// Text outside a lesson that the build made from an author's Markdown, with raw HTML turned off.
import { html, nothing } from "lit";
import { unsafeHTML } from "lit/directives/unsafe-html.js";
import { siteRoot } from "../site.js";

/**
 * Leaving the page would end a SCORM attempt, so links open beside it.
 * @param {Event} event
 */
function openBeside({ target }) {
  const link = /** @type {Element} */ (target).closest("a");
  const address = link?.getAttribute("href");
  if (link && address && !address.startsWith("#"))
    Object.assign(link, { href: new URL(address, siteRoot).href, target: "_blank" });
}

/** @param {string | undefined} markup @param {Language} [language] */
export const builtHtml = (markup, language) =>
  markup
    ? html`<div
        class="prose"
        lang=${language?.tag ?? nothing}
        dir=${language?.direction ?? nothing}
        @click=${openBeside}
      >
        ${unsafeHTML(markup)}
      </div>`
    : null;
