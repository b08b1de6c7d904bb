// <forward-lab>: the one public element. docs/embedding.md describes its attributes and members.
import { html, LitElement } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { fetchExercise } from "../fetch-exercise.js";
import { loadFigures } from "../figures/index.js";
import { bestOf, elementWishes, hostOf } from "../language-choice.js";
import { fetchIn } from "../languages.js";
import { python } from "../runtime/python.js";
import { OtherRelease } from "../site.js";
import { claimKey, neighbourKey } from "../state/draft-key.js";
import { Imports } from "../state/imports.js";
import { Progress } from "../state/progress.js";
import { Session } from "../state/session.js";
import { Store } from "../state/store.js";
import { unfinishedResult } from "../state/unfinished.js";
import { Work } from "../state/work.js";
import { sheet, styled } from "../styles/sheet.js";
import { say, speak, speaking, spoken } from "../words.js";
import "./lesson.js";
import { framed } from "./other-release.js";
import { define } from "./part.js";
import { whenNear } from "./when-near.js";

const PARTS = ["lesson", "diagram", "editor"];
const IDENTITY = [
  "exercise",
  "network",
  "activations",
  "convention",
  "inputs",
  "training",
  "storage-key",
];

/** See second-half.js. */
const hasSecondHalf = () => !!customElements.get("forward-lab-workbench");

/** @param {string} id @param {Element} element @returns {Promise<Exercise>} */
async function loadExercise(id, element) {
  if (!id) throw new Error('Add an attribute that says what to show: exercise="…" or network="…".');
  const exercise = await fetchExercise(id, element);
  await loadFigures(exercise.figures, exercise.openings);
  if (exercise.questions) await import("./quiz.js");
  return exercise;
}

/**
 * The exercises that this one's code may import.
 * @param {Exercise} exercise
 * @param {ExerciseSummary[] | null} course
 * @returns {Promise<ExerciseSummary[]>}
 */
async function earlierThan({ id, program, site, language }, course) {
  const ids = program.course.slice(0, Math.max(program.course.indexOf(id), 0));
  if (!ids.length) return [];
  /** @type {ExerciseSummary[]} */
  const all =
    course ?? (await fetchIn("course.json", [language.tag], "lesson", new URL(site))).exercises;
  return all.filter((each) => ids.includes(each.id));
}

export class ForwardLab extends LitElement {
  static styles = sheet;

  static get observedAttributes() {
    // biome-ignore lint/complexity/noThisInStatic: Lit prepares the subclass inside this getter
    return [...super.observedAttributes, ...IDENTITY, "show", "theme", "layout"];
  }

  /**
   * Code from a share link, which the course page sets before it adds the element.
   * @type {import("../state/session.js").Shared | null}
   */
  shared = null;
  /**
   * The site's own pages say whose work to show. Elsewhere it is this browser's.
   * @type {((exercise: ExerciseSummary) => Work | null) | null}
   */
  workOn = null;
  /** @type {Progress | null} the whole course's, on its own page */
  progress = null;
  /** @type {() => string | undefined} the student whom a platform has named */
  user = () => undefined;
  /** @type {Promise<void> | null} `ready` waits for this too */
  opening = null;
  /** On the course page, second-half.js comes once the lesson is drawn. */
  fetchSecondHalf = async () => {};
  /** @type {AbortController | null} */
  #loading = null;
  /** @type {Session | null} */
  #session = null;
  /** @type {import("../playground/embedded.js").EmbeddedNetwork | null} */
  #network = null;
  /** @type {Spoken | null} the languages that it could have had, and the one that it has */
  #spoken = null;
  /** Its `elementWishes` when the load began. */
  #wished = "";
  #langChanges = new MutationObserver(() => this.#followLanguage());
  #problem = "";
  /** @type {unknown} */
  #frame = null;
  /** @type {string | null} */
  #earlyCode = null;
  /** @type {Span | null} */
  #shownSpan = null;
  #markReady = () => {};
  #drawn = false;
  ready = this.#notReady();

  constructor() {
    super();
    // What it says outside a draw is in the language of the element that was last used.
    for (const type of ["pointerdown", "keydown", "click"])
      this.addEventListener(type, () => speak(this.catalogue), true);
  }

  /** For its parts. */
  get catalogue() {
    return this.#spoken?.catalogue ?? spoken();
  }

  /** @param {Spoken} loaded */
  #speak(loaded) {
    this.#spoken = loaded;
    speak(loaded.catalogue);
  }

  /** Until a load has worked, the languages on offer are not known, and any change may matter. */
  #followLanguage() {
    const [now, wishes] = [this.#spoken, elementWishes(this)];
    if (now ? bestOf(now.languages, wishes) !== now.language : `${wishes}` !== this.#wished)
      this.#load();
  }

  /** @returns {Promise<void>} */
  #notReady() {
    this.#drawn = false;
    return new Promise((resolve) => {
      this.#markReady = resolve;
    });
  }

  get code() {
    return this.#earlyCode ?? this.#session?.work.code ?? "";
  }

  set code(code) {
    if (this.#session) this.#session.work.setCode(String(code));
    else this.#earlyCode = String(code);
  }

  /** @returns {Promise<RunResult>} */
  async run() {
    if (!this.#session && this.isConnected) await this.ready;
    speak(this.catalogue);
    const message = this.#problem || say("There is no exercise here to run.");
    return (
      this.#session?.run() ?? unfinishedResult(this.getAttribute("exercise") ?? "", { message })
    );
  }

  stop() {
    const shown = () => this.#network ?? this.#session;
    if (shown()) shown()?.stop();
    else this.ready.then(() => shown()?.stop());
  }

  /** @param {object} [options] @returns {Promise<number[]>} each epoch's loss */
  async train(options) {
    if (!this.#network && this.isConnected) await this.ready;
    if (!this.#network)
      throw new Error(this.#problem || "Only an element with a `network` can train.");
    return this.#network.train(options);
  }

  /** Moves the keyboard's focus to the editor, or to a quiz's first field. */
  async focusAnswer() {
    if (!hasSecondHalf()) await this.ready;
    /** @type {HTMLElement | null} */ (
      this.renderRoot.querySelector("forward-lab-workbench")
    )?.focus();
  }

  reset() {
    this.#session?.work.reset();
  }

  /** @returns {Promise<{code: string, savedAt: number, reason: string}[]>} newest first */
  async versions() {
    if (this.isConnected) await this.ready;
    const versions = this.#session?.work.versions ?? [];
    return versions.map(({ code, savedAt, reason }) => ({ code, savedAt, reason }));
  }

  /** @param {number[][]} rows @returns {Promise<number[][]>} */
  async forward(rows) {
    if (this.isConnected) await this.ready;
    const outputs = await (this.#network ?? this.#session)?.forward(rows);
    if (!outputs) throw new Error(this.#problem || "The element is not in a page.");
    return outputs.map((/** @type {Cell[]} */ row) => row.map(Number));
  }

  connectedCallback() {
    super.connectedCallback();
    for (let each = /** @type {Element | null} */ (this); each; each = hostOf(each))
      this.#langChanges.observe(each.getRootNode(), { subtree: true, attributeFilter: ["lang"] });
    if (this.#loading) this.#followLanguage();
    else this.#load();
  }

  disconnectedCallback() {
    super.disconnectedCallback();
    this.#langChanges.disconnect();
    queueMicrotask(() => {
      if (this.isConnected) return; // it was only moved
      this.#drawn = true;
      this.#markReady(); // nothing is left waiting for a load that will not finish
      this.#unload();
    });
  }

  /**
   * @param {string} name
   * @param {string | null} old
   * @param {string | null} value
   */
  attributeChangedCallback(name, old, value) {
    if (old !== value && IDENTITY.includes(name) && this.#loading) this.#load();
    this.requestUpdate();
  }

  #unload() {
    this.#loading?.abort();
    this.#loading = this.#session = this.#network = this.#shownSpan = this.#spoken = null;
    this.#problem = "";
    this.#frame = null;
    if (this.#drawn) this.ready = this.#notReady();
    this.requestUpdate();
  }

  async #load() {
    this.#unload();
    this.#loading = new AbortController();
    const { signal } = this.#loading;
    this.#wished = `${elementWishes(this)}`;
    try {
      await (this.hasAttribute("network") ? this.#openNetwork(signal) : this.#openExercise(signal));
    } catch (error) {
      if (!signal.aborted && error instanceof OtherRelease) this.#frame = framed(this, error.root);
      if (!signal.aborted) this.#problem = /** @type {Error} */ (error).message;
    }
    this.requestUpdate();
    if (!hasSecondHalf()) {
      await this.updateComplete;
      await this.fetchSecondHalf();
      this.requestUpdate();
    }
    await this.opening;
    await this.updateComplete;
    await new Promise((resolve) => setTimeout(resolve)); // the parts inside draw in later microtasks
    if (signal.aborted) return;
    this.#drawn = true;
    this.#markReady();
    if (!this.#problem) whenNear(this, signal).then(() => void python.start());
  }

  /** @param {AbortSignal} signal */
  async #openNetwork(signal) {
    const [{ EmbeddedNetwork }, course] = await Promise.all([
      import("../playground/embedded.js"),
      fetchIn("course.json", elementWishes(this), "playground"),
    ]);
    if (signal.aborted) return;
    this.#speak(course);
    this.#network = new EmbeddedNetwork(this, signal);
  }

  /** @param {AbortSignal} signal */
  async #openExercise(signal) {
    const id = this.getAttribute("exercise")?.trim().normalize() ?? "";
    const exercise = await loadExercise(id, this);
    const earlier = await earlierThan(
      exercise,
      /** @type {ExerciseSummary[]} */ (this.progress?.exercises) ?? null,
    );
    if (signal.aborted) return;
    this.#speak(exercise);
    const browser = new Store("");
    // By now an element that this one replaced has freed its key.
    const work = this.workOn?.(exercise) ?? new Work(browser, claimKey(this, id, signal), exercise);
    const neighbour = (/** @type {ExerciseSummary} */ other) =>
      new Work(browser, neighbourKey(this, other.id), other);
    const imports = new Imports(
      new URL(exercise.site),
      earlier,
      this.workOn ?? neighbour,
      this.progress ? null : () => this.user(),
      "tests" in exercise.program,
    );
    const session = new Session(exercise, work, imports, signal, this.shared);
    session.addEventListener("result", (event) => {
      const { detail } = /** @type {CustomEvent} */ (event);
      this.dispatchEvent(
        new CustomEvent("forward-lab:result", { detail, bubbles: true, composed: true }),
      );
    });
    if (this.#earlyCode !== null) work.setCode(this.#earlyCode);
    this.#earlyCode = null;
    this.#session = session;
  }

  /** Outside the course's page, what goes into a file is the work of this page's elements. */
  #allProgress = () => {
    if (this.progress) return this.progress;
    const own = /** @type {Session} */ (this.#session);
    const sessions = [...document.querySelectorAll("forward-lab")]
      .flatMap((each) => (#session in each && each.#session) || [])
      .filter(({ exercise }) => exercise.site === own.exercise.site)
      // Of twins, this one counts, or else the one that has scored best.
      .sort(
        (a, b) => a.work.score - b.work.score || Number(a.work.started) - Number(b.work.started),
      );
    const all = [...new Map([...sessions, own].map((each) => [each.exercise.id, each])).values()];
    const [exercises, works] = [all.map((each) => each.exercise), all.map((each) => each.work)];
    return new Progress(own.work.store, exercises, works);
  };

  /** Turns the diagram to the case that a run failed on. @param {RunResult} result */
  showFailure({ diagnosis }) {
    if (diagnosis?.case?.drawable) this.#showCase({ detail: diagnosis.case });
  }

  /** @param {{detail: NonNullable<Diagnosis["case"]>}} event */
  #showCase({ detail }) {
    this.#session?.diagram?.set({
      case: detail.case,
      inputs: null,
      example: detail.table?.example ?? 0,
    });
    /** @type {any} */ (
      this.renderRoot.querySelector("forward-lab-network, forward-lab-gradients")
    )?.showTheirs();
  }

  /** @param {CustomEvent<Span | null>} event */
  #showSpan({ detail }) {
    this.#shownSpan = detail;
    this.requestUpdate();
  }

  #showSolution() {
    /** @type {any} */ (
      this.renderRoot.querySelector("forward-lab-further-reading")
    )?.showSolution();
  }

  /** @param {Session} session */
  #exercise(session) {
    const asked =
      this.getAttribute("show")
        ?.toLowerCase()
        .split(/[\s,]+/) ?? [];
    const everything = !asked.some((part) => PARTS.includes(part));
    const [prose, figures, editor] = PARTS.map((part) => everything || asked.includes(part));
    const level = this.getAttribute("layout") === "page" ? 1 : 2;
    const split = editor && (prose || figures);
    const whole = hasSecondHalf();
    // In the order of one column, which is the keyboard's order in two.
    return html`<div
      class="exercise ${split ? "split" : ""}"
      @show-case=${this.#showCase}
      @show-span=${this.#showSpan}
      @show-solution=${this.#showSolution}
      @skip=${this.focusAnswer}
    >
      <div class="flow">
        ${prose || figures ? html`<forward-lab-lesson .session=${session} .prose=${prose} .figures=${figures} .level=${level} .hasAnswer=${editor}></forward-lab-lesson>` : null}
        ${whole ? null : html`<p class="soft placeholder awaited">${say("Loading…")}</p>`}
        ${editor && whole ? html`<forward-lab-workbench .session=${session} .progress=${this.#allProgress} .offersHandIn=${!this.progress} .shownSpan=${this.#shownSpan} .hasLesson=${prose} .hasDiagram=${figures && !!session.diagram}></forward-lab-workbench>` : null}
        ${prose && whole ? html`<forward-lab-further-reading .session=${session} .level=${level}></forward-lab-further-reading>` : null}
      </div>
      ${split && whole ? html`<forward-lab-divider sets="lesson-width"></forward-lab-divider>` : null}
    </div>`;
  }

  #content() {
    if (this.#frame) return this.#frame;
    if (this.#problem) {
      return html`<div class="card" role="alert">
        <p class="verdict wrong">${say("Forward Lab could not open this")}</p>
        <p>${this.#problem}</p>
        <button @click=${this.#load}>${say("Try again")}</button>
      </div>`;
    }
    if (this.#network) return this.#network.render();
    return this.#session
      ? keyed(this.#session, this.#exercise(this.#session))
      : html`<p class="soft placeholder">${say("Loading…")}</p>`;
  }

  async scheduleUpdate() {
    await styled;
    super.scheduleUpdate();
  }

  performUpdate() {
    speaking(this.catalogue, () => super.performUpdate());
  }

  render() {
    // Documentation sites bind plain keys to search and paging, which would take them from the editor.
    const keepKey = (/** @type {KeyboardEvent} */ event) =>
      event.key === "Escape" || event.key === "Tab" || event.stopPropagation();
    return html`<div
      class="lab"
      lang=${this.catalogue.tag}
      dir=${this.catalogue.direction}
      data-theme=${this.getAttribute("theme")?.toLowerCase() ?? "auto"}
      data-layout=${this.getAttribute("layout") ?? "flow"}
      @keydown=${keepKey}
      @keypress=${keepKey}
    >
      ${this.#content()}
    </div>`;
  }
}

define("forward-lab", ForwardLab);
