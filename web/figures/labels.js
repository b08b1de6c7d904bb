// Labels in a drawing, which runs left to right in every language and has little room to spare.
import { svg } from "lit";
import { isolated } from "../words.js";

const [SIZE, SMALLEST, LETTER] = [12, 9, 6]; // pixels, as `.small` has them

/** Without the invisible marks. @param {string} text */
export const lettersIn = (text) => text.replace(/\p{Cf}/gu, "").length;

/**
 * Its type shrinks if it is wider than its room.
 * @param {string} text
 * @param {number} x
 * @param {number} y
 */
export function smallText(text, x, y, room = Number.POSITIVE_INFINITY, kind = "") {
  const share = room / (lettersIn(text) * LETTER);
  const style = share < 1 ? `font-size:${Math.max(SIZE * share, SMALLEST)}px` : "";
  return svg`<text class="small ${kind}" x=${x} y=${y} .style=${style}>${isolated(text)}</text>`;
}
