// The first thing that embed.js runs, and the only one in a browser that is too old.
import { bestOf, elementWishes } from "./language-choice.js";
import { isTooOld, TOO_OLD } from "./oldest-browsers.js";
import { ENGLISH, say, speak } from "./words.js";

async function tell() {
  const elements = document.querySelectorAll("forward-lab");
  for (const element of elements) element.textContent = TOO_OLD;
  const course = await (await fetch(new URL("../course.json", import.meta.url))).json();
  for (const element of elements) {
    const { tag } = bestOf(course.languages, elementWishes(element));
    speak({ ...ENGLISH, texts: course.opening[tag] });
    element.textContent = say(TOO_OLD);
  }
}

if (isTooOld()) {
  tell();
  throw TOO_OLD; // stops the scripts that follow
}
