// Calls through C code, such as an operator's, use the browser's own stack, whose overflow is fatal.
// Python watches only its C stack. Told that this is small, it raises RecursionError in time.

const SIZE = 128 * 1024;
const MARGIN = 8 * 1024; // Python's own, between the end and the point where it gives up

/** @param {any} core Pyodide's module, while no Python is running */
export function limitStack(core) {
  const [thread, end] = [core._PyThreadState_Get(), core._emscripten_stack_get_current() - SIZE];
  core._PyUnstable_ThreadState_SetStackProtection(thread, end, SIZE);
  // One of NumPy's large frames can step past that point, and there is room beyond it.
  core.HEAPU32[core.HEAPU32.indexOf(end + MARGIN, thread / 4)] = core._emscripten_stack_get_end();
}
