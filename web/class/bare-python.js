// The interpreter for a student's code. What could give an answer away (forward.py, backward.py, the
// tutor, the warm-up's exercise) is never sent to it, so it is in no file, pack or snapshot there.
import { recordSnapshot } from "../runtime/boot.js";
import { packBlob } from "../runtime/later.js";
import { unpack } from "../runtime/pack.js";
import { Python } from "../runtime/python.js";
import { Sandbox } from "../runtime/sandbox.js";
import { say } from "../words.js";

const API = "forward_lab.classroom.student";
const BOOT_SECONDS = 60;
// Of our packs, a file under site-packages is left out unless it is named here.
const ALLOWED = new RegExp(
  `/site-packages/(${[
    "numpy[/.-].*",
    "_numpy_docstrings.*",
    "later\\.json",
    "forward_lab/(bridge/|classroom/|tutor/grading/)?__init__\\.pyc?",
    "forward_lab/bridge/(browser|later)\\.pyc?",
    "forward_lab/classroom/(student|plain)\\.pyc?",
    "forward_lab/tutor/(running/.*|views/.*|(values|words)\\.pyc?|grading/case\\.pyc?)",
  ].join("|")})$`,
);

/** @typedef {[path: string, bytes: Uint8Array<ArrayBuffer>][]} Files */

/** The form that `unpack` reads. @param {Files} files */
function packed(files) {
  const index = new Blob([JSON.stringify(files.map(([path, { length }]) => [path, length]))]);
  return new Blob([Uint32Array.of(index.size), index, ...files.map(([, bytes]) => bytes)]);
}

/** @returns {Promise<Map<string, Blob>>} by name */
async function barePacks() {
  const decoded = await recordSnapshot();
  if (!decoded) throw new Error(say("This browser could not unpack Python."));
  const packs = new Map();
  /** @type {Record<string, Files>} */
  const files = {};
  for (const [index, pack] of [...RUNTIME.start, ...RUNTIME.later].entries()) {
    const blob = decoded[index] ?? (await packBlob(pack));
    if (["decoder", "core", "scripts"].includes(pack.name)) packs.set(pack.name, blob);
    else
      files[pack.name] = [...unpack(await blob.arrayBuffer())].filter(
        ([path]) => !path.includes("/site-packages/") || ALLOWED.test(path),
      );
  }
  // These go into the snapshot, so that no student waits for them.
  for (const name of ["classroom", "extras", "random"]) {
    for (const file of files[name]?.splice(0) ?? [])
      files[file[0].endsWith(".so") ? "libraries" : "own"].push(file);
  }
  // The real one imports forward.py, for authors.
  const [anchor] = files.own.find(([path]) => path.includes("/tutor/running/")) ?? [""];
  files.own.push([anchor.replace(/running\/.*/, "__init__.py"), new Uint8Array()]);
  for (const [name, each] of Object.entries(files)) packs.set(name, packed(each));
  return packs;
}

/** @param {Map<string, Blob>} packs @param {{mode: string, snapshot?: Blob}} how */
async function start(packs, how) {
  const sandbox = new Sandbox();
  try {
    for (const [name, blob] of packs) sandbox.give(name, blob);
    const asked = sandbox.ask({ type: "boot", api: API, ...how }, BOOT_SECONDS);
    const [{ snapshot }] = await Promise.all([asked, sandbox.started]);
    return { sandbox, snapshot };
  } catch (error) {
    sandbox.close();
    throw error;
  }
}

/** The snapshot comes from a sandbox that is closed before any student's code could run in it. */
async function prepare() {
  const packs = await barePacks();
  const recorded = await start(packs, { mode: "record" }).catch(() => null);
  recorded?.sandbox.close();
  return { packs, snapshot: recorded?.snapshot };
}

/** @type {ReturnType<typeof prepare> | null} */
let prepared = null;

/** Call it once another Python has started, so that the downloads are shared. */
export function prepareBarePython() {
  prepared ??= prepare().catch((error) => {
    prepared = null;
    throw error;
  });
  return prepared;
}

export const barePython = () =>
  new Python(async () => {
    const { packs, snapshot } = await prepareBarePython();
    const plain = () => start(packs, { mode: "plain" });
    const started = snapshot ? start(packs, { mode: "restore", snapshot }).catch(plain) : plain();
    return (await started).sandbox;
  });
