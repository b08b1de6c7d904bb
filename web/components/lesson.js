// What a learner reads before they write: the task, the figures and the idea.
import { html } from "lit";
import { unsafeHTML } from "lit/directives/unsafe-html.js";
import { loadFigures } from "../figures/index.js";
import { LessonPiece } from "./lesson-parts.js";
import { define } from "./part.js";

const PRODUCTS = { rows: "X @ W", columns: "W @ X" };

class LessonOpening extends LessonPiece {
  static properties = { prose: {}, figures: {}, hasAnswer: {} };

  constructor() {
    super();
    this.prose = true;
    this.figures = true;
    this.hasAnswer = false;
  }

  /** Figures in the folded sections need not hold up the first draw. */
  connected() {
    const { openings } = this.session.exercise;
    loadFigures(Object.keys(openings), openings).catch(() => {});
  }

  /** Only the course's page has lessons that come before this one. */
  #changeOfConvention() {
    const { convention } = this.session.exercise;
    const last = this.session.imports.earlier.findLast((each) => each.convention);
    if (this.level > 1 || !convention || !last?.convention || last.convention === convention)
      return null;
    return html`<p class="convention" role="note">
      <strong>From ${last.convention} to ${convention}.</strong> In “${last.title}” each example was
      a ${last.convention.slice(0, -1)}. Here it is a ${convention.slice(0, -1)}, so the shapes are
      swapped, and <code>${PRODUCTS[last.convention]}</code> becomes
      <code>${PRODUCTS[convention]}</code>.
    </p>`;
  }

  #task() {
    const { exercise } = this.session;
    const { title, difficulty, minutes, points, convention, lesson } = exercise;
    const facts = [
      difficulty,
      minutes && `${minutes} minutes`,
      points !== 1 && `${points} points`,
      convention && `one example per ${convention.slice(0, -1)}`,
    ];
    const more = html`<p class="soft">Your teacher may run more tests when grading.</p>`;
    return html`<p class="soft facts">${facts.filter(Boolean).join(" · ")}</p>
      ${this.level === 1 ? html`<h1 tabindex="-1">${title}</h1>` : html`<h2>${title}</h2>`}
      ${this.parts(lesson.task)} ${exercise.private && !exercise.questions ? more : null}
      ${this.#changeOfConvention()}`;
  }

  /** @param {Lesson["sections"][number]} section */
  #idea({ heading, parts }) {
    const title = unsafeHTML(heading);
    return html`<section class="idea">
      ${this.level === 1 ? html`<h2>${title}</h2>` : html`<h3>${title}</h3>`} ${this.parts(parts)}
    </section>`;
  }

  render() {
    const { figures, lesson } = this.session.exercise;
    const skip = html`<button class="skip" @click=${() => this.emit("skip")}>
      Skip past the lesson
    </button>`;
    return html`<div class="opening">
      ${this.prose ? this.#task() : null} ${this.hasAnswer ? skip : null}
      ${this.figures ? figures.map((name) => this.figure(name)) : null}
      ${this.prose ? lesson.sections.filter(({ open }) => open).map((each) => this.#idea(each)) : null}
    </div>`;
  }
}

define("forward-lab-lesson", LessonOpening);
