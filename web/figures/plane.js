// A function of two inputs as a coloured square, with points on it.
import { html } from "lit";
import { guard } from "lit/directives/guard.js";
import { ref } from "lit/directives/ref.js";
import { fromBase64 } from "../state/base64.js";

/** @typedef {[[number, number], [number, number]]} Box the range across, and the range up */

// Orange is class 0 and negative, blue is class 1 and positive. All read on either background.
const COLOURS = [
  [214, 104, 20],
  [47, 120, 220],
  [36, 158, 96],
  [150, 88, 210],
  [214, 64, 128],
  [20, 160, 176],
  [170, 146, 16],
  [120, 128, 144],
];
const PALE = 200; // the grey of a point at the middle of its scale, which still shows on white
const [MAP_SIZE, POINTS_SIZE] = [192, 720];

/** @param {number} label */
const colourOf = (label) => COLOURS[label % COLOURS.length];

/** @param {number} label */
export const classColour = (label) => `rgb(${colourOf(label)})`;

/** @param {string} encoded signed bytes, from `figures/plane.py` */
export const shadesOf = (encoded) => new Int8Array(fromBase64(encoded).buffer);

/** @param {string} name @param {(canvas: HTMLCanvasElement) => void} draw */
const canvas = (name, draw) =>
  html`<canvas
    class=${name}
    ${ref((element) => element instanceof HTMLCanvasElement && draw(element))}
  ></canvas>`;

/**
 * Smooth between the values. Orange is striped, so that sign never rests on colour alone.
 * @param {Int8Array} shades a square
 * @param {number} size of the canvas
 * @param {Int8Array} [classes] where the shades say only how sure the network is
 */
export const shading = (shades, size, classes) =>
  canvas("pixels", (element) => {
    const side = Math.sqrt(shades.length);
    const image = new ImageData(size, size);
    const along = Float32Array.from({ length: size }, (_, pixel) =>
      Math.max(0, Math.min(((pixel + 0.5) * side) / size - 0.5, side - 1.001)),
    );
    for (let y = 0, at = 0; y < size; y++) {
      const [row, down] = [Math.floor(along[y]) * side, along[y] % 1];
      for (let x = 0; x < size; x++, at += 4) {
        const column = Math.floor(along[x]);
        const [i, across] = [row + column, along[x] - column];
        const upper = shades[i] + (shades[i + 1] - shades[i]) * across;
        const lower = shades[i + side] + (shades[i + side + 1] - shades[i + side]) * across;
        const shade = upper + (lower - upper) * down;
        const label = classes?.[i + Math.round(down) * side + Math.round(across)] ?? +(shade > 0);
        const colour = colourOf(label);
        image.data[at] = colour[0];
        image.data[at + 1] = colour[1];
        image.data[at + 2] = colour[2];
        image.data[at + 3] = Math.abs(shade) * (!label && y % 3 === 2 ? 0.72 : 0.98);
      }
    }
    if (element.width !== size) element.width = element.height = size;
    element.getContext("2d")?.putImageData(image, 0, 0);
  });

/** From 0 to 1, across and down. @param {Box} box @param {number[]} point */
export const shareOf = ([[left, right], [low, high]], [x, y]) => [
  (x - left) / (right - left),
  (high - y) / (high - low),
];

/** @param {Box} box @param {number[][]} points @param {boolean} graded */
const dots = (box, points, graded) =>
  canvas("dots", (element) => {
    element.width = element.height = POINTS_SIZE;
    const pen = /** @type {CanvasRenderingContext2D} */ (element.getContext("2d"));
    const radius =
      points.length > 600 ? 4.5 : points.length > 150 ? 6.5 : points.length > 20 ? 9 : 11;
    for (const [x, y, value, heldOut] of points) {
      const [across, down] = shareOf(box, [x, y]).map((share) => share * POINTS_SIZE);
      const label = graded ? +(value > 0) : value;
      const strength = graded ? Math.abs(value) : 1;
      const colour = `rgb(${colourOf(label).map((part) => Math.round(PALE + (part - PALE) * strength))})`;
      const corners = [4, 20, 3, 4, 5][label % 5];
      const [turn, reach] = [label ? 0 : Math.PI / 4, radius * (corners > 5 ? 1 : 1.25)];
      pen.beginPath();
      for (let corner = 0; corner < corners; corner++) {
        const angle = turn + (2 * Math.PI * corner) / corners;
        pen.lineTo(across + reach * Math.sin(angle), down - reach * Math.cos(angle));
      }
      pen.closePath();
      [pen.fillStyle, pen.strokeStyle] = heldOut ? ["#fff", colour] : [colour, "#fff"];
      pen.lineWidth = heldOut ? 3 : 1.5;
      pen.fill();
      pen.stroke();
    }
  });

/**
 * It fills a square parent that has the class `plane`. Held-out points are hollow.
 * @param {{values: string, classes?: string, box: Box, points: number[][], graded?: boolean}} picture
 *   a point is x, y, its class (from -1 to 1 if `graded`), and 1 if it is held out
 */
export const plane = ({ values, classes, box, points, graded = false }) => [
  guard([values, classes], () =>
    shading(shadesOf(values), MAP_SIZE, classes ? shadesOf(classes) : undefined),
  ),
  guard([points, String(box)], () => dots(box, points, graded)),
];
