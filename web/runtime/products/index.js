// Points np.matmul's float loops, np.dot and the `dot` method at faster code, inside NumPy itself.
// It travels with Pyodide's scripts, so no product is ever made without it.
import { FLOATS, multiply, SMALL } from "./loop.js";
import { shareMemory } from "./memory.js";

const REPLACE_LOOP = 30; // PyUFunc_ReplaceLoopBySignature, in NumPy's table of functions
// Fields of CPython's and NumPy's structs, in words.
const [TYPE, AXES, SHAPE, DTYPE, TYPE_NUMBER] = [1, 3, 4, 7, 4];
const [FUNCTION_DEFINITION, METHOD_DEFINITION, CODE] = [2, 5, 1];

/** @param {any} core @param {number} matmul @param {number} api the addresses of those objects */
function replaceLoops(core, matmul, api) {
  const table = core._PyCapsule_GetPointer(api, 0);
  const replace = core.wasmTable.get(core.HEAP32[table / 4 + REPLACE_LOOP]);
  const types = core._malloc(16);
  for (const float of FLOATS) {
    /** @type {(args: number, sizes: number, steps: number, data: number) => void} */
    const loop = (args, sizes, steps, data) => {
      const [words, at] = [core.HEAP32, sizes >> 2];
      const each = words[at + 1] * words[at + 2] * words[at + 3];
      const isLarge = each >= SMALL / 8 && each * words[at] >= SMALL;
      if (!(isLarge && multiply(core, float, args, sizes, steps))) own(args, sizes, steps, data);
    };
    core.HEAP32.fill(float.type, types / 4, types / 4 + 3);
    replace(matmul, core.addFunction(loop, "viiii"), types, types + 12);
    const own = core.wasmTable.get(core.HEAP32[types / 4 + 3]);
  }
  core._free(types);
}

/** Whether `dot` of these two objects is a large `@` of floats. @param {any} core @param {number} ndarray @param {number} a @param {number} b */
function isMatmul({ HEAP32: words }, ndarray, a, b) {
  const field = (/** @type {number} */ object, /** @type {number} */ at) =>
    words[(object >> 2) + at];
  if (field(a, TYPE) !== ndarray || field(b, TYPE) !== ndarray) return false;
  const [left, right] = [field(a, AXES), field(b, AXES)];
  if (!left || !right || right > 2) return false;
  const k = field(field(b, SHAPE), 0);
  const m = left > 1 ? field(field(a, SHAPE), left - 2) : 1;
  const n = right > 1 ? field(field(b, SHAPE), 1) : 1;
  if (m * k * n < SMALL || field(field(a, SHAPE), left - 1) !== k) return false;
  const type = Math.max(field(field(a, DTYPE), TYPE_NUMBER), field(field(b, DTYPE), TYPE_NUMBER));
  return FLOATS.some((float) => float.type === type);
}

/** @param {any} core @param {number} ndarray @param {number} object @param {number} field */
function replaceDot(core, ndarray, object, field) {
  const place = core.HEAP32[object / 4 + field] / 4 + CODE;
  const own = core.wasmTable.get(core.HEAP32[place]);
  const arity = field === METHOD_DEFINITION ? 1 : 2;
  /** @type {(self: number, args: number, count: number, keywords: number) => number} */
  const dot = (self, args, count, keywords) => {
    if (count !== arity || keywords) return own(self, args, count, keywords);
    const a = arity === 1 ? self : core.HEAP32[args >> 2];
    const b = core.HEAP32[(args >> 2) + arity - 1];
    if (isMatmul(core, ndarray, a, b)) return core._PyNumber_MatrixMultiply(a, b);
    return own(self, args, count, keywords);
  };
  const replacement = core.addFunction(dot, "iiiii");
  core.HEAP32[place] = replacement;
}

/**
 * A snapshot must be taken before this, as the new functions are not in it.
 * @param {any} core Pyodide's module
 * @param {Iterable<number>} addresses from `numpy_addresses` in bridge/browser.py
 */
export function speedUpProducts(core, [matmul, api, ndarray, dot, method]) {
  shareMemory(core.memory);
  replaceLoops(core, matmul, api);
  replaceDot(core, ndarray, dot, FUNCTION_DEFINITION);
  replaceDot(core, ndarray, method, METHOD_DEFINITION);
}
