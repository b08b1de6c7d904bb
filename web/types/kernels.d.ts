// Two files inside numpy-ts. tools/bundle.mjs finds them.

declare module "numpy-ts-kernels/*" {
  type Kernel = import("../runtime/products/loop.js").Kernel;
  export const matmul_f32: Kernel, matmul_f64: Kernel, inner_f32: Kernel, inner_f64: Kernel;
}
