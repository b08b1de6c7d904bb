// Endless questions about shapes. They do not count towards the score.

import { html } from "lit";
import { define } from "../../components/part.js";
import { questionFields } from "../../components/question.js";
import { rich } from "../../components/text.js";
import { say } from "../../words.js";
import { Figure } from "../figure.js";

class Practice extends Figure {
  /** @type {Record<string, string>} */
  #typed = {};

  render() {
    /** @type {{round: number, question: Question, marks: Test[]}} */
    const { round, question, marks } = this.model.view;
    const check = () => this.model.set({ answers: this.#typed });
    const next = () => {
      this.#typed = {};
      this.model.set({ round: round + 1, answers: null });
    };
    const type = (/** @type {string} */ name, /** @type {string} */ text) => {
      this.#typed = { ...this.#typed, [name]: text };
      this.requestUpdate();
    };
    const wrong = marks.find((mark) => !mark.passed)?.diagnosis;
    return html`<div
        class="quiz"
        @keydown=${(/** @type {KeyboardEvent} */ { key, target }) => key === "Enter" && target instanceof HTMLInputElement && check()}
      >
        ${questionFields(say("Extra practice {number}", { number: round + 1 }), question, this.#typed, marks, type)}
        <div class="offers">
          <button @click=${check}>${say("Check these")}</button
          ><button @click=${next}>${say("Another question")}</button>
        </div>
      </div>
      <div aria-live="polite">
        ${this.caption(wrong ? rich(wrong.message) : marks.length ? say("All right. Try another: the convention changes each time.") : say("These are for practice, and do not count towards your score."))}
      </div>`;
  }
}

define("forward-lab-practice", Practice);
