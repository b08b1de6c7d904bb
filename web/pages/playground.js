// The playground: a network to change and train, and the two files that compute it.

import { html, render } from "lit";
import { live } from "lit/directives/live.js";
import { fieldOf } from "../components/controls.js";
import { fileButton } from "../components/files.js";
import { exporting, saveState } from "../components/saving.js";
import { fetchIn } from "../languages.js";
import "../playground/code.js";
import { Edits } from "../playground/edits.js";
import { exportButtons } from "../playground/exports.js";
import { HANDED_OVER, receiveNetwork } from "../playground/handover.js";
import { showPlaygroundHistory } from "../playground/history.js";
import { PlaygroundModel } from "../playground/model.js";
import { notices } from "../playground/notices.js";
import { openFile } from "../playground/opening.js";
import { SavedState } from "../playground/saved.js";
import { patched, stateIn, withoutFiles } from "../playground/state.js";
import "../playground/trainer.js";
import { python } from "../runtime/python.js";
import { unpackLink } from "../state/link.js";
import { linkKey } from "../state/progress.js";
import { vault } from "../state/vault.js";
import "../runtime/starter.js";
import { say, wording } from "../words.js";
import { keepOffline, offline } from "./offline.js";
import { browserProgress, course, header, pageRoot } from "./shell.js";

/** @typedef {{id: string, group: string, name: string, about: string, state: PlaygroundState}} Preset */

const NO_CODE = { forward: "", backward: "" };
const GROUPS = { training: wording("Training"), hand: wording("Made by hand") };

/** @type {{sources: Record<CodeFile, string>, presets: Preset[], view: any}} */
const {
  sources,
  presets,
  view: firstView,
} = await fetchIn("playground.json", [course.language.tag], "playground");
for (const pack of ["playground", "random"]) python.fetchPack(pack).catch(() => {});
const model = new PlaygroundModel();
const link = location.hash.slice(1);
const linked =
  link && link !== HANDED_OVER
    ? await unpackLink(link)
        .then((held) => patched(stateIn(held), { story: { asSent: true } }))
        .catch((error) => void (model.refusal = error.message))
    : null;
// Whatever came from elsewhere is kept apart from the visitor's own playground.
const name = link === HANDED_OVER ? link : link && linkKey(link);
const progress = browserProgress();
const store = progress.playground;
const saved = new SavedState(store, name, model);
saved.follow();
const edits = new Edits(model, store, name, sources, linked?.code);
const root = pageRoot();
let showsCode = edits.edited;

/** @param {boolean} shown */
function showCode(shown) {
  showsCode = shown;
  draw();
}

/** Training runs what is in the editors, unless that is someone else's and has not been read. */
async function prepare() {
  if (!edits.unrun) return true;
  if (edits.untrusted)
    model.refuse(say("This playground came with its own code. Read that, then press Run."));
  else if (await edits.run()) return true;
  showCode(true);
  return false;
}

/** The learner's code stays, and draws the weights. @param {Preset} preset */
function openPreset({ state, id: preset }) {
  const { code = NO_CODE, story } = model.wanted ?? {};
  const previous = story?.curve?.length > 1 ? story.curve : (story?.previous ?? []);
  const whole = {
    ...state,
    code,
    story: { curve: [], previous: story?.preset === preset ? previous : [], preset },
  };
  model.open({ whole, edit: { kind: "restart" } });
}

/** It shows what is open, so that the arrow keys go on from there. */
function presetList() {
  const { preset, altered } = model.wanted?.story ?? {};
  const open = presets.find((each) => each.id === preset);
  const option = (/** @type {Preset} */ each) => [
    html`<option value=${each.id} .selected=${live(each === open && !altered)}>
      ${each.name}
    </option>`,
    each === open && altered
      ? html`<option value="" disabled .selected=${live(true)}>
          ${say("{name} (changed)", { name: each.name })}
        </option>`
      : null,
  ];
  const group = (/** @type {string[]} */ [id, label]) =>
    html`<optgroup label=${say(label)}>
      ${presets.filter((each) => each.group === id).map(option)}
    </optgroup>`;
  const choose = (/** @type {Event} */ event) =>
    openPreset(presets.filter((each) => each.id === fieldOf(event).value)[0]);
  return html`<select aria-label=${say("Presets")} @change=${choose}>
    ${open ? null : html`<option value="" disabled .selected=${live(true)}>${say("Open a preset…")}</option>`}
    ${Object.entries(GROUPS).map(group)}
  </select>`;
}

/** @param {Event} event */
const showHistory = ({ currentTarget }) =>
  showPlaygroundHistory(/** @type {Element} */ (currentTarget), model, saved, progress, presets);

function heading() {
  const about = presets.find((each) => each.id === model.wanted?.story?.preset)?.about;
  return html`<div class="strip">
      <div class="offers">
        <h1>${say("Playground")}</h1>
        ${presetList()}
        <span class=${saved.shelf.current ? "" : "unseen"}
          >${saveState(saved.where, progress)}</span
        >
      </div>
      <div class="offers">
        <button aria-disabled=${!model.history.length} @click=${() => model.undo()}>
          ${say("Undo")}
        </button>
        <button @click=${showHistory}>${say("History")}</button>
        ${fileButton(say("Open weights…"), ".npz,.safetensors,.json,.keras,.h5", (file) => openFile(model, file, false))}
        ${model.kept ? exportButtons(model, root, edits.unrun) : null}
        <button aria-expanded=${showsCode} @click=${() => showCode(!showsCode)}>
          ${showsCode ? say("Hide the code") : say("Edit the code")}
        </button>
      </div>
    </div>
    ${about ? html`<p class="about">${about}</p>` : null}
    ${saved.shelf.failed ? html`<p class="wrong" role="status">${say("Not saving the network: storage is blocked or full.")} <button @click=${exporting(progress)}>${say("Save it as a file")}</button></p>` : null}`;
}

function body() {
  if (!model.kept) {
    const retry = () => {
      model.dismiss();
      if (edits.held) restore(edits.held, edits.held !== linked);
      else model.change({ ...model.stalled });
    };
    const needsCode = !model.refusal && edits.held && !model.waiting && edits.edited;
    return html`${notices(model)}
    ${needsCode ? html`<p role="alert">${say("This network needs its own forward.py. Read that, then press Run.")}</p>` : null}
    ${model.refusal && model.stalled ? html`<p><button @click=${retry}>${say("Try again")}</button></p>` : null}
    ${model.refusal || model.question || needsCode ? null : html`<p class="soft placeholder">${say("The network will open as soon as Python has loaded.")}</p>`}`;
  }
  const remark = model.error
    ? say("Stale: this is the last picture that worked. Your edit of the code has an error.")
    : edits.unrun
      ? say("Stale: the code has changes that you have not run.")
      : "";
  return html`<forward-lab-trainer
    .model=${model}
    .prepare=${prepare}
    .remark=${remark}
  ></forward-lab-trainer>`;
}

/** The link as it was sent. The reader's changes stay in History, and a step of Undo away. */
async function showOriginal() {
  const whole = { .../** @type {PlaygroundState} */ (linked), code: NO_CODE };
  const opened = await model.open({ whole, edit: { kind: "restore" } });
  edits.reset();
  // One that needs its own code opens once that has been read and run.
  if (!opened) Object.assign(model, { kept: null, refusal: "" });
  edits.held = linked ?? null;
  draw();
}

function banner() {
  const changed = !!linked && (edits.changed || (!!model.kept && !model.kept.story.asSent));
  const about = changed
    ? say("You have changed this playground since it was shared with you.")
    : say("This is a shared playground. Its code runs only when you press Run.");
  return html`<div class="banner">
    <span
      >${link === HANDED_OVER ? say("This is the network from your lesson.") : about}
      ${say("Your own playground is untouched.")}</span
    ><a href="playground.html">${say("Back to mine")}</a>
    ${changed ? html`<button @click=${showOriginal}>${say("Show the original")}</button>` : null}
  </div>`;
}

function draw() {
  document.title = `${say("Playground")} · ${course.title || "Forward Lab"}`;
  const page = html`${header(null, html`<a href="index.html">${say("Course")}</a>`)}
    <main data-layout="page">
      ${link ? banner() : null}
      <div class="playground ${showsCode ? "with-code" : ""}">
        <div class="bench">
          ${heading()} ${body()}
          <forward-lab-python detailed></forward-lab-python>
        </div>
        ${showsCode ? html`<forward-lab-code .model=${model} .edits=${edits} .progress=${progress}></forward-lab-code>` : null}
      </div>
    </main>`;
  render(page, root);
}

/**
 * Code that fails, or is not yet trusted, is left in the editor, and the network opens without it.
 * @param {PlaygroundState} whole
 * @param {boolean} trusted
 */
async function restore(whole, trusted) {
  const edit = { kind: "restore" };
  const withCode = (/** @type {object} */ code) =>
    model.change({ whole, patch: { code }, edit, passing: true });
  edits.held = whole;
  if (trusted && (await withCode(whole.code))) return;
  if (model.failure) return;
  if (whole.data?.table && model.refusal && !model.stalled) {
    const why = model.refusal;
    await restore(withoutFiles(whole), trusted);
    return model.refuse(`${say("The network has opened without its table.")} ${why}`);
  }
  const [{ error }, hasCode] = [model, whole.code.forward || whole.code.backward];
  if ((hasCode || !trusted) && !(await withCode(NO_CODE)) && edits.edited && !model.stalled)
    model.refusal = "";
  model.error = error;
  draw();
}

async function start() {
  const handed = link === HANDED_OVER && receiveNetwork();
  const stored = await saved.read();
  const { network, digits } = (await handed) || {};
  const table = digits && { file: model.files.keep(digits) };
  const data = table && { source: "digits", table, test: 0.5 };
  if (network) return model.openWeights(network, {}, { code: NO_CODE, ...(data && { data }) });
  if (stored || linked) return restore(stored ?? /** @type {PlaygroundState} */ (linked), !!stored);
  if (link)
    return model.refuse(
      model.refusal || say("The lesson did not send its network. Try again there."),
    );
  const [{ state, id: preset }] = presets;
  model.kept = { ...state, story: { curve: [], previous: [], preset } };
  model.view = firstView;
  model.lookAt({}); // asking at once fetches the modules that the first change needs
}

for (const source of [model, vault, offline]) source.addEventListener("change", draw);
store.watch(draw);

python.addEventListener(
  "status",
  () => python.status.state === "ready" && model.failure && model.lookAt({}),
);
addEventListener("pointerdown", ({ target }) => {
  const menu = root.querySelector(".menu");
  if (!menu?.contains(/** @type {Node} */ (target))) menu?.removeAttribute("open");
});
addEventListener("hashchange", () => location.reload());
addEventListener(
  "dragover",
  (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
);
addEventListener(
  "drop",
  (event) => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    event.stopPropagation(); // the editor would paste the file's bytes
    openFile(model, file);
  },
  { capture: true },
);
start();
keepOffline();
