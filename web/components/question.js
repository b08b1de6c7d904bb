// One question of a quiz, with its fields or its choices.
import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { MAX_WRITTEN } from "../state/answers.js";
import { pointsText } from "../state/score.js";
import css from "../styles/quiz.css";
import { addStyles } from "../styles/sheet.js";
import { grouped, say, sayCount } from "../words.js";
import { builtHtml } from "./built-html.js";
import { fieldOf } from "./controls.js";
import { rich } from "./text.js";

addStyles(css);

/**
 * @typedef {object} Field
 * @property {string} text what is saved for it
 * @property {Partial<Test> | undefined} mark from the last check, if the text is still the same
 * @property {(text: string) => void} change
 */

/** @param {ShapesQuestion} question */
function aboutNetwork({ sizes, examples }) {
  const blanks = {
    inputs: sayCount(sizes[0], "{count} input", "{count} inputs"),
    units: sayCount(sizes[1], "{count} unit", "{count} units"),
    sizes: sizes.join(" → "),
  };
  if (!examples)
    return sizes.length === 2
      ? say("A layer has {inputs} and {units}.", blanks)
      : say("A network has the sizes {sizes}.", blanks);
  return sizes.length === 2
    ? sayCount(
        examples,
        "A layer has {inputs} and {units}, and runs on {count} example.",
        "A layer has {inputs} and {units}, and runs on {count} examples.",
        blanks,
      )
    : sayCount(
        examples,
        "A network has the sizes {sizes}, and runs on {count} example.",
        "A network has the sizes {sizes}, and runs on {count} examples.",
        blanks,
      );
}

/** What is not answered yet is no mistake. What cannot be read says how to type it. @param {Field} field */
function verdict({ text, mark }) {
  const { id = "", title = "", message = "" } = mark?.diagnosis ?? {};
  return html`<span
    class="mark ${mark?.passed ? "right" : mark && text ? "wrong" : "soft"}"
    aria-live=${id.endsWith("-unreadable") || !mark ? "polite" : "off"}
    >${mark?.passed ? say("Right") : rich(id.endsWith("-unreadable") ? message : title)}</span
  >`;
}

/** @param {Field} field @param {string} placeholder @param {number} length */
const input = ({ text, mark, change }, placeholder, length) =>
  html`<input
    type="text"
    autocomplete="off"
    autocapitalize="off"
    spellcheck="false"
    maxlength=${length}
    placeholder=${placeholder}
    aria-invalid=${mark?.passed === false}
    .value=${live(text)}
    @input=${(/** @type {Event} */ event) => change(fieldOf(event).value)}
  />`;

/** @param {string} title @param {Field} field */
const writtenAnswer = (title, { text, change }) =>
  html`<textarea
      rows="8"
      aria-label=${title}
      maxlength=${MAX_WRITTEN}
      .value=${live(text)}
      @input=${(/** @type {Event} */ event) => change(fieldOf(event).value)}
    ></textarea>
    ${text.length > 0.9 * MAX_WRITTEN ? html`<p class="wrong" role="status">${say("An answer can have up to {limit} characters. This has {length}.", { limit: grouped(MAX_WRITTEN), length: grouped(text.length) })}</p>` : null}`;

/** @param {string} group @param {Question} question @param {Field} field @param {Language} [language] */
function choiceList(group, { choices = [], several }, field, language) {
  const chosen = choices.map(({ key }) => key).filter((key) => field.text.includes(key));
  const choose = (/** @type {string} */ key) => {
    const others = several ? chosen.filter((each) => each !== key) : [];
    field.change((several && chosen.includes(key) ? others : [...others, key]).sort().join(" "));
  };
  return html`${several ? html`<p class="soft">${say("Choose all that are right.")}</p>` : null}
  ${choices.map(
    ({ key, label, html: markup, feedback }) =>
      html`<label
          class="choice"
          lang=${language?.tag ?? nothing}
          dir=${language?.direction ?? nothing}
        >
          <input
            type=${several ? "checkbox" : "radio"}
            name=${group}
            aria-label=${label}
            .checked=${live(chosen.includes(key))}
            @change=${() => choose(key)}
          />${builtHtml(markup)}
        </label>
        ${field.mark && feedback && chosen.includes(key) ? html`<div class="feedback">${builtHtml(feedback, language)}</div>` : null}`,
  )}
  ${verdict(field)}`;
}

/**
 * @param {string} title @param {Question} question @param {(name: string) => Field} fieldFor
 * @param {Language} [language]
 */
function fields(title, question, fieldFor, language) {
  if (question.kind === "choices") return choiceList(title, question, fieldFor("answer"), language);
  if (question.kind === "written") return writtenAnswer(title, fieldFor("answer"));
  if (question.ask)
    return html`<p>
        ${aboutNetwork(question)}
        <strong
          >${question.convention === "rows" ? say("Each example is a row.") : say("Each example is a column.")}</strong
        >
        ${say("What is the shape of each array?")}
      </p>
      ${question.ask.map(
        (name) =>
          html`<label>
            <code>${name}</code>${input(fieldFor(name), say("(rows, columns)"), 40)}
            ${verdict(fieldFor(name))}
          </label>`,
      )}`;
  const example = question.kind === "number" ? say("a number") : say("what it prints or returns");
  return html`<label class="typed">
    <span>${say("Answer")}</span
    >${input(fieldFor("answer"), example, 1000)}${verdict(fieldFor("answer"))}
  </label>`;
}

/**
 * @param {string} title
 * @param {Question} question
 * @param {Record<string, unknown>} answers
 * @param {Partial<Test>[]} marks
 * @param {(name: string, text: string) => void} onAnswer
 * @param {Language} [language] of what its author wrote
 */
export function questionFields(title, question, answers, marks, onAnswer, language) {
  /** @param {string} name @returns {Field} */
  const fieldFor = (name) => {
    const text = String(answers?.[name] ?? "");
    const mark = marks.find((each) => each.field === name && each.saved === text);
    return { text, mark, change: (typed) => onAnswer(name, typed) };
  };
  const tried = (question.ask ?? ["answer"]).map(fieldFor).every(({ text, mark }) => text && mark);
  const { points } = question;
  return html`<fieldset class="question">
    <legend>
      ${title}${points === undefined ? null : html` <span class="soft">· ${pointsText(points)}</span>`}
    </legend>
    ${builtHtml(question.html, language)}${fields(title, question, fieldFor, language)}
    ${tried && question.feedback ? html`<div class="feedback">${builtHtml(question.feedback, language)}</div>` : null}
  </fieldset>`;
}
