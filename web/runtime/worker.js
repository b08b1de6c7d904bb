// Runs inside the sandbox, and is the only file that talks to Pyodide.
import { decompress, initSync } from "brotli-dec-wasm/web";
import { Arrivals } from "./arrivals.js";
import { addFlag, beginCall, endCall, signals } from "./interrupts.js";
import { BROTLI, unpack } from "./pack.js";
import { snapshotOptions, takeSnapshot } from "./snapshot.js";
import { limitStack } from "./stack.js";

const MAX_MEMORY = 2 ** 30;
const WASM_PAGE = 2 ** 16;
const LARGE_FILE = 2 ** 24;
const EIO = 29;
const BASE = "https://sandbox.invalid/"; // never requested: `fetch` is answered from the packs
const EMPTY_ZIP = new Uint8Array(22).map((_, i) => [0x50, 0x4b, 5, 6][i] ?? 0);

/** @type {Arrivals<Blob>} Python starts on the first packs while others are still downloading */
const arrivals = new Arrivals();
/** @type {Map<string, Blob | null>} the packs that have come, with null once one is unpacked */
const packs = new Map();
/** @type {Record<string, Blob> | undefined} what a recording has decoded, for the page to keep */
let decoded;
/** @type {any} */ let pyodide;
/** @type {any} */ let entry;
/** @type {MessagePort} */ let port;
let memorySize = 0;

/** @param {string} name @returns {Promise<ArrayBuffer>} */
async function bytesOf(name) {
  const blob = await arrivals.get(name);
  if (blob.type !== BROTLI) return blob.arrayBuffer();
  const [module, packed] = await Promise.all([bytesOf("decoder"), blob.arrayBuffer()]);
  initSync({ module });
  const bytes = /** @type {ArrayBuffer} */ (decompress(new Uint8Array(packed)).buffer);
  if (decoded) decoded[name] = new Blob([bytes]);
  return bytes;
}

/** Stored as it is, it is checked while it is being read. @param {string} name */
async function moduleOf(name) {
  const blob = await arrivals.get(name);
  if (blob.type === BROTLI) return WebAssembly.compile(await bytesOf(name));
  const headers = { "Content-Type": "application/wasm" };
  return WebAssembly.compileStreaming(new Response(blob, { headers }));
}

const filesOf = (/** @type {string} */ name) => bytesOf(name).then(unpack);

/** @param {any} FS @param {Iterable<[string, Uint8Array]>} files */
function writeFiles(FS, files) {
  const made = new Set();
  for (const [path, bytes] of files) {
    const folder = path.slice(0, path.lastIndexOf("/"));
    if (!made.has(folder)) FS.mkdirTree(folder);
    made.add(folder);
    FS.writeFile(path, bytes, { canOwn: true });
  }
}

/** @param {Blob} blob @returns {ArrayBuffer} */
const readNow = (blob) => new /** @type {any} */ (self).FileReaderSync().readAsArrayBuffer(blob);

/** @param {string} name @param {ArrayBuffer} bytes */
function unpackAs(name, bytes) {
  if (packs.get(name)) writeFiles(pyodide.FS, unpack(bytes));
  packs.set(name, null);
}

/**
 * Python calls this from inside an import, so it cannot wait. Firefox sometimes fails to read a Blob
 * in this way, and the call then ends as if the pack had not come.
 * @param {string} name
 */
function unpackNow(name) {
  const blob = packs.get(name);
  if (!blob) return packs.has(name);
  try {
    unpackAs(name, readNow(blob));
    return true;
  } catch {
    return false;
  }
}

/** After such a failure it may read as empty for good, and the page then sends a copy. @param {string} name */
async function unpackSoon(name) {
  const bytes = await packs
    .get(name)
    ?.arrayBuffer()
    .catch(() => null);
  if (bytes?.byteLength) unpackAs(name, bytes);
  return !!bytes?.byteLength;
}

/** NumPy starts without its docstrings. They are put back as soon as they have come. */
async function restoreDocstrings() {
  if (!packs.get("docstrings")) return;
  if (unpackNow("docstrings") || (await unpackSoon("docstrings")))
    pyodide.runPython("import _numpy_docstrings");
}

/** Past the limit Python gets a MemoryError, long before the tab is in danger. */
function limitMemory() {
  const grow = WebAssembly.Memory.prototype.grow;
  WebAssembly.Memory.prototype.grow = function (pages) {
    const size = this.buffer.byteLength + Number(pages) * WASM_PAGE;
    if (size > MAX_MEMORY) throw new RangeError("memory limit");
    memorySize = size;
    return grow.call(this, pages);
  };
}

/** Answers Pyodide's own downloads from the packs, and compiles its core while its scripts load. */
function standInForNetwork() {
  const core = moduleOf("core");
  WebAssembly.instantiateStreaming = async (_response, imports) => {
    const module = await core;
    return { module, instance: await WebAssembly.instantiate(module, imports) };
  };
  Object.assign(self, {
    importScripts: undefined, // Pyodide refuses a classic worker, the only kind a sandbox may start
    fetch: async (/** @type {URL} */ url) => {
      if (!String(url).startsWith(BASE)) throw new TypeError("There is no network here.");
      return new Response(EMPTY_ZIP);
    },
  });
}

/** @param {{mode: "restore" | "record" | "plain", snapshot?: Blob, api?: string}} message */
async function boot({ mode, snapshot, api = "forward_lab.bridge.warm_up" }) {
  if (mode === "record") decoded = {};
  limitMemory();
  standInForNetwork();
  const names = ["scripts", "stdlib", "libraries", "packages", "own"];
  const [scripts, stdlib, libraries, packages, own] = names.map(filesOf);
  const memory = mode === "restore" ? snapshot?.arrayBuffer() : undefined;
  // Even when Python opens these itself, the engine then has them compiled already.
  const compiled = libraries.then((files) =>
    Promise.all(
      [...files].map(async ([path, bytes]) => ({ path, module: await WebAssembly.compile(bytes) })),
    ),
  );
  const script = async (/** @type {string} */ name) =>
    new Blob([(await scripts).get(name) ?? ""], { type: "text/javascript" });
  const load = async (/** @type {string} */ name) =>
    import(URL.createObjectURL(await script(name)));
  const modules = ["pyodide.mjs", "pyodide.asm.mjs", "products.mjs"];
  const [loader, glue, products] = await Promise.all(modules.map(load));
  pyodide = await loader.loadPyodide({
    indexURL: BASE,
    env: {
      PYTHONPATH: "/lib/python3.14", // the library is plain files, so that more can be added
      PYTHONDONTWRITEBYTECODE: "1",
    },
    lockFileContents: new TextDecoder().decode((await scripts).get("pyodide-lock.json")),
    createPyodideModule: glue.default,
    fsInit: async (/** @type {any} */ FS) => writeFiles(FS, await stdlib),
    ...(mode === "plain" ? {} : snapshotOptions(glue.default, compiled, memory)),
  });
  writeFiles(pyodide.FS, [...(await libraries), ...(await packages), ...(await own)]);
  await compiled;
  if (!memory) pyodide.runPython("import sitecustomize; sitecustomize.finish_starting()");
  const recording = mode === "record";
  const prepare = `browser.prepare("${api}", ${recording ? "True" : "False"})`;
  if (!memory) pyodide.runPython(`from forward_lab.bridge import browser; ${prepare}`);
  if (recording) await restoreDocstrings();
  const taken = recording ? takeSnapshot(pyodide) : null; // before any learner's code
  entry = pyodide.pyimport("forward_lab.bridge.browser");
  entry.start(
    (/** @type {number} */ seconds) => port.postMessage({ extend: seconds }),
    (/** @type {string} */ entries) => port.postMessage({ shown: entries }),
    unpackNow,
  );
  pyodide.setInterruptBuffer(signals);
  limitStack(pyodide._module);
  products.speedUpProducts(pyodide._module, entry.numpy_addresses());
  return { snapshot: taken, decoded };
}

/** A copy of GPT-2's file would double the memory that it takes. @param {string} path @param {Blob} blob */
function readOnDemand(path, blob) {
  const { node } = pyodide.FS.lookupPath(path);
  /** @type {(stream: unknown, into: Int8Array, at: number, length: number, from: number) => number} */
  const read = (_stream, into, at, length, from) => {
    try {
      const bytes = new Int8Array(readNow(blob.slice(from, from + length)));
      into.set(bytes, at);
      return bytes.length;
    } catch {
      throw new pyodide.FS.ErrnoError(EIO); // it has been moved or changed since it was chosen
    }
  };
  Object.assign(node, {
    usedBytes: blob.size,
    stream_ops: { llseek: node.stream_ops.llseek, read },
  });
}

/** @param {{files: [path: string, Blob][], remove: string[]}} message */
async function install({ files, remove }) {
  for (const path of remove) pyodide.FS.unlink(path);
  for (const [path, blob] of files) {
    const isLarge = path.startsWith("/opened/") && blob.size > LARGE_FILE;
    writeFiles(pyodide.FS, [[path, new Uint8Array(isLarge ? [] : await blob.arrayBuffer())]]);
    if (isLarge) readOnDemand(path, blob);
  }
  const wheels = files.map(([path]) => path).filter((path) => path.endsWith(".whl"));
  if (wheels.length) entry.install(...wheels);
  return {};
}

/** @param {{request: string, interrupts: number}} message */
async function call({ request, interrupts }) {
  await beginCall(interrupts);
  let reply = entry.handle(request);
  while (await unpackSoon(reply)) reply = entry.handle(request);
  endCall();
  return { reply, memorySize };
}

/** @type {Record<string, (message: any) => any>} */
const HANDLERS = { boot, install, call };

self.onmessage = ({ data: flag, ports }) => {
  addFlag(flag);
  if (port) return;
  [port] = ports;
  const fail = (/** @type {any} */ error) =>
    port.postMessage({ failed: String(error?.message ?? error) });
  // Pyodide leaves a failed start pending, with only a warning or a stray rejection to show for it.
  self.onunhandledrejection = ({ reason }) => entry || fail(reason);
  console.warn = (reason) => entry || (reason instanceof Error && fail(reason));
  port.onmessage = async ({ data }) => {
    if (data.type === "pack") {
      arrivals.put(data.name, data.blob);
      packs.set(data.name, data.blob);
      if (data.name === "docstrings" && entry) restoreDocstrings();
      return;
    }
    try {
      port.postMessage(await HANDLERS[data.type](data));
    } catch (error) {
      fail(error);
    }
  };
};
