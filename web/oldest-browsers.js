// The oldest browsers are Pyodide's. This file has to run in far older ones, to tell them so.
import { wording } from "./words.js";

export const TOO_OLD = wording(
  "This browser is too old for Forward Lab. It needs Chrome or Edge 112, Firefox 115 or Safari 16.4 (iOS 16.4), or later.",
);

/** Each of the three got the last of these in that version or just before it. */
export const isTooOld = () =>
  !(
    self.DecompressionStream &&
    "adoptedStyleSheets" in document &&
    "toReversed" in [] &&
    CSS.supports("color", "color-mix(in srgb, red, blue)")
  );
