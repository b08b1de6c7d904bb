// The course: #/ is the overview, #/ID an exercise, and #/ID/DATA someone's shared code for it.
import { html, render } from "lit";
import { keyed } from "lit/directives/keyed.js";
import "../components/forward-lab.js";
import { rich } from "../components/text.js";
import { python } from "../runtime/python.js";
import { codeFor } from "../state/answers.js";
import { say } from "../words.js";
import { loadRest, tryAgain } from "./load-rest.js";
import { keepOffline, offline } from "./offline.js";
import { browserProgress, course, header, pageRoot, switchLanguage } from "./shell.js";
import { addressOf, standing } from "./standing.js";

/**
 * @typedef {{index: number, shared?: import("../state/session.js").Shared, link?: string, newcomer?: boolean}} Route
 *   index -1 is the overview
 */

const { exercises } = course;
const ids = exercises.map(({ id }) => id);
// Only a reload can fetch code again, and that would end a SCORM attempt. So there it all comes first.
const [connector] = course.scorm ? await Promise.all([import("./scorm.js"), loadRest()]) : [];
const platform = await connector?.connect(exercises);
const progress = platform?.scorm.progress ?? browserProgress();
const root = pageRoot();
const opensOnOverview = course.own && !course.start && !!course.introduction;
const awayFromCourse = course.scorm ? "_blank" : "_self"; // leaving the page ends a SCORM session
/** @type {Route} */
let route = { index: -1 };
/** @type {unknown} */
let message = null;
/** @type {Awaited<ReturnType<typeof loadRest>> | null} */
let rest = null;
let whyNoRest = "";

async function withRest() {
  try {
    rest = await loadRest();
  } catch (error) {
    whyNoRest = /** @type {Error} */ (error).message;
  }
  return rest;
}

/** @param {unknown} text */
function tell(text) {
  message = text;
  draw();
}

function trail() {
  const pip = (/** @type {ExerciseSummary} */ { id, title }, /** @type {number} */ index) =>
    html`<a
      href=${addressOf(id)}
      class=${progress.work(id).score === 1 ? "passed" : ""}
      aria-current=${index === route.index ? "page" : "false"}
      title=${title}
      tabindex="-1"
      aria-label="${title}. ${standing(exercises[index], progress.work(id))}"
    ></a>`;
  const here = exercises[route.index];
  const [unit] = course.units.filter(
    (each, _, all) => all.length === 1 || each.exercises.includes(here?.id),
  );
  const pips = exercises.map(pip).filter((_, index) => unit?.exercises.includes(ids[index]));
  return html`${here ? html`<a class="here" href="#/" title=${say("All exercises")}>${say("{number} of {total}", { number: route.index + 1, total: ids.length })} · ${rich(here.title)} ▾</a>` : null}
  ${unit ? html`<nav class="pips" aria-label=${unit.title || say("Exercises")}>${pips}</nav>` : null}`;
}

/** @param {string} id @param {import("../state/work.js").Work} shared */
function sharedBanner(id, shared) {
  const adopt = () => {
    progress.work(id).receive(shared.code, "from-link");
    location.hash = addressOf(id);
  };
  return html`<div class="banner">
    <span
      >${shared.code === shared.starter ? say("This is shared code. It runs only when you press Run, and your own draft is untouched.") : say("You have changed the code from this link. Your changes are kept apart from your own draft, and are in its History.")}</span
    >
    <a href=${addressOf(id)}>${say("Back to my draft")}</a
    ><button @click=${adopt}>${say("Make this my draft")}</button>
  </div>`;
}

const wayToTheStart = () =>
  html`<div class="banner">
    <span
      >${say("This is lesson {number} of {total}.", { number: route.index + 1, total: ids.length })}
      ${course.own ? "" : say("New to neural networks or NumPy?")}</span
    ><a href=${addressOf(ids[0])}
      >${rich(say("Start at the beginning: {title}", { title: exercises[0].title }))}</a
    >
  </div>`;

/** @param {Event} event */
function skipToAnswer(event) {
  event.preventDefault();
  /** @type {any} */ (root.querySelector("forward-lab"))?.focusAnswer();
}

/** @param {ExerciseSummary} exercise */
function lesson(exercise) {
  const { id } = exercise;
  const { index, shared, link = "" } = route;
  const [previous, next] = [exercises[index - 1], exercises[index + 1]];
  const borrowed =
    shared &&
    progress.linkedWork(link, { ...exercise, starter: codeFor(shared, exercise.questionKeys) });
  const workOn = (/** @type {ExerciseSummary} */ each) => {
    if (each.id !== id) return progress.work(each.id);
    // The exercise that has just been fetched may be newer than this page's summary of it.
    return borrowed ?? Object.assign(progress.work(id), { subject: each });
  };
  const onward = next
    ? { href: addressOf(next.id), text: rich(say("Next: {title} →", { title: next.title })) }
    : { href: "playground.html", text: say("On to the playground →") };
  const element = html`<forward-lab
    layout="page"
    lang=${course.language.tag}
    .shared=${shared ?? null}
    exercise=${id}
    .workOn=${workOn}
    .progress=${progress}
    .fetchSecondHalf=${() => withRest().then(draw)}
  >
    <a
      slot="next"
      class="button primary"
      href=${onward.href}
      target=${next ? "_self" : awayFromCourse}
      >${onward.text}</a
    >
    <nav slot="after" class="neighbours" aria-label=${say("Previous and next")}>
      <span
        >${previous ? html`<a href=${addressOf(previous.id)}>${rich(say("← {title}", { title: previous.title }))}</a>` : null}</span
      ><a href=${onward.href} target=${next ? "_self" : awayFromCourse}>${onward.text}</a>
    </nav>
  </forward-lab>`;
  return html`${route.newcomer ? wayToTheStart() : null}${borrowed ? sharedBanner(id, borrowed) : null}${message ? html`<div class="banner" role="alert">${message}</div>` : null}${keyed(`${id} ${link}`, element)}`;
}

function platformBanner() {
  const notice = platform?.notice();
  return notice ? html`<div class="banner" role="alert">${notice}</div>` : null;
}

const exportAll = async () =>
  (await import("../components/work-files.js")).exportWork(root, progress);

/** The editor speaks for the exercise that is open, and this for the others. */
function unsavedBanner() {
  const elsewhere = ids.filter((_, index) => index !== route.index || route.shared);
  if (elsewhere.every((id) => progress.work(id).saved)) return null;
  return html`<div class="banner wrong" role="alert">
    ${say("Some of your work could not be saved, and will be gone when this page closes.")}
    <button @click=${exportAll}>${say("Save it as a file")}</button>
  </div>`;
}

function failureBanner() {
  if (!whyNoRest) return null;
  return html`<div class="banner wrong" role="alert">
    ${whyNoRest}
    <button @click=${tryAgain}>${say("Try again")}</button>
  </div>`;
}

/** Without a reload, which would end a SCORM attempt. @param {string} tag */
async function chooseLanguage(tag) {
  const failure = await switchLanguage(tag, root);
  tell(failure || null);
  if (!failure && !course.scorm) keepOffline();
}

function draw() {
  const here = exercises[route.index];
  document.title = [here?.title, course.title].filter(Boolean).join(" · ");
  const handIn = async () =>
    (await import("../class/hand-in.js")).showHandIn(root, progress, course);
  const links = html`<button class="link" @click=${handIn}>${say("Hand in")}</button
    ><a href="playground.html" target=${awayFromCourse}>${say("Playground")}</a
    >${here && !course.scorm ? html`<button class="link" @click=${async () => (await withRest())?.showEmbed(here, root)}>${say("Embed")}</button>` : null}`;
  const skip = here
    ? html`<a class="skip" href=${location.hash} @click=${skipToAnswer}
        >${say("Skip to your answer")}</a
      >`
    : null;
  render(
    html`${header(trail(), links, skip, chooseLanguage)}
      <main>
        ${failureBanner()}${platformBanner()}${unsavedBanner()}${here ? lesson(here) : rest?.overview(progress, root, message, tell)}
      </main>`,
    root,
  );
}

async function navigate() {
  if (!location.hash)
    history.replaceState(
      null,
      "",
      addressOf(progress.lastOpened ?? (opensOnOverview ? "" : course.first)),
    );
  const { hash } = location;
  const [name, link] = hash.replace(/^#\/?/, "").split("/");
  const index = ids.findIndex((id) => encodeURIComponent(id) === name || id === name);
  message = name && index < 0 ? say("This course has no exercise at that address.") : null;
  if (index < 0 || link) await withRest();
  let shared;
  if (rest && link && index >= 0) {
    try {
      shared = await rest.unpackLink(link);
      if (typeof shared.code !== "string") throw new Error(say("This link holds no code."));
      shared.questions = Array.isArray(shared.questions) ? shared.questions.map(String) : undefined;
    } catch (error) {
      shared = undefined;
      message = `${/** @type {Error} */ (error).message} ${say("Your own draft is shown instead.")}`;
    }
  }
  if (hash !== location.hash) return;
  // Decided here, so that typing does not move the page.
  const isFirst = index > 0 && ids[index] === course.first && !shared;
  const newcomer = isFirst && !ids.some((id) => progress.work(id).started);
  route = { index, shared, link: shared && link, newcomer };
  if (index >= 0) progress.lastOpened = ids[index];
  else python.start();
  draw();
}

addEventListener("hashchange", async () => {
  await navigate();
  const element = /** @type {import("../components/forward-lab.js").ForwardLab | null} */ (
    root.querySelector("forward-lab")
  );
  await element?.ready;
  scrollTo(0, 0);
  // A screen reader then starts at the new page's title.
  (element?.shadowRoot ?? root).querySelector("h1")?.focus({ preventScroll: true });
});
await navigate();
progress.store.watch(draw);
offline.addEventListener("change", draw);
platform?.scorm.addEventListener("change", draw);
if (!course.scorm) keepOffline();
