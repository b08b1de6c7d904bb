// A figure's control for files. Its setting lists where Python will find them.

import { html } from "lit";
import { ref } from "lit/directives/ref.js";
import { fieldOf } from "../components/controls.js";
import { fileButton } from "../components/files.js";
import { python } from "../runtime/python.js";
import { newToken } from "../state/token.js";
import { say, wording } from "../words.js";

const PASTED = wording("pasted text"); // in a path, which is stored, it is always English
/** @type {WeakMap<Element, Blob | undefined>} */
const inTheBox = new WeakMap();

/** @param {string} path */
export function nameIn(path) {
  const name = path.slice(path.lastIndexOf("/") + 1);
  return name === PASTED ? say(PASTED) : name;
}

const ending = (/** @type {string} */ name) => name.split(".").at(-1)?.toLowerCase();

/** @param {import("../state/figure-model.js").FigureModel} model @param {OwnControl} control */
export function fileControl(model, { key, label, accept = "", megabytes = 0, several, paste }) {
  /** @type {string[]} */
  const paths = [model.state[key]].flat().filter((path) => model.files.has(path));

  /** Among several, a file replaces the one of its kind, so they can also be opened one by one. @param {File[]} files */
  const open = (...files) => {
    const tooLarge = files.find(({ size }) => size > megabytes * 2 ** 20);
    if (tooLarge) {
      model.failure = say("“{name}” is past the limit of {megabytes} MB.", {
        name: tooLarge.name,
        megabytes,
      });
      return model.changed();
    }
    const stays = (/** @type {string} */ path) =>
      several &&
      files.length &&
      accept.includes(`.${ending(path)}`) &&
      files.every(({ name }) => ending(name) !== ending(path));
    for (const path of paths.filter((path) => !stays(path))) {
      python.release(path);
      model.files.delete(path);
    }
    const added = files.map((file) => {
      const path = `/opened/${newToken()}/${file.name.slice(-100)}`;
      model.files.set(path, file);
      return path;
    });
    model.set({ [key]: [...paths.filter(stays), ...added] });
  };
  const pasted = () => {
    const [path] = [model.state[key]].flat();
    return path?.endsWith?.(PASTED) ? model.files.get(path) : undefined;
  };
  const typed = (/** @type {Event} */ event) => {
    const { value } = fieldOf(event);
    const file = new File([value], PASTED);
    open(...(value ? [file] : []));
    inTheBox.set(fieldOf(event), pasted());
  };
  /** The box shows a text that comes back with a run, and is emptied by any other file. @param {any} box */
  const fill = async (box) => {
    const file = pasted();
    if (!box || inTheBox.get(box) === file) return;
    inTheBox.set(box, file);
    const text = (await file?.text()) ?? "";
    if (inTheBox.get(box) === file) box.value = text;
  };
  return html`<div class="opened">
    ${fileButton(label, accept, open, several)}
    <span>${paths.map(nameIn).join(", ")}</span>
    ${paths.length ? html`<button class="link" @click=${() => open()}>${say("Close")}</button>` : null}
    ${paste ? html`<textarea rows="2" dir="auto" aria-label=${paste} placeholder=${paste} @input=${typed} ${ref(fill)}></textarea>` : null}
  </div>`;
}
