// One constructed stylesheet, which a strict Content-Security-Policy allows and all elements share.
import { isTooOld } from "../oldest-browsers.js";
import { fromBase64 } from "../state/base64.js";
import { unzipped } from "../unzipped.js";
import packed from "./lab.css?gzip";

export const sheet = new CSSStyleSheet();

/** For styles that arrive with the code that needs them. @param {string} text */
export const addStyles = (text, at = sheet.cssRules.length) =>
  sheet.insertRule(`@media all{${text}}`, at);

const unpack = () => unzipped(new Response(fromBase64(packed))).text();

/** Resolves once the common styles are in, ahead of any others. A browser that is too old draws nothing. */
export const styled = isTooOld()
  ? new Promise(() => {})
  : unpack().then((css) => addStyles(css, 0));
