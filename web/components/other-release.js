// A page can define each element once, so an exercise from another release is shown in a frame.
import { html } from "lit";
import { elementWishes } from "../language-choice.js";

/** @param {Element} element @param {URL} root */
export function framed(element, root) {
  const url = new URL("embed.html", root);
  for (const name of ["exercise", "show", "theme"])
    if (element.hasAttribute(name)) url.searchParams.set(name, element.getAttribute(name) ?? "");
  url.searchParams.set("lang", elementWishes(element)[0]);
  url.searchParams.set("storage-key", element.getAttribute("storage-key") ?? location.pathname);
  return html`<iframe
    class="other-release"
    src=${url.href}
    title="Forward Lab: ${element.getAttribute("exercise")}"
  ></iframe>`;
}
