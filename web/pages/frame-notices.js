// What a frame says about its platform, and about work that it has found in the browser.
import { html } from "lit";
import { when } from "../components/versions-dialog.js";
import { say } from "../words.js";

/** @typedef {import("../state/splice.js").Splice} Splice */

/** @param {Splice} splice */
function aboutThePlatform(splice) {
  if (splice.status === "waiting")
    return html`<p class="work-note soft" role="status">
      ${say("Waiting to hear whether a course has work saved for you. You can begin meanwhile.")}
    </p>`;
  if (splice.status === "failed")
    return html`<p class="work-note wrong" role="alert">
      ${say("The course could not give back your saved work, so nothing is being sent to it. This page keeps asking.")}
    </p>`;
  if (splice.status !== "unsure") return null;
  return html`<p class="work-note" role="status">
    <span
      >${say("The course sent no saved work. In case it does hold some, only a pass is sent to it. If you are logged out, log in first.")}</span
    >
    <button @click=${() => splice.sendAnyway()}>
      ${say("This is my first try: send everything")}
    </button>
  </p>`;
}

/** The code itself is not shown, as it may be someone else's. @param {Splice} splice */
function aboutLeftWork(splice) {
  const { left } = splice;
  if (!left.length) return null;
  const labels = left.map(({ work, here }) =>
    here ? when(work.savedAt) : say("{time}, on another page", { time: when(work.savedAt) }),
  );
  const claim = (/** @type {Event} */ { currentTarget }) => {
    const list = /** @type {Element} */ (currentTarget).parentElement?.querySelector("select");
    splice.claim(left[list?.selectedIndex ?? 0]);
  };
  return html`<p class="work-note" role="alert">
    <span
      >${say("Work on this exercise was left in this browser, perhaps by someone else.")}
      ${left.length === 1 ? say("Last changed: {time}.", { time: labels[0] }) : null}</span
    >
    ${
      left.length > 1
        ? html`<select aria-label=${say("When it was last changed")}>
            ${labels.map((label) => html`<option>${label}</option>`)}
          </select>`
        : null
    }
    <button @click=${claim}>${say("It is mine: bring it back")}</button>
    <button @click=${() => splice.decline()}>${say("Not mine")}</button>
  </p>`;
}

/** @param {Splice} splice */
export const frameNotices = (splice) => html`${aboutThePlatform(splice)}${aboutLeftWork(splice)}`;
