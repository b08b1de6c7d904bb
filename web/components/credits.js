// Who made the translation that is in use. gettext has a text of this name for that.
import { html } from "lit";
import { say } from "../words.js";

export function credits() {
  const text = say("translator-credits");
  return text.includes("translator-credits") ? null : html`<p class="soft credits">${text}</p>`;
}
