// Moving all of someone's work between this browser and a file, without mixing two people's.
import { html, render } from "lit";
import { codeFor } from "../state/answers.js";
import { fileOf, fingerprint, readFile, removeAll, takeIn } from "../state/belongings.js";
import { allOf, say } from "../words.js";
import { showCopyDialog } from "./copy-dialog.js";
import { createDialog, showDialog } from "./dialog.js";
import { nameForFile, saveFile } from "./files.js";
import { rich, sayRich } from "./text.js";

/** @typedef {import("../state/progress.js").Progress} Progress */
/** @typedef {import("../state/belongings.js").Contents} Contents */
/** @typedef {import("../state/belongings.js").Student} Student */

const reasonOf = (/** @type {unknown} */ error) => /** @type {Error} */ (error).message;

/**
 * @param {Element} near @param {string} title @param {unknown} text
 * @param {string[]} [choices] the first is the likeliest
 * @returns {Promise<number>} which was chosen, or -1
 */
function ask(near, title, text, choices = []) {
  const dialog = createDialog(near, title, "asking");
  const choice = (/** @type {string} */ label, /** @type {number} */ index) =>
    html`<button @click=${() => dialog.close(String(index))}>${label}</button>`;
  render(
    html`<h2>${title}</h2>
      ${text}
      <div class="offers">
        ${choices.map(choice)}${choice(choices.length ? say("Cancel") : say("Close"), -1)}
      </div>`,
    dialog,
  );
  showDialog(dialog, near);
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => resolve(Number(dialog.returnValue || -1))),
  );
}

/**
 * @param {Element} near @param {Progress} progress @param {boolean} [everywhere]
 * @returns {Promise<string | null>} the file's name
 */
export async function exportWork(near, progress, everywhere) {
  const whose = progress.student?.name ? `-${nameForFile(progress.student.name)}` : "";
  const name = `forward-lab-progress${whose}.json`;
  try {
    const file = await fileOf(progress, everywhere);
    if (self.origin !== "null") saveFile(name, file);
    else
      showCopyDialog(near, say("Your work"), say("A sandboxed frame may not save files."), [
        [name, await file.text()],
      ]);
    return name;
  } catch (error) {
    ask(near, say("The file could not be made"), html`<p>${reasonOf(error)}</p>`);
    return null;
  }
}

/**
 * Nothing is removed until its owner has seen the file that holds it.
 * @param {Element} near @param {Progress} progress
 * @returns {Promise<boolean>} whether the browser is now clean
 */
async function saveAndRemove(near, progress) {
  let again = false;
  for (let saved = await fingerprint(progress, true); saved; again = true) {
    const name = await exportWork(near, progress, true);
    if (!name) return false;
    const text = html`${again ? html`<p class="wrong">${say("The work changed in another tab, so there is a newer file. Keep this one.")}</p>` : null}
      <p>
        ${sayRich("The work has been downloaded as {file}. Check that the file is there, and copy it off this computer. Import progress brings it all back.", { file: html`<strong dir="ltr">${name}</strong>` })}
      </p>`;
    if (await ask(near, say("Is the file safe?"), text, [say("I have the file: remove the work")]))
      return false;
    const now = await fingerprint(progress, true);
    saved = now === saved ? "" : now;
  }
  try {
    await removeAll(progress);
    return true;
  } catch (error) {
    ask(near, say("The work could not be removed"), html`<p>${reasonOf(error)}</p>`);
    return false;
  }
}

/** @param {Element} near @param {Progress} progress */
export async function showLeave(near, progress) {
  const text = html`<p>
      ${say("On a shared computer, the next person would see your work and your name. This saves all of it to one file, and then removes it from this browser.")}
    </p>
    <p>
      ${say("A browser may keep each site's frames apart. If you have also worked in another site, such as your course's, do the same there.")}
    </p>`;
  if (await ask(near, say("Leave this computer"), text, [say("Save my work to a file")])) return;
  if (!(await saveAndRemove(near, progress))) return;
  const done = html`<p>
    ${say("Your work is no longer in this browser. Delete the downloaded file from this computer too.")}
  </p>`;
  await ask(near, say("The work has been removed"), done);
  location.reload(); // the editor's own undo, and the figures, still hold some of it
}

/** @param {Student} student */
const called = ({ name, id }) =>
  html`<strong dir="auto">${name && id ? `${name} (${id})` : name || id}</strong>`;

/** @param {Student} a @param {Student | null} b */
function isSame(a, b) {
  const agree = (/** @type {"name" | "id"} */ key) =>
    a[key].localeCompare(b?.[key] ?? "", undefined, { sensitivity: "accent" }) === 0;
  return !!b && agree("name") && (agree("id") || !a.id || !b.id);
}

/**
 * @param {Element} near @param {Progress} progress @param {Student | null} theirs
 * @returns {Promise<boolean>} whether to go on
 */
async function settleOwner(near, progress, theirs) {
  const { student } = progress;
  if (!theirs || isSame(theirs, student)) return true;
  if (!(await fingerprint(progress))) {
    progress.student = theirs;
    return true;
  }
  const text = html`<p>
    ${sayRich("This file is the work of {name}.", { name: called(theirs) })}
    ${student ? sayRich("The work in this browser is under the name {name}.", { name: called(student) }) : say("This browser already holds work, with no name on it.")}
  </p>`;
  const choices = [
    say("Both are mine: join them"),
    say("The work here is someone else's: set it aside"),
  ];
  const choice = await ask(
    near,
    say("Whose work is this?"),
    text,
    choices.slice(0, progress.store.isReported ? 1 : 2),
  );
  return choice === 0 || (choice === 1 && saveAndRemove(near, progress));
}

/**
 * Before work is handed in under another name than it last was.
 * @param {Element} near @param {Progress} progress @param {Student} student
 * @returns {Promise<"same" | "other" | null>} whose the earlier work was. Null if they cancel
 */
export async function settleSigner(near, progress, student) {
  const known = progress.student;
  if (!known || isSame(student, known) || progress.store.isReported) return "same";
  const text = html`<p>
    ${sayRich("Work in this browser has been under the name {earlier}, and would go into the file of {name}.", { earlier: called(known), name: called(student) })}
  </p>`;
  const choices = [
    say("That is me too: hand in all of it"),
    say("That is someone else: set their work aside"),
  ];
  const choice = await ask(near, say("Whose work is this?"), text, choices);
  if (choice !== 1) return choice === 0 ? "same" : null;
  const own = progress.sinceSigning();
  if (!(await saveAndRemove(near, progress))) return null;
  progress.merge(own, "from-tab");
  return "other";
}

/** @param {Progress} progress @param {Contents} contents @param {(message: unknown) => void} report */
async function merge(progress, contents, report) {
  const titleOf = (/** @type {string} */ id) =>
    progress.exercises.find((each) => each.id === id)?.title ?? id;
  const naming = (/** @type {string[]} */ ids) => ({ titles: rich(allOf(ids.map(titleOf))) });
  const { taken, keptHere, unknown, saved, hasNetworks } = await takeIn(progress, contents);
  const overrule = () => {
    for (const id of keptHere) {
      const [work, draft] = [progress.work(id), contents.histories.get(id)?.draft];
      if (draft) work.replace(codeFor(draft, work.subject.questionKeys), "before-merge");
    }
    report(
      html`<p>
        ${say("The file's drafts are now in place. Yours are in each editor's History.")}
      </p>`,
    );
  };
  const imported = !contents.histories.size
    ? say("Imported the file.")
    : taken.length
      ? sayRich("Imported the scores, and the drafts for: {titles}.", naming(taken))
      : say("Imported the scores.");
  const both = taken.filter((id) => progress.work(id).history.diverged);
  report(
    html`${
      saved
        ? html`<p>${imported}</p>`
        : html`<p class="wrong">
            ${say("The file is open for this visit only: it could not be saved here. Keep the file.")}
          </p>`
    }
    ${hasNetworks ? html`<p>${say("Its networks are with their lessons, and in the playground's History.")}</p>` : null}
    ${both.length ? html`<p>${sayRich("What you had here is kept in History: {titles}.", naming(both))}</p>` : null}
    ${unknown.length ? html`<p>${sayRich("These were left in the file, as they are not here: {titles}.", naming(unknown))}</p>` : null}
    ${
      keptHere.length
        ? html`<p>
              ${sayRich("Your drafts here are further on or newer, and were kept: {titles}. The file's are in History.", naming(keptHere))}
            </p>
            <button @click=${overrule}>${say("Use the file's drafts instead")}</button>`
        : null
    }`,
  );
}

/** Each message takes the place of the last. @param {Element} near */
function inDialog(near) {
  const box = document.createElement("div");
  return (/** @type {unknown} */ message) => {
    render(message, box);
    if (!box.isConnected) ask(near, say("Import progress"), box);
  };
}

/**
 * @param {Element} near @param {Progress} progress @param {File} file
 * @param {(message: unknown) => void} [report]
 */
export async function importWork(near, progress, file, report = inDialog(near)) {
  try {
    const contents = await readFile(file, progress.exercises);
    if (await settleOwner(near, progress, contents.student))
      await merge(progress, contents, report);
  } catch (error) {
    report(html`<p class="wrong">${reasonOf(error)} ${say("Nothing was changed.")}</p>`);
  }
}
