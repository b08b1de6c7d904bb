// Says whether Python is ready. With `detailed`, it also shows progress, why it failed, or
// that the site has a new version.
import { html } from "lit";
import { python } from "../runtime/python.js";
import { siteVersion, updates } from "../site.js";
import { say, wording } from "../words.js";
import { define, Part } from "./part.js";

const LABELS = {
  idle: wording("Python waiting"),
  loading: wording("Python loading"),
  ready: wording("Python ready"),
  failed: wording("Python failed"),
};

function newVersion() {
  // Leaving the page ends a SCORM attempt, and only the platform can begin the next.
  const scorm = JSON.parse(
    (siteVersion && document.getElementById("course")?.textContent) || "{}",
  ).scorm;
  return html`<p class="new-version" role="status">
    ${say("There is a new version of this site.")}
    ${scorm ? say("Close this activity and open it again to get it.") : html`<button @click=${() => location.reload()}>${say("Reload")}</button>`}
  </p>`;
}

class PythonStatus extends Part {
  static properties = { offline: { type: Boolean } };

  /** @param {AbortSignal} signal */
  connected(signal) {
    this.redrawOn(python, "status", signal);
    this.redrawOn(updates, "change", signal);
  }

  render() {
    const { state } = python.status;
    const stored = state === "ready" && this.hasAttribute("offline");
    if (!this.hasAttribute("detailed"))
      return html`<span class="python ${state}"
        >${say(LABELS[state])}${stored ? html`<small>${say("Works offline")}</small>` : null}</span
      >`;
    return html`${updates.available ? newVersion() : null}${this.#details()}`;
  }

  #details() {
    const { state, progress, reason } = python.status;
    if (state === "failed") {
      return html`<div class="card" role="alert">
        <p class="verdict wrong">${say("Python could not be loaded")}</p>
        <p>${reason}</p>
        <button @click=${() => python.start()}>${say("Try again")}</button>
      </div>`;
    }
    if (state !== "loading" || progress === undefined) return null;
    return html`<label class="download"
      >${say("Downloading Python, once only: {percent}%", { percent: Math.round(progress * 100) })}
      <progress .value=${progress}></progress
    ></label>`;
  }
}

define("forward-lab-python", PythonStatus);
