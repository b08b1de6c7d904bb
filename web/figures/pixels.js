// Paints a square of bytes from Python onto a canvas, in the theme's own colours.
import { html } from "lit";
import { guard } from "lit/directives/guard.js";
import { ref } from "lit/directives/ref.js";
import { fromBase64 } from "../state/base64.js";

// These read well on the light and on the dark background, so a change of theme needs no repaint.
const [POSITIVE, NEGATIVE, INK] = [
  [47, 120, 220],
  [214, 104, 20],
  [255, 255, 255],
];

/** @typedef {"ink" | "signed" | "centred"} Reading 0 to 255, signed bytes, or 128 for zero */

/** @param {string} encoded @param {Reading} reading */
function valuesOf(encoded, reading) {
  const bytes = fromBase64(encoded);
  if (reading === "ink") return Float32Array.from(bytes, (byte) => byte / 255);
  return reading === "signed"
    ? Float32Array.from(new Int8Array(bytes.buffer), (byte) => byte / 127)
    : Float32Array.from(bytes, (byte) => (byte - 128) / 127);
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {string} encoded
 * @param {Reading} reading
 */
function paint(canvas, encoded, reading) {
  const values = valuesOf(encoded, reading);
  const side = Math.sqrt(values.length);
  const zoom = reading === "ink" || side > 50 ? 1 : 3; // room for stripes within one value
  const image = new ImageData(side * zoom, side * zoom);
  for (let y = 0, at = 0; y < side * zoom; y++) {
    for (let x = 0; x < side * zoom; x++, at += 4) {
      const value = values[Math.floor(y / zoom) * side + Math.floor(x / zoom)];
      const colour = reading === "ink" ? INK : value < 0 ? NEGATIVE : POSITIVE;
      const stripe = value < 0 && y % 3 === 2 ? 0.6 : 1; // so that sign never rests on colour alone
      image.data[at] = colour[0];
      image.data[at + 1] = colour[1];
      image.data[at + 2] = colour[2];
      image.data[at + 3] = Math.abs(value) * stripe * (reading === "ink" ? 255 : 165);
    }
  }
  canvas.width = canvas.height = side * zoom;
  canvas.getContext("2d")?.putImageData(image, 0, 0);
}

/** @param {string} encoded @param {Reading} reading */
export const pixels = (encoded, reading) =>
  guard(
    [encoded],
    () =>
      html`<canvas
        class="pixels ${reading}"
        ${ref((canvas) => canvas instanceof HTMLCanvasElement && paint(canvas, encoded, reading))}
      ></canvas>`,
  );

/**
 * Where the pointer is, from 0 to 1 across and down its element.
 * @param {PointerEvent} event
 */
function pointerShare({ currentTarget, clientX, clientY }) {
  const { left, top, width, height } = /** @type {Element} */ (
    currentTarget
  ).getBoundingClientRect();
  return [(clientX - left) / width, (clientY - top) / height].map((share) =>
    Math.max(0, Math.min(share, 1)),
  );
}

/**
 * For `pointerdown` and `pointermove`: reports a press, and each move while it lasts.
 * @param {(at: number[], first: boolean) => void} report
 */
export const dragging = (report) => (/** @type {PointerEvent} */ event) => {
  const element = /** @type {Element} */ (event.currentTarget);
  const first = event.type === "pointerdown" && event.button === 0;
  if (first) element.setPointerCapture(event.pointerId);
  if (element.hasPointerCapture(event.pointerId)) report(pointerShare(event), first);
};
