// One question of a quiz, with its fields or its choices.
import { html } from "lit";
import { live } from "lit/directives/live.js";
import { MAX_WRITTEN } from "../state/answers.js";
import { pointsText } from "../state/score.js";
import css from "../styles/quiz.css";
import { addStyles } from "../styles/sheet.js";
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
function wording({ sizes, examples, convention }) {
  const network =
    sizes.length === 2
      ? `A layer has ${sizes[0]} inputs and ${sizes[1]} units`
      : `A network has the sizes ${sizes.join(" → ")}`;
  const batch = examples ? `, and runs on ${examples} examples` : "";
  return html`${network}${batch}. Each example is a <strong>${convention.slice(0, -1)}</strong>.
    What is the shape of each array?`;
}

/** What is not answered yet is no mistake. What cannot be read says how to type it. @param {Field} field */
function verdict({ text, mark }) {
  const { id = "", title = "", message = "" } = mark?.diagnosis ?? {};
  return html`<span
    class="mark ${mark?.passed ? "right" : mark && text ? "wrong" : "soft"}"
    aria-live=${id.endsWith("-unreadable") || !mark ? "polite" : "off"}
    >${mark?.passed ? "Right" : rich(id.endsWith("-unreadable") ? message : title)}</span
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
    ${text.length > 0.9 * MAX_WRITTEN ? html`<p class="wrong" role="status">An answer can have up to ${MAX_WRITTEN.toLocaleString()} characters. This has ${text.length.toLocaleString()}.</p>` : null}`;

/** @param {string} group @param {Question} question @param {Field} field */
function choiceList(group, { choices = [], several }, field) {
  const chosen = choices.map(({ key }) => key).filter((key) => field.text.includes(key));
  const choose = (/** @type {string} */ key) => {
    const others = several ? chosen.filter((each) => each !== key) : [];
    field.change((several && chosen.includes(key) ? others : [...others, key]).sort().join(" "));
  };
  return html`${several ? html`<p class="soft">Choose all that are right.</p>` : null}
  ${choices.map(
    ({ key, label, html: markup, feedback }) =>
      html`<label class="choice">
          <input
            type=${several ? "checkbox" : "radio"}
            name=${group}
            aria-label=${label}
            .checked=${live(chosen.includes(key))}
            @change=${() => choose(key)}
          />${builtHtml(markup)}
        </label>
        ${field.mark && feedback && chosen.includes(key) ? html`<div class="feedback">${builtHtml(feedback)}</div>` : null}`,
  )}
  ${verdict(field)}`;
}

/** @param {string} title @param {Question} question @param {(name: string) => Field} fieldFor */
function fields(title, question, fieldFor) {
  if (question.kind === "choices") return choiceList(title, question, fieldFor("answer"));
  if (question.kind === "written") return writtenAnswer(title, fieldFor("answer"));
  if (question.ask)
    return html`<p>${wording(question)}</p>
      ${question.ask.map(
        (name) =>
          html`<label>
            <code>${name}</code>${input(fieldFor(name), "(rows, columns)", 40)}
            ${verdict(fieldFor(name))}
          </label>`,
      )}`;
  const example = question.kind === "number" ? "a number" : "what it prints or returns";
  return html`<label class="typed">
    <span>Answer</span>${input(fieldFor("answer"), example, 1000)}${verdict(fieldFor("answer"))}
  </label>`;
}

/**
 * @param {string} title
 * @param {Question} question
 * @param {Record<string, unknown>} answers
 * @param {Partial<Test>[]} marks
 * @param {(name: string, text: string) => void} onAnswer
 */
export function questionFields(title, question, answers, marks, onAnswer) {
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
    ${builtHtml(question.html)}${fields(title, question, fieldFor)}
    ${tried && question.feedback ? html`<div class="feedback">${builtHtml(question.feedback)}</div>` : null}
  </fieldset>`;
}
