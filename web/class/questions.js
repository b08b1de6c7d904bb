// Asks the teacher whose a file is, or where a mark goes. An answer can be changed.
import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { repeat } from "lit/directives/repeat.js";
import { say } from "../words.js";

const MAX_FILES = 4;

/** @param {import("./classroom.js").Classroom} classroom */
export function questionsCard(classroom) {
  const { questions, choices } = classroom;
  if (!questions.length) return nothing;
  const open = questions.filter(({ key }) => !(key in choices.answers)).length;
  const fieldset = (/** @type {ClassQuestion} */ { key, text, files, options }) =>
    html`<fieldset>
      <legend>${text}</legend>
      <small>${files.slice(0, MAX_FILES).join(" · ")}${files[MAX_FILES] ? " …" : ""}</small>
      ${options.map(
        (option, at) =>
          html`<label
            ><input
              type="radio"
              name=${key}
              .checked=${live(choices.answers[key] === at)}
              @change=${() => classroom.answer(key, at)}
            />${option}</label
          >`,
      )}
    </fieldset>`;
  return html`<section class="card questions" aria-label=${say("Questions")}>
    <p role="status">
      ${
        open
          ? html`<strong class="wrong"
                >${say("Questions left to answer: {count}.", { count: open })}</strong
              >
              ${say("Until then, the marks concerned are left out.")}`
          : html`<strong>${say("Every question is answered.")}</strong>`
      }
    </p>
    <div>${repeat(questions, ({ key }) => key, fieldset)}</div>
  </section>`;
}
