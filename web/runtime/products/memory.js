// Stands in for numpy-ts's own runtime, so that its kernels work on NumPy's arrays where they lie.
// The two that we use keep nothing of their own in memory.

/** @type {WebAssembly.Memory} */
let memory;

export const shareMemory = (/** @type {WebAssembly.Memory} */ pythons) => (memory = pythons);
export const getSharedMemory = () => memory;
export const setHeapBase = () => {};
