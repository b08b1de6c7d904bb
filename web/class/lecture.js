// One mistake, with no name on it and large enough for a projector.
import { html, nothing, render } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { comparison } from "../components/comparison.js";
import { createDialog } from "../components/dialog.js";
import "../components/forward-lab.js";
import "../components/second-half.js";
import { builtHtml } from "../components/built-html.js";
import { inFull } from "../components/verdict.js";
import { Store } from "../state/store.js";
import { Work } from "../state/work.js";
import { say } from "../words.js";
import { listing } from "./findings.js";
import { evidenceOf } from "./marking.js";
import { withoutComments, withoutName } from "./nameless.js";

/** The lesson's own figures, drawn from their code. Nothing of it is stored. @param {ClassExercise} exercise @param {string} code */
function figures({ id, language }, code) {
  const lab = /** @type {import("../components/forward-lab.js").ForwardLab} */ (
    document.createElement("forward-lab")
  );
  const store = new Store(null);
  lab.workOn = (each) => new Work(store, each.id, each);
  lab.lang = language.tag; // around it is that of the controls, which may be English
  lab.setAttribute("exercise", id);
  lab.setAttribute("show", "diagram");
  lab.code = code;
  lab.ready.then(async () => void (lab.isConnected && lab.showFailure(await lab.run())));
  return lab;
}

/**
 * @param {Element} near @param {ClassExercise} exercise
 * @param {Student[]} students those who handed it in @param {NamedMistake} mistake
 */
export async function showToTheClass(near, exercise, students, mistake) {
  const dialog = createDialog(near, say("A mistake from the class"), "answer lecture nameless");
  /** @param {number} at */
  const show = async (at) => {
    const student = students[at];
    const evidence = withoutName((await evidenceOf(student.result))[exercise.id], student);
    const code = withoutComments(evidence.code ?? "");
    const { questions, title } = exercise;
    const asked = evidence.tests?.find(
      (each) => !each.passed && each.question === mistake.question,
    );
    const diagnosis = (questions ? asked?.diagnosis : evidence.diagnosis) ?? null;
    const work = questions
      ? html`${builtHtml(questions[mistake.question ?? 0].html)}${comparison(asked ?? {}, "answer")}`
      : listing(code, say("The code"), diagnosis?.line);
    const next = () => show((at + 1) % students.length);
    render(
      html`<div class="heading">
          <h2>${title}</h2>
          <div class="offers">
            ${students.length > 1 ? html`<button @click=${next}>${say("Another example ({number} of {total})", { number: at + 1, total: students.length })}</button>` : nothing}
            <button @click=${() => dialog.close()}>${say("Close")}</button>
          </div>
        </div>
        <div class="sides">
          <div>
            ${work}${diagnosis ? html`<div class="card">${inFull(diagnosis)}</div>` : nothing}
          </div>
          ${exercise.figures.length && !questions ? keyed(at, html`<div class="projected">${figures(exercise, code)}</div>`) : nothing}
        </div>`,
      dialog,
    );
    dialog.querySelector(".faulty")?.scrollIntoView({ block: "nearest" });
  };
  dialog.showModal();
  await show(0);
  /** @type {HTMLElement | null} */ (dialog.querySelector("button"))?.focus();
}
