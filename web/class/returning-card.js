// What the teacher does with their own marks: save them, merge an assistant's, and give feedback.
import { html, nothing } from "lit";
import { fieldOf } from "../components/controls.js";
import { saveFile } from "../components/files.js";
import { say } from "../words.js";
import { totalOf } from "./table.js";
import { EVERYONE } from "./teachers-log.js";

/** @typedef {import("./classroom.js").Classroom} Classroom */

/** This browser may hold those of another course too. @param {Classroom} classroom @param {string[]} ids */
const entriesFor = ({ log }, ids) => log.entries.filter(({ exercise }) => ids.includes(exercise));

/** @param {Classroom} classroom @param {string[]} ids the course's exercises */
export function ownMarksCard(classroom, ids) {
  const { log, students, merged } = classroom;
  const entries = entriesFor(classroom, ids);
  if (!entries.length && !merged) return nothing;
  const here = new Set([EVERYONE, ...students.map(({ identity }) => identity.student)]);
  const away = new Set(entries.map(({ student }) => student).filter((each) => !here.has(each)));
  const save = () =>
    saveFile("marks.json", new Blob([log.text(entries)], { type: "application/json" }));
  const remove = () => {
    saveFile("all-marks.json", new Blob([log.text(log.entries)], { type: "application/json" }));
    if (
      confirm(
        say(
          "All of your marks and comments are in the file that was just saved. Remove them from this browser?",
        ),
      )
    )
      log.removeAll();
  };
  return html`<section class="card" aria-label=${say("Your marks and comments")}>
    <p role="status">
      ${log.isUnsaved ? html`<strong class="wrong">${say("This browser is not keeping your marks and comments. Save them to a file.")}</strong>` : say("Your marks and comments are kept in this browser.")}
      ${merged}
      ${away.size ? (students.length ? say("Students who have some, and no file here: {count}.", { count: away.size }) : say("Add the students' files to see them.")) : nothing}
    </p>
    <div class="offers">
      <button @click=${save}>${say("Save marks")}</button>
      <button @click=${remove}>${say("Remove from this browser")}</button>
      <small>${say("To merge an assistant's, add their saved file as you would any other.")}</small>
    </div>
  </section>`;
}

/** @param {Classroom} classroom */
export function feedbackCard(classroom) {
  const { students, counted, choices, busy, exercises } = classroom;
  const ready = students.filter((each) => Number.isFinite(totalOf(each, counted)));
  /** @param {"showsPrivate" | "showsSolutions"} choice @param {string} label */
  const box = (choice, label) =>
    html`<label
      ><input
        type="checkbox"
        .checked=${choices[choice]}
        @change=${(/** @type {Event} */ event) => classroom.choose({ [choice]: fieldOf(event).checked })}
      />
      ${label}</label
    >`;
  const download = async () => {
    const zip = await classroom.feedback();
    if (zip) saveFile("feedback.zip", zip);
  };
  return html`<section class="card sheet" aria-label=${say("Feedback")}>
    <p>
      ${say("Each student gets a page with their code, marks, your comments and the tutor's diagnosis.")}
      ${ready.length < students.length ? html`<strong class="wrong">${say("Left out, as they have no total yet: {count}.", { count: students.length - ready.length })}</strong>` : nothing}
    </p>
    <div class="offers">
      <button ?disabled=${!!busy || !ready.length} @click=${download}>
        ${say("Download feedback")}
      </button>
      ${exercises.some((each) => each.publicProgram) ? box("showsPrivate", say("Show private tests")) : nothing}
      ${box("showsSolutions", say("Show solutions"))}
    </div>
  </section>`;
}
