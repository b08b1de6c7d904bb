// What both halves of a lesson's text are made of: prose, figures, and snippets that run.
import { html, render } from "lit";
import { unsafeHTML } from "lit/directives/unsafe-html.js";
import { figure } from "../figures/index.js";
import { say, spoken } from "../words.js";
import { Part } from "./part.js";
import { transcript } from "./transcript.js";

/**
 * Gives a block of code its button, and a place for what it shows.
 * @param {Element} block
 * @param {import("../state/session.js").Session} session
 */
function makeRunnable(block, session) {
  const { tag: lang, direction: dir } = spoken(); // the prose around them may be in another language
  const controls = Object.assign(document.createElement("div"), {
    className: "snippet-run",
    lang,
    dir,
  });
  let running = false;
  /** @param {TranscriptEntry[] | null} shown */
  const draw = (shown) =>
    render(
      html`<button
          aria-label=${running ? say("Stop this code") : say("Try this code")}
          @click=${toggle}
        >
          ${running ? say("Stop") : `▶ ${say("Try")}`}
        </button>
        <div aria-live="polite">
          ${shown && html`<div class="transcript">${transcript(shown)}</div>`}
        </div>`,
      controls,
    );
  const toggle = async () => {
    if (running) return session.stop();
    running = true;
    draw([{ kind: "note", text: say("Running…") }]);
    const shown = await session.evaluate(
      `${block.textContent}\n`,
      (entries) => entries.length && draw(entries),
    );
    running = false;
    const quiet = say("It ran, and showed nothing. Its names are now in the console.");
    draw(shown?.length ? shown : [{ kind: "note", text: quiet }]);
  };
  draw(null);
  const snippet = Object.assign(document.createElement("div"), { className: "snippet" });
  block.replaceWith(snippet);
  snippet.append(block, controls);
}

/** A wide table or formula scrolls on a phone, and the keyboard must reach it then. */
const scrollers = new ResizeObserver((entries) => {
  for (const { target } of entries)
    if (target.scrollWidth > target.clientWidth) target.setAttribute("tabindex", "0");
    else target.removeAttribute("tabindex");
});

export class LessonPiece extends Part {
  /** @type {import("../state/session.js").Session} */
  session = /** @type {any} */ (null);
  /** Of the title. It is 1 on the course's own page. */
  level = 2;

  get #mayScroll() {
    return this.querySelectorAll(".prose, .math.block");
  }

  disconnectedCallback() {
    super.disconnectedCallback();
    for (const each of this.#mayScroll) scrollers.unobserve(each);
  }

  updated() {
    for (const each of this.#mayScroll) scrollers.observe(each);
    for (const block of this.querySelectorAll(
      ".prose :not(.snippet) > pre[data-runs], .prose > pre[data-runs]",
    ))
      makeRunnable(block, this.session);
    // Leaving the page would end a SCORM attempt, or strand a frame, so links open beside it.
    for (const link of this.querySelectorAll(/** @type {"a"} */ (".prose a[href]:not([target])"))) {
      const address = link.getAttribute("href") ?? "";
      const [, route] = address.match(/^(?:\.\/)?(?:index\.html)?(#\/.*)/) ?? [];
      const stays = route ? this.level === 1 : address.startsWith("#");
      link.target = stays ? "_self" : "_blank";
      if (stays) link.href = route ?? address;
      else if (!/^(\w+:|\/\/)/.test(address))
        link.href = new URL(address, this.session.exercise.site).href;
    }
  }

  /** @param {string} name */
  figure(name) {
    const model = this.session.figures.get(name);
    return model && figure(name, model);
  }

  /** A section's. @param {string} markup */
  heading(markup) {
    const { language } = this.session.exercise;
    return this.level === 1
      ? html`<h2 lang=${language.tag} dir=${language.direction}>${unsafeHTML(markup)}</h2>`
      : html`<h3 lang=${language.tag} dir=${language.direction}>${unsafeHTML(markup)}</h3>`;
  }

  /**
   * The build made this HTML from Markdown, with raw HTML turned off.
   * @param {LessonPart[]} parts
   */
  parts(parts) {
    const { language } = this.session.exercise;
    return parts.map((part) =>
      "html" in part
        ? html`<div class="prose" lang=${language.tag} dir=${language.direction}>
            ${unsafeHTML(part.html)}
          </div>`
        : html`<figure>
            ${this.figure(part.figure)}
            <figcaption lang=${language.tag} dir=${language.direction}>
              ${unsafeHTML(part.caption)}
            </figcaption>
          </figure>`,
    );
  }
}
