// What a learner reads before they write: the task, the figures and the idea.
import { html } from "lit";
import { loadFigures } from "../figures/index.js";
import { pointsText } from "../state/score.js";
import { say, sayCount, wording } from "../words.js";
import { LessonPiece } from "./lesson-parts.js";
import { define } from "./part.js";
import { rich, sayRich } from "./text.js";

const CONVENTIONS = {
  rows: {
    fact: wording("one example per row"),
    change: wording("From columns to rows."),
    effect: wording(
      "In “{title}” each example was a column. Here it is a row, so the shapes are swapped, and `W @ X` becomes `X @ W`.",
    ),
  },
  columns: {
    fact: wording("one example per column"),
    change: wording("From rows to columns."),
    effect: wording(
      "In “{title}” each example was a row. Here it is a column, so the shapes are swapped, and `X @ W` becomes `W @ X`.",
    ),
  },
};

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
    const { change, effect } = CONVENTIONS[convention];
    return html`<p class="convention" role="note">
      <strong>${say(change)}</strong> ${sayRich(effect, { title: rich(last.title) })}
    </p>`;
  }

  #task() {
    const { exercise } = this.session;
    const { title, difficulty, minutes, points, convention, lesson, language } = exercise;
    const facts = [
      difficulty,
      minutes && sayCount(minutes, "{count} minute", "{count} minutes"),
      points !== 1 && pointsText(points),
      convention && say(CONVENTIONS[convention].fact),
    ];
    const more = html`<p class="soft">${say("Your teacher may run more tests when grading.")}</p>`;
    return html`<p class="soft facts">${rich(facts.filter(Boolean).join(" · "))}</p>
      ${this.level === 1 ? html`<h1 tabindex="-1" lang=${language.tag} dir=${language.direction}>${rich(title)}</h1>` : html`<h2 lang=${language.tag} dir=${language.direction}>${rich(title)}</h2>`}
      ${this.parts(lesson.task)} ${exercise.private && !exercise.questions ? more : null}
      ${this.#changeOfConvention()}`;
  }

  /** @param {Lesson["sections"][number]} section */
  #idea({ heading, parts }) {
    return html`<section class="idea">${this.heading(heading)} ${this.parts(parts)}</section>`;
  }

  render() {
    const { figures, lesson } = this.session.exercise;
    const skip = html`<button class="skip" @click=${() => this.emit("skip")}>
      ${say("Skip past the lesson")}
    </button>`;
    return html`<div class="opening">
      ${this.prose ? this.#task() : null} ${this.hasAnswer ? skip : null}
      ${this.figures ? figures.map((name) => this.figure(name)) : null}
      ${this.prose ? lesson.sections.filter(({ open }) => open).map((each) => this.#idea(each)) : null}
    </div>`;
  }
}

define("forward-lab-lesson", LessonOpening);
