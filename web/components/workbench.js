// The learner's half of an exercise: the editor or the quiz, and the result or the console.
import { html } from "lit";
import { guard } from "lit/directives/guard.js";
import { packLink } from "../state/link.js";
import { percentText } from "../state/score.js";
import { MARKED_LATER } from "../state/session.js";
import { segments } from "./controls.js";
import { showCopyDialog } from "./copy-dialog.js";
import "./divider.js";
import "./editor.js";
import { define, Part } from "./part.js";
import "./python-status.js";
import { allOf, say, wording } from "../words.js";
import { rich, sayRich } from "./text.js";
import { onRunKey, toolbar } from "./toolbar.js";
import { allPass, inFull, passedBefore, tally, verdict } from "./verdict.js";

/** By whose code an import gets. */
const IMPORT_NOTES = {
  answer: wording("Imports your own answer to {titles}."),
  unproven: wording("Imports your own answer to {titles}, which does not pass yet."),
  browser: wording("Imports the last answer that passed in this browser for {titles}."),
  solution: wording("Imports the worked solution to {titles}, until your own answer passes there."),
  none: wording("There is no published solution to import, so first pass {titles}."),
};

class Workbench extends Part {
  static properties = { tab: { state: true }, shownSpan: {}, hasLesson: {}, hasDiagram: {} };
  /** @type {import("../state/session.js").Session} */
  session = /** @type {any} */ (null);
  /** @type {() => import("../state/progress.js").Progress} all of the work that goes with this */
  progress = /** @type {any} */ (null);
  /** The page has no Hand in button of its own. */
  offersHandIn = false;
  #runs = 0;
  #drewBefore = false;

  constructor() {
    super();
    this.tab = "result";
    /**
     * The expression that made the stage which the diagram is on.
     * @type {Span | null}
     */
    this.shownSpan = null;
    this.hasLesson = false;
    this.hasDiagram = false;
  }

  /** @param {AbortSignal} signal */
  connected(signal) {
    this.redrawOn(this.session, "change", signal);
    this.redrawOn(this.session, "lines", signal);
    this.session.addEventListener("result", () => this.#onResult(), { signal });
    this.session.addEventListener("output", () => this.#onOutput(), { signal });
    this.addEventListener(
      "keydown",
      onRunKey(() => this.#run(false)),
      { signal },
    );
  }

  /**
   * In one column the result may be below the screen.
   * @param {boolean} pressed a key that was pressed in the editor leaves that in view, if it can
   */
  async #run(pressed) {
    await this.session.run();
    await new Promise(requestAnimationFrame);
    const verdict = this.querySelector(".pane .card") ?? this.querySelector(".pane");
    const shown = pressed ? verdict : (verdict?.firstElementChild ?? verdict);
    shown?.scrollIntoView({ block: "nearest" });
  }

  /** @param {Event} event */
  async #handIn({ currentTarget }) {
    const { showHandIn } = await import("../class/hand-in.js");
    showHandIn(/** @type {Element} */ (currentTarget), this.progress());
  }

  get #editorElement() {
    return /** @type {import("./editor.js").Editor | null} */ (
      this.querySelector("forward-lab-editor")
    );
  }

  /** A run that takes a while is watched in the console, where its verdict then comes too. */
  #onOutput() {
    this.tab = "console";
  }

  /** Pictures are in the console, so the first run to draw any turns to it. */
  async #onResult() {
    const { transcript, result } = this.session;
    const drew = transcript.some(({ picture }) => picture);
    if (drew && !this.#drewBefore) this.tab = "console";
    this.#drewBefore = drew;
    this.#runs += 1;
    await new Promise(requestAnimationFrame);
    this.querySelector(".pane")?.scrollTo(0, 0);
    // The result may have taken the room that the line in question was in.
    const [view, line] = [this.#editorElement?.view, result?.diagnosis?.line];
    view?.reveal(line && this.session.isCurrent ? view.startOf(line) : undefined);
  }

  focus() {
    /** @type {HTMLElement | null} */ (
      this.querySelector("forward-lab-editor, .quiz :is(input, textarea)")
    )?.focus();
  }

  updated() {
    if (this.tab === "console" || this.session.result) import("./console.js").catch(() => {});
    // A policy against inline styles allows this, but no style attribute.
    this.style.setProperty("--lines", String(this.session.work.code.split("\n").length));
  }

  async #share() {
    const { exercise, shareable } = this.session;
    const link = new URL(
      `index.html#/${encodeURIComponent(exercise.id)}/${await packLink(shareable)}`,
      exercise.site,
    );
    const about = say(
      "The link holds your code and the figure's inputs. Nothing is uploaded, and it runs only when the reader presses Run.",
    );
    showCopyDialog(this, say("Share"), about, [[say("Link"), link.href]]);
  }

  #marks() {
    const { isCurrent, result, lines } = this.session;
    if (!isCurrent) return null;
    const errorLines = [result?.diagnosis?.line ?? [], result?.error?.lines ?? []].flat();
    return {
      notes: lines,
      errorLines: [...new Set(errorLines)],
      faulty: result?.diagnosis?.span,
      shown: this.shownSpan,
    };
  }

  #editor() {
    const { work, isCurrent, result, lines } = this.session;
    return html`<forward-lab-editor
      part="editor"
      label=${say("Your Python code")}
      .code=${work.code}
      .starter=${work.starter}
      .ask=${(/** @type {object} */ request) => this.session.assist(request)}
      .marks=${guard([isCurrent, result, lines, this.shownSpan], () => this.#marks())}
      @edit=${(/** @type {CustomEvent} */ { detail }) => (work.code = detail)}
    ></forward-lab-editor>`;
  }

  #quiz() {
    const onEnter = (/** @type {KeyboardEvent} */ event) =>
      event.key === "Enter" &&
      !(event.ctrlKey || event.metaKey || event.target instanceof HTMLTextAreaElement) &&
      this.#run(false);
    return html`<forward-lab-quiz
      class="quiz"
      part="editor"
      .session=${this.session}
      @keydown=${onEnter}
    ></forward-lab-quiz>`;
  }

  /** @param {RunResult} result @returns {import("./verdict.js").Actions} */
  #actions({ diagnosis }) {
    const { session } = this;
    const { repair, fix, line, case: failing } = diagnosis ?? {};
    const current = session.isCurrent;
    const mend = () => {
      session.work.replace(repair ?? "");
      session.run();
    };
    // A run would take the Undo button away.
    const apply = () => {
      session.work.replace(fix ?? "");
      this.focus();
    };
    const hasSolution = this.hasLesson && session.exercise.showSolution !== "withheld";
    return {
      repair: repair && current ? mend : undefined,
      change:
        fix && !repair
          ? { code: session.ranCode ?? "", fix, apply: current ? apply : undefined }
          : undefined,
      goToLine: line && current ? () => this.#editorElement?.view?.goToLine(line) : undefined,
      showCase:
        failing?.drawable && this.hasDiagram ? () => this.emit("show-case", failing) : undefined,
      showSolution: hasSolution ? () => this.emit("show-solution") : undefined,
    };
  }

  /** Says when the exercise has changed under an earlier score. */
  #changeNote() {
    const { outdated, score, scoreEver } = this.session.work;
    if (score >= scoreEver) return null;
    const now = outdated
      ? say("Your answer needs to be checked again.")
      : say("Your best answer now scores {share}.", { share: percentText(score) });
    return html`<p class="about-run">
      ${say("This exercise's tests have changed since you ran it.")} ${now}
    </p>`;
  }

  /** Says whose code each import of an earlier exercise gets. */
  #importNote() {
    const { result, isCurrent, imports, exercise } = this.session;
    const { answers } = imports;
    const summary = (/** @type {string} */ id) => imports.earlier.find((each) => each.id === id);
    const found =
      (isCurrent && result?.imports) ||
      // Test cells run only those earlier answers that turn out to be needed.
      Object.keys("tests" in exercise.program ? {} : exercise.program.imports).map((id) => ({
        id,
        source: Object.hasOwn(answers, id) ? "answer" : summary(id)?.withheld ? "none" : "solution",
      }));
    const used = found.map(({ id, source }) => {
      const earlier = summary(id);
      const isElsewhere = source === "answer" && earlier && !imports.passedHere(earlier);
      if (source === "solution" && earlier?.withheld) return { id, source: "none" };
      if (imports.unproven.includes(id)) return { id, source: "unproven" };
      return { id, source: isElsewhere ? "browser" : source };
    });
    const sentences = Object.entries(IMPORT_NOTES).map(([source, note]) => {
      const titles = used
        .filter((each) => each.source === source)
        .map(({ id }) => say("“{title}”", { title: summary(id)?.title ?? id }));
      return titles.length ? [sayRich(note, { titles: rich(allOf(titles)) }), " "] : null;
    });
    if (!used.length) return null;
    return html`<p class="about-run soft imports">${sentences}</p>`;
  }

  /** A pass goes with its code. Advice stays while the learner acts on it, and says what it is about. */
  #verdict() {
    const { result, isCurrent, exercise } = this.session;
    if (!result) return this.session.work.passes ? passedBefore() : null;
    const note = html`<p class="about-run soft">
      ${say("Changed since the last run.")}
      ${result.passed ? say("Run it again to check it.") : say("This advice is about that run.")}
    </p>`;
    const shown = isCurrent ? result : result.passed ? null : { ...result, tests: [] };
    // One template for both, so that the steps that are open stay open while they type.
    return html`${isCurrent ? null : note}${shown && verdict(shown, this.#actions(result), exercise.private && !exercise.questions)}`;
  }

  /** The main message of the last run, for a learner who is looking at the console. */
  #headline() {
    const { result, isCurrent } = this.session;
    if (!result || (result.passed && !isCurrent) || this.session.live) return null;
    const { diagnosis } = result;
    return html`<div class="card headline">
      ${diagnosis ? inFull(diagnosis) : html`<p class="verdict right">${allPass(result.tests)}</p>`}
    </div>`;
  }

  #resultPane() {
    const { running, exercise } = this.session;
    if (this.session.isOnlyKept)
      return html`<p class="soft">${say(MARKED_LATER)}</p>
        <forward-lab-python detailed></forward-lab-python>`;
    const invitation = exercise.questions
      ? say("Answer the questions, then press Check.")
      : say(
          "Write your code, then press Run. You will see what it computed and, if something is off, where.",
        );
    return html`${
        this.#verdict() ??
        html`${this.#changeNote()}
          <p class="soft">
            ${running ? say("Your code will run as soon as Python is ready.") : invitation}
          </p>`
      }
      ${this.#importNote()} <forward-lab-python detailed></forward-lab-python>`;
  }

  render() {
    const { session } = this;
    const { work, running } = session;
    const result = session.isCurrent ? session.result : null;
    const { questions } = session.exercise;
    const names = questions
      ? { name: say("Your answers"), verb: say("Check") }
      : { name: "solution.py" };
    const printed = session.result?.stdout || this.#drewBefore ? " •" : "";
    const run = session.isOnlyKept ? undefined : () => this.#run(true);
    const { unmarked, withheld } = session.exercise;
    const graded = unmarked || withheld || session.exercise.private;
    const inUse = session.result || this.tab === "console";
    const firstStep = result?.diagnosis
      ? `${result.diagnosis.title}. ${result.diagnosis.body}`
      : "";
    // The changing number of spaces makes a screen reader repeat a verdict that has not changed.
    const spoken =
      result &&
      `${tally(result)}. ${firstStep.replaceAll("`", "")}${"\u00a0".repeat(this.#runs % 2)}`;
    // The buttons are drawn above the answer, but the keyboard comes to them after it.
    return html`${questions ? this.#quiz() : this.#editor()}
      <div class="controls">
        ${toolbar({ ...names, draft: work, progress: this.progress(), running, run, stop: () => session.stop(), share: () => this.#share() })}
      </div>
      ${questions ? null : html`<forward-lab-divider sets="editor-height"></forward-lab-divider>`}
      <div class="outcome ${inUse ? "in-use" : ""}" aria-busy=${running}>
        <div class="toolbar">
          ${
            questions
              ? html`<strong>${say("Result")}</strong>`
              : segments(
                  say("Output"),
                  [
                    ["result", say("Result")],
                    ["console", say("Console") + printed],
                  ],
                  this.tab,
                  (tab) => (this.tab = tab),
                )
          }
          <span class="tally">${running ? say("Running…") : result ? tally(result) : ""}</span>
          ${graded && this.offersHandIn ? html`<button @click=${this.#handIn}>${say("Hand in")}</button>` : null}
        </div>
        <div
          class="pane"
          tabindex="0"
          role="group"
          aria-label=${this.tab === "result" ? say("Result") : say("Console")}
        >
          ${this.tab === "result" ? this.#resultPane() : this.#headline()}
          <forward-lab-console
            ?hidden=${this.tab !== "console"}
            .session=${session}
          ></forward-lab-console>
        </div>
      </div>
      <div class="hidden" role="status">${spoken}</div>`;
  }
}

define("forward-lab-workbench", Workbench);
