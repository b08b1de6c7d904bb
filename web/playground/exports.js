// The ways out of the playground: files, a link and a snippet. Each takes the state behind the picture.
import { html } from "lit";
import { showCopyDialog } from "../components/copy-dialog.js";
import { saveFile } from "../components/files.js";
import { elementSnippet } from "../components/snippets.js";
import { siteRoot } from "../site.js";
import { fromBase64 } from "../state/base64.js";
import { packLink } from "../state/link.js";
import { say, wording } from "../words.js";
import { portable } from "./state.js";
import { standaloneSvg } from "./svg.js";

/** @typedef {import("./model.js").PlaygroundModel} PlaygroundModel */

const TOO_LARGE = wording(
  "This network is too large for a link. Export it as .npz and send the file.",
);
const NO_ROWS = wording("The rows of your data are not in it: they stay in this browser.");

/** @param {PlaygroundModel} model @param {Element} near @param {boolean} unrun */
async function share(model, near, unrun) {
  const state = await model.settled();
  if (!state.network.base.numbers) return showCopyDialog(near, say("Share"), say(TOO_LARGE), []);
  const link = new URL(`playground.html#${await packLink({ state: portable(state) })}`, siteRoot);
  const about = [
    say("The link holds the network, its data and settings, and the code behind the picture."),
    unrun && say("Changes that have not been run, or did not work, are not in it."),
    state.data.table && say(NO_ROWS),
    (state.code.forward || state.code.backward) &&
      say("The reader's copy runs your code only when they press Run."),
  ];
  showCopyDialog(near, say("Share"), about.filter(Boolean).join(" "), [[say("Link"), link.href]]);
}

/** @param {PlaygroundModel} model @param {Element} near */
async function embed(model, near) {
  await model.request({ action: "export", format: "embed" });
  const state = await model.settled();
  const { network, features, data, training, seeded } = portable(state);
  const { numbers } = network.base;
  const inputs = features ? model.view.point : model.view.pass.inputs.cells[0];
  const snippet = elementSnippet({
    ...(numbers && { inputs: inputs.join() }),
    ...(data.source !== "none" && { training: JSON.stringify({ data, training, seeded }) }),
    network: numbers
      ? JSON.stringify({ ...numbers, ...(features && { features }) })
      : "network.npz",
  });
  const about = numbers
    ? say("Paste this into any page.")
    : say(
        "Export the network as .npz, put network.npz beside your page, and paste this into the page.",
      );
  showCopyDialog(near, say("Embed"), `${about} ${state.data.table ? say(NO_ROWS) : ""}`, [
    ["HTML", snippet],
  ]);
}

/** @param {PlaygroundModel} model @param {string} format */
async function download(model, format) {
  const encoded = await model.request({ action: "export", format, look: model.look });
  saveFile(`network.${format}`, new Blob([fromBase64(encoded)]));
}

/** @param {PlaygroundModel} model @param {Element} page */
async function picture(model, page) {
  const trainer = /** @type {import("./trainer.js").Trainer} */ (
    page.querySelector("forward-lab-trainer")
  );
  const { form } = trainer;
  const { linear } = model.look; // Off is only a view, which no export has
  if (!(await model.lookAt({ linear: false }))) throw new Error(model.failure || model.refusal);
  const diagram = (await trainer.showNumbers(null)).querySelector("svg");
  if (diagram)
    saveFile("network.svg", new Blob([standaloneSvg(diagram)], { type: "image/svg+xml" }));
  trainer.form = form;
  model.lookAt({ linear });
}

/** @param {PlaygroundModel} model @param {Element} page @param {boolean} unrun */
export function exportButtons(model, page, unrun) {
  const close = () => page.querySelector(".menu")?.removeAttribute("open");
  // Training stops first, so that what leaves is what stays on screen.
  const leaving = (/** @type {() => Promise<unknown>} */ way) => () => {
    close();
    model.pause();
    way().catch((error) => model.refuse(error.message));
  };
  const item = (/** @type {string} */ name, /** @type {() => Promise<unknown>} */ way) =>
    html`<button @click=${leaving(way)}>${name}</button>`;
  const leave = (/** @type {FocusEvent} */ { currentTarget, relatedTarget }) =>
    relatedTarget &&
    !(/** @type {Element} */ (currentTarget).contains(/** @type {Node} */ (relatedTarget))) &&
    close();
  return html`<details
      class="menu"
      @focusout=${leave}
      @keydown=${(/** @type {KeyboardEvent} */ { key }) => key === "Escape" && close()}
    >
      <summary class="button">${say("Export")}</summary>
      <div role="group" aria-label=${say("Export")}>
        ${item(say("NumPy script"), () => download(model, "py"))}
        ${model.kept?.data.table && model.kept.run?.record ? html`<p class="remark">${say("The script holds your training rows.")}</p>` : null}
        ${item("JSON", () => download(model, "json"))} ${item(".npz", () => download(model, "npz"))}
        ${item("SVG", () => picture(model, page))}
        ${item(say("Embed snippet"), () => embed(model, page))}
      </div>
    </details>
    ${item(say("Share"), () => share(model, page, unrun))}`;
}
