// The folded half of a lesson: its other sections, the question, the hints and the worked solution.
import { html } from "lit";
import { unsafeHTML } from "lit/directives/unsafe-html.js";
import { hasTried } from "../state/real-try.js";
import { say } from "../words.js";
import { credits } from "./credits.js";
import { LessonPiece } from "./lesson-parts.js";
import { define } from "./part.js";

class FurtherReading extends LessonPiece {
  static properties = { hintsOpened: { state: true }, solutionShown: { state: true } };

  constructor() {
    super();
    this.hintsOpened = 0;
    this.solutionShown = false;
  }

  /** @param {AbortSignal} signal */
  connected(signal) {
    this.redrawOn(this.session, "change", signal);
  }

  async showSolution() {
    this.solutionShown = true;
    await this.updateComplete;
    const section = this.querySelector("details.solution");
    section?.setAttribute("open", "");
    section?.querySelector("summary")?.focus();
    section?.scrollIntoView({ block: "nearest" });
  }

  /** A question is in plain sight, and only its answer is folded. @param {Lesson["sections"][number]} section */
  #section({ heading, parts, answer }) {
    const { language } = this.session.exercise;
    if (!answer)
      return html`<details class="section">
        <summary lang=${language.tag} dir=${language.direction}>${unsafeHTML(heading)}</summary>
        ${this.parts(parts)}
      </details>`;
    return html`<section class="section check">
      ${this.heading(heading)} ${this.parts(parts)}
      <details>
        <summary>${say("Decide, then see the answer. It is not marked.")}</summary>
        ${this.parts(answer)}
      </details>
    </section>`;
  }

  #solution() {
    const { exercise, work } = this.session;
    if (exercise.showSolution === "withheld")
      return html`<p class="section soft">${say("The solution is not published.")}</p>`;
    const locked = exercise.showSolution === "after-pass" && work.score < 1;
    const tryFirst = html`<p>
        ${say("You will remember it far better if you try first, even if you get stuck. The hints can help.")}
      </p>
      ${hasTried(work) ? html`<p><button @click=${this.showSolution}>${say("I have tried: show the solution")}</button></p>` : html`<p>${say("It opens once you have run an answer of your own.")}</p>`}`;
    const waits = exercise.showSolution === "after-try" && !this.solutionShown;
    return html`<details class="section solution">
      <summary>${say("Worked solution")}</summary>
      ${locked ? html`<p>${say("It opens once your own answer passes.")}</p>` : waits ? tryFirst : this.parts(exercise.lesson.solution)}
    </details>`;
  }

  render() {
    const { sections, hints } = this.session.exercise.lesson;
    return html`<div class="sections">
      ${sections.filter(({ open }) => !open).map((each) => this.#section(each))}
      ${hints.slice(0, this.hintsOpened + 1).map(
        (parts, index) =>
          html`<details
            class="section"
            @toggle=${() => (this.hintsOpened = Math.max(this.hintsOpened, index + 1))}
          >
            <summary>
              ${say("Hint {number} of {total}", { number: index + 1, total: hints.length })}
            </summary>
            ${this.parts(parts)}
          </details>`,
      )}
      ${this.#solution()}
      <slot name="after"></slot>${credits()}
    </div>`;
  }
}

define("forward-lab-further-reading", FurtherReading);
