// What the bundler and the build hand to the code.

declare module "*.css" {
  const text: string;
  export default text;
}
declare module "*.css?gzip" {
  const base64: string;
  export default base64;
}
declare module "*.html" {
  const text: string;
  export default text;
}

interface RuntimePack {
  name: string;
  url: string;
  size: number;
  /** Inside the gzip, for the sandbox to undo. */
  brotli: boolean;
}
declare const RUNTIME: { id: string; start: RuntimePack[]; later: RuntimePack[] };
/** The little of RUNTIME that is inlined into each page. */
declare const RUNTIME_ID: string;
declare const FIRST_PACKS: string[];
declare const BUILD: string;
/** The last characters of every script in assets/. */
declare const SCRIPT_END: string;
interface Window {
  /** From pages/opening.js. */
  forwardLabCurrent?: Promise<unknown>;
  forwardLabDownloads?: Map<string, Promise<Response | null>>;
}
/** The bundled source of runtime/worker.js. */
declare const WORKER: string;
