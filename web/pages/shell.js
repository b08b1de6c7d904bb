// What the site's own pages have in common.
import { html } from "lit";
import { keyed } from "lit/directives/keyed.js";
import "../components/python-status.js";
import { bestOf, namedLanguages, pageWishes } from "../language-choice.js";
import { python } from "../runtime/python.js";
import { isStored } from "../runtime/store.js";
import { siteRoot } from "../site.js";
import { Progress, playgroundStore } from "../state/progress.js";
import { Store } from "../state/store.js";
import { sheet, styled } from "../styles/sheet.js";
import { say, spoken } from "../words.js";
import { course, keepChoice, languageSwitch, useLanguage } from "./language.js";
import { offline } from "./offline.js";

export { course };

// A teacher's link may name the language, and the site's other pages then keep to it, even if
// it could not be fetched this time.
if (namedLanguages().some(Boolean)) keepChoice(bestOf(course.languages, pageWishes()).tag);

/** What is on the playground and the class page was worded by Python. @param {string} tag */
function reloadIn(tag) {
  keepChoice(tag);
  location.reload();
}

// On a first visit the lesson goes first, and Python's download starts once that is drawn. The
// class page has interpreters of its own.
if (!/\/class(\.html)?$/.test(location.pathname))
  isStored().then((stored) => void (stored && python.start()));

await styled;

/** The controls may be in English where the course is not. @param {HTMLElement} root */
const markLanguage = (root) => Object.assign(root, { lang: spoken().tag, dir: spoken().direction });

/** @param {string} tag @param {HTMLElement} root @returns {Promise<string>} why it failed, if it did */
export async function switchLanguage(tag, root) {
  try {
    await useLanguage([tag]);
  } catch (error) {
    return /** @type {Error} */ (error).message;
  }
  keepChoice(course.language.tag);
  markLanguage(root);
  return "";
}

/** Replaces the page's loading text with an empty, styled root. */
export function pageRoot() {
  const root = document.createElement("div");
  root.className = "lab site";
  markLanguage(root);
  document.adoptedStyleSheets = [sheet];
  document.body.replaceChildren(root);
  return root;
}

/** @param {unknown} middle @param {unknown} links @param {unknown} [skip] */
export const header = (middle, links, skip, chooseLanguage = reloadIn) =>
  html`<header>
    ${skip}
    <a class="brand" href="index.html#/" @click=${stayOnPage}
      >${course.logo ? html`<img src=${course.logo} alt="" />` : null}${course.own ? course.title : "Forward Lab"}</a
    >
    ${middle}
    <nav class="links" aria-label=${say("Site")}>
      ${links}${languageSwitch(chooseLanguage)}${keyed(spoken(), html`<forward-lab-python ?offline=${offline.ready}></forward-lab-python>`)}
    </nav>
  </header>`;

/**
 * The course page has two addresses, and moving between them would restart Python.
 * @param {Event} event
 */
function stayOnPage(event) {
  if (!/^(index(\.html)?)?$/.test(location.pathname.slice(siteRoot.pathname.length))) return;
  event.preventDefault();
  location.hash = "#/";
}

/** This browser's work on the course, and in its playground. */
export function browserProgress() {
  const progress = new Progress(new Store(`course ${siteRoot.pathname}`), course.exercises);
  return Object.assign(progress, { playground: playgroundStore(siteRoot) });
}
