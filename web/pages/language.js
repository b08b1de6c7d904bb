// The course as this page has it, in the visitor's language, and the switch between languages.
import { html } from "lit";
import { pageWishes, remember } from "../language-choice.js";
import { inLanguage } from "../languages.js";
import { say, speak } from "../words.js";

const published = JSON.parse(document.getElementById("course")?.textContent ?? "");
const part = /** @type {CataloguePart} */ (document.documentElement.dataset.words);

/** @type {Course} a switch changes it in place */
export const course = structuredClone(published);

let choices = 0;

/** @param {readonly string[]} wishes */
export async function useLanguage(wishes) {
  const choice = ++choices;
  const { exercises, ...rest } = await inLanguage(published, "course.json", wishes, part);
  if (choice !== choices) return; // another was chosen meanwhile
  Object.assign(course, rest);
  for (const [index, each] of course.exercises.entries()) Object.assign(each, exercises[index]);
  speak(course.catalogue);
  const { tag, direction } = course.language;
  Object.assign(document.documentElement, { lang: tag, dir: direction });
}

// Offline, a language that was never used is not stored.
await useLanguage(pageWishes()).catch(() => useLanguage([]));

/** A choice is kept by the browser, or else by the address. @param {string} tag */
export function keepChoice(tag) {
  const url = new URL(location.href);
  if (remember(tag)) url.searchParams.delete("lang");
  else url.searchParams.set("lang", tag);
  history.replaceState(history.state, "", url);
}

/** @param {(tag: string) => void} choose */
export function languageSwitch(choose) {
  const { languages, language } = course;
  if (languages.length < 2) return null;
  const chosen = (/** @type {any} */ { target }) => {
    const tag = target.value;
    target.value = language.tag; // until it has come
    choose(tag);
  };
  return html`<select class="language" aria-label=${say("Language")} @change=${chosen}>
    ${languages.map(
      ({ tag, name }) =>
        html`<option value=${tag} lang=${tag} .selected=${tag === language.tag}>${name}</option>`,
    )}
  </select>`;
}
