// Small pieces of text that several parts share.
import { html } from "lit";
import { isolated, translated } from "../words.js";

/** The build puts these around English that stands in for a missing translation. */
const UNTRANSLATED = /\u2066([^\u2066]*)\u2069\u2060/;

/** Code may be copied, so it must not hold the marks that isolate a blank. @param {unknown} part */
const bare = (part) => (typeof part === "string" ? part.replace(/[\u2068\u2069]/g, "") : part);

/** @param {string} text @param {(piece: string) => unknown[]} plain */
const withCode = (text, plain) =>
  text
    .split("`")
    .map((piece, index) =>
      index % 2 ? html`<code>${plain(piece).map(bare)}</code>` : plain(piece),
    );

/**
 * Backticks mark code. Everything else stays text.
 * @param {string} text
 * @param {(piece: string) => unknown[]} [plain] what becomes of the text between the marks
 */
export const rich = (text, plain = (piece) => [piece]) =>
  String(text)
    .split(UNTRANSLATED)
    .map((piece, index) =>
      index % 2
        ? html`<span lang="en" dir="ltr">${withCode(piece, plain)}</span>`
        : withCode(piece, plain),
    );

/**
 * Like `say`, where backticks mark code and a blank may be a template, such as a link.
 * @param {string} sentence
 * @param {Record<string, unknown>} [blanks]
 */
export const sayRich = (sentence, blanks = {}) =>
  rich(translated(sentence), (piece) =>
    piece.split(/\{(\w+)\}/).map((each, index) => (index % 2 ? isolated(blanks[each]) : each)),
  );

/**
 * However little room there is, a number keeps its whole digits, and two that count.
 * @param {Cell | undefined} cell
 * @param {number} [digits] significant ones, or decimals for a number under 1
 */
export function format(cell, digits = 4) {
  const value = Number(cell);
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "NaN" : value > 0 ? "∞" : "−∞";
  const size = Math.abs(value);
  if (size < 5e-15) return "0"; // what rounding leaves of a sum that cancels
  const power = Math.floor(Math.log10(size));
  const counted = Math.max(digits + Math.min(power + 1, 0), 2);
  const text =
    power >= Math.max(digits, 7) || power < -Math.max(digits, 3)
      ? value.toExponential(Math.max(counted, power > 0 ? 3 : 2) - 1).replace(/\.?0*e\+?/, "e")
      : String(Number(value.toPrecision(Math.max(counted, power + 1))));
  return text.replaceAll("-", "−");
}

/** @param {number[]} shape */
export const shapeText = (shape) => `(${shape.join(", ")}${shape.length === 1 ? "," : ""})`;

/** @param {number} number */
export const subscript = (number) =>
  String(number).replace(/\d/g, (digit) => "₀₁₂₃₄₅₆₇₈₉"[Number(digit)]);

/** @param {number} length */
export const range = (length) => Array.from({ length }, (_, index) => index);
