// np.matmul's inner loop: lays the operands out for one of numpy-ts's SIMD kernels, or declines.
// The choice rests on sizes and strides alone, so a product always gives the same bits.
import { inner_f32, inner_f64 } from "numpy-ts-kernels/inner_float.wasm.js";
import { matmul_f32, matmul_f64 } from "numpy-ts-kernels/matmul_float.wasm.js";

/** In entries, from the start of memory. @typedef {{at: number, down: number, across: number, next: number}} Matrix */
/** @typedef {(a: number, b: number, c: number, m: number, n: number, k: number) => void} Kernel */
/** @typedef {{matrix: Matrix, rows: number, columns: number}} Operand */

export const FLOATS = [
  { type: 11, View: Float32Array, matmul: matmul_f32, inner: inner_f32 },
  { type: 12, View: Float64Array, matmul: matmul_f64, inner: inner_f64 },
];
export const SMALL = 4096; // multiplications, which NumPy has done before a plan is made

// Times, in multiplications by `matmul` on float32. Its tiles are four by four, and `inner` adds in fours.
const [NUMPY, NARROW, INNER, COPY] = [4, 4, 1.5, 16];
const BLOCK = 32;

/** @param {Matrix} matrix @param {number} rows @param {number} columns @returns {Operand} */
const sized = (matrix, rows, columns) => ({ matrix, rows, columns });

/** @param {Operand} operand */
const turned = ({ matrix, rows, columns }) =>
  sized({ ...matrix, down: matrix.across, across: matrix.down }, columns, rows);

/** How many entries must be copied, for its rows to lie end to end. @param {Operand} operand */
const toCopy = ({ matrix: { down, across }, rows, columns }) =>
  (columns === 1 || across === 1) && (rows === 1 || down === columns) ? 0 : rows * columns;

/**
 * In blocks, so that a transpose stays in the cache.
 * @param {Float32Array | Float64Array} heap @param {Matrix} from @param {Matrix} to
 * @param {number} rows @param {number} columns
 */
function copy(heap, from, to, rows, columns) {
  const [reads, writes] = [from.across, to.across];
  const width = reads === 1 && writes === 1 ? columns : BLOCK;
  for (let left = 0; left < columns; left += width) {
    const count = Math.min(width, columns - left);
    for (let row = 0; row < rows; row++) {
      let [read, write] = [
        from.at + row * from.down + left * reads,
        to.at + row * to.down + left * writes,
      ];
      if (count > BLOCK) heap.copyWithin(write, read, read + count);
      else for (let end = count; end--; read += reads, write += writes) heap[write] = heap[read];
    }
  }
}

/**
 * The quickest of A·B, A·(Bᵀ)ᵀ and (Bᵀ·Aᵀ)ᵀ, with the copies that each needs.
 * @param {(typeof FLOATS)[number]} float @param {Operand} A @param {Operand} B @param {Operand} C
 */
function plan({ View, matmul, inner }, A, B, C) {
  const [m, k, n] = [A.rows, A.columns, B.columns];
  const work = (m * k * n * View.BYTES_PER_ELEMENT) / 4;
  const tiled = work * (Math.min(m, n) < 4 ? NARROW : 1);
  const ways = [
    { kernel: matmul, operands: [A, B, C], time: tiled },
    { kernel: inner, operands: [A, turned(B), C], time: work * INNER * (1 + 12 / k) },
    { kernel: matmul, operands: [turned(B), turned(A), turned(C)], time: tiled },
  ];
  for (const way of ways) for (const each of way.operands) way.time += COPY * toCopy(each);
  const best = ways.reduce((one, other) => (other.time < one.time ? other : one));
  const strides = Math.abs(B.matrix.down) > 8; // NumPy's loop walks down B's columns
  return best.time < NUMPY * (strides ? 2.5 : 1) * m * k * n ? best : null;
}

/**
 * @param {any} core Pyodide's module
 * @param {(typeof FLOATS)[number]} float
 * @param {number} args @param {number} sizes @param {number} steps as NumPy passes them to a loop
 * @returns {boolean} whether it has done the product
 */
export function multiply(core, float, args, sizes, steps) {
  const bytes = float.View.BYTES_PER_ELEMENT;
  const word = (/** @type {number} */ list, /** @type {number} */ at) => core.HEAP32[list / 4 + at];
  const matrix = (/** @type {number} */ at) => ({
    at: word(args, at) / bytes,
    next: word(steps, at) / bytes,
    down: word(steps, 3 + 2 * at) / bytes,
    across: word(steps, 4 + 2 * at) / bytes,
  });
  const [count, m, k, n] = [word(sizes, 0), word(sizes, 1), word(sizes, 2), word(sizes, 3)];
  const way = plan(float, sized(matrix(0), m, k), sized(matrix(1), k, n), sized(matrix(2), m, n));
  if (!way) return false;
  const { kernel, operands } = way;
  const room = operands.reduce((sum, each) => sum + toCopy(each), 0);
  const scratch = room && core._malloc(room * bytes);
  if (room && !scratch) return false;
  const heap = room ? new float.View(core.HEAP32.buffer) : null; // the memory may have grown
  let free = scratch / bytes;
  const [a, b, c] = operands.map((each) => {
    const own = { at: free, down: each.columns, across: 1, next: 0 };
    free += toCopy(each);
    return toCopy(each) ? own : each.matrix;
  });
  const [left, right, result] = operands;
  /** @param {Operand} operand @param {Matrix} laidOut @param {number} turn */
  const gather = ({ matrix, rows, columns }, laidOut, turn) =>
    heap &&
    laidOut !== matrix &&
    (!turn || matrix.next) &&
    copy(heap, matrix, laidOut, rows, columns);
  for (let turn = 0; turn < count; turn++) {
    gather(left, a, turn);
    gather(right, b, turn);
    kernel(a.at * bytes, b.at * bytes, c.at * bytes, result.rows, result.columns, k);
    if (heap && c !== result.matrix) copy(heap, c, result.matrix, result.rows, result.columns);
    for (const { matrix } of operands) matrix.at += matrix.next;
  }
  if (scratch) core._free(scratch);
  return true;
}
