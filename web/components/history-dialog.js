// An editor's History: its versions, with their scores.
import { html } from "lit";
import { answersIn } from "../state/answers.js";
import { percentText } from "../state/score.js";
import { allOf, say, wording } from "../words.js";
import { showVersions } from "./versions-dialog.js";

/** @type {Record<string, string>} */
const REASONS = {
  run: wording("Was run"),
  "before-reset": wording("Before Reset"),
  "before-restore": wording("Before a restore"),
  "before-replace": wording("Before it was replaced"),
  "before-merge": wording("Before other work arrived"),
  "from-file": wording("From a progress file"),
  "from-link": wording("From a shared link"),
  "in-link": wording("Your changes to a shared link"),
  "from-platform": wording("From the course platform"),
  "from-tab": wording("From this browser"),
};

/** @param {number | null} score */
const standing = (score) =>
  score === null ? "" : score === 1 ? say("Passed") : percentText(score);

/** A choice is stored as its key. @param {unknown} text @param {Question | undefined} question */
function inWords(text, question) {
  const numbers = question?.choices?.flatMap(({ key }, at) =>
    `${text}`.includes(key) ? [say("choice {number}", { number: at + 1 })] : [],
  );
  return numbers?.length ? allOf(numbers) : text;
}

/** @param {string} code @param {Question[] | null | undefined} questions */
const quizPreview = (code, questions) =>
  answersIn(code)
    .flatMap((answers, index) => [
      say("Question {number}", { number: index + 1 }),
      ...Object.entries(answers ?? {}).map(
        ([name, text]) =>
          `  ${name === "answer" ? say("answer") : name}: ${inWords(text, questions?.[index])}`,
      ),
    ])
    .join("\n");

/**
 * @param {Element} near
 * @param {import("../state/work.js").Work} work
 * @param {import("../state/progress.js").Progress} progress
 */
export function showHistory(near, work, progress) {
  const { questionKeys, questions } = work.subject;
  const rows = work.versions.map(({ code, savedAt, reason, score }) => ({
    savedAt,
    about: Object.hasOwn(REASONS, reason) ? say(REASONS[reason]) : say("Kept"),
    standing: html`<span class=${score === 1 ? "right" : "soft"}>${standing(score)}</span>`,
    preview: questionKeys ? quizPreview(code, questions) : code,
    current: code === work.code,
    restore: () => work.restore(code),
  }));
  const about = say(
    "A version is kept whenever your work is run or replaced. Restoring one keeps what is in the editor too.",
  );
  showVersions(near, { title: say("History"), about, rows, progress });
  work.acknowledge();
}
