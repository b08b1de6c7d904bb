// The text in the two editors, and its way into the playground's state when it is run.
import { Work } from "../state/work.js";

export const FILES = /** @type {CodeFile[]} */ (["forward", "backward"]);

export class Edits {
  running = false;
  /** @type {PlaygroundState | null} one that cannot be opened until its code has been run */
  held = null;
  /** @type {Record<string, string> | null} the texts that were last run, whether or not they worked */
  #tried = null;
  #model;
  #sources;

  /**
   * @param {import("./model.js").PlaygroundModel} model
   * @param {import("../state/store.js").Store} store
   * @param {string} name
   * @param {Record<CodeFile, string>} sources as released
   * @param {Record<CodeFile, string>} [shared] from a link
   */
  constructor(model, store, name, sources, shared) {
    this.#model = model;
    this.#sources = sources;
    const open = (/** @type {CodeFile} */ file, /** @type {string} */ key) => {
      const work = new Work(store, key, { starter: shared?.[file] || sources[file] });
      work.watch(() => model.changed());
      return work;
    };
    this.drafts = {
      forward: open("forward", name),
      backward: open("backward", `${name} backward.py`.trim()),
    };
    // When Undo takes the code back, an editor with nothing new in it follows.
    model.addEventListener("kept", (event) => {
      const { before } = /** @type {CustomEvent} */ (event).detail;
      for (const file of FILES) {
        const [old, now] = [before?.code[file], model.kept?.code[file]];
        if (!this.running && old !== now && old === this.#text(file))
          this.drafts[file].replace(now || sources[file]);
      }
    });
  }

  /** Empty if it is not edited. @param {CodeFile} file */
  #text(file) {
    const { code } = this.drafts[file];
    return code === this.#sources[file] ? "" : code || "\n";
  }

  get edited() {
    return FILES.some((file) => this.#text(file));
  }

  /** Whether it differs from the code that the playground came with. */
  get changed() {
    return FILES.some((file) => this.drafts[file].code !== this.drafts[file].starter);
  }

  get unrun() {
    return FILES.some((file) => this.#text(file) !== (this.#model.wanted?.code?.[file] ?? ""));
  }

  /** Whether the last error, or the slopes' check, is of the text in the editor. @param {CodeFile} file */
  describes(file) {
    const { error, kept } = this.#model;
    return this.#text(file) === (error && this.#tried ? this.#tried : kept?.code)?.[file];
  }

  /** Whether any of it has come from someone else and has yet to be run. */
  get untrusted() {
    const theirs = (/** @type {CodeFile} */ file) =>
      this.drafts[file].starter !== this.#sources[file];
    return this.unrun && !this.#tried && FILES.some(theirs);
  }

  /** Puts back the code that the playground came with. What was typed stays in History. */
  reset() {
    for (const file of FILES) this.drafts[file].reset();
    this.#tried = null;
  }

  async run() {
    const code = Object.fromEntries(FILES.map((file) => [file, this.#text(file)]));
    for (const file of FILES) this.drafts[file].keep("run");
    [this.#tried, this.running] = [code, true];
    const whole = this.#model.kept ? undefined : (this.held ?? undefined);
    const edit = { kind: whole ? "restore" : "code" };
    const same = !whole && !this.unrun;
    const ran = await this.#model.change({
      whole,
      patch: { code },
      edit: same ? undefined : edit,
      passing: same,
    });
    this.running = false;
    this.#model.changed();
    return ran;
  }
}
