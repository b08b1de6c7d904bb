// All that the course page has beyond a lesson's text and figures.
import { showCopyDialog } from "../components/copy-dialog.js";
import "../components/second-half.js";
import { attribute, elementSnippet } from "../components/snippets.js";
import { siteRoot } from "../site.js";
import { newToken } from "../state/token.js";
import { say } from "../words.js";

export { unpackLink } from "../state/link.js";
export { overview } from "./overview.js";

/** @param {ExerciseSummary} exercise @param {Element} root */
export function showEmbed({ id, title }, root) {
  // Both `place` and the policy help a frame to tell which page it is on, and so which draft is its own.
  const query = new URLSearchParams({ exercise: id, place: newToken().slice(0, 6) });
  const address = new URL(`embed.html?${query}`, siteRoot).href;
  showCopyDialog(
    root,
    say("Embed this exercise"),
    say(
      "Use the first where you can add a script, and the second where scripts are removed, as in most course platforms.",
    ),
    [
      [say("Script and element"), elementSnippet({ exercise: id })],
      [
        say("Frame"),
        `<iframe src=${attribute(address)} title=${attribute(title)} width="100%" height="900" referrerpolicy="no-referrer-when-downgrade" style="border:0"></iframe>`,
      ],
    ],
  );
}
