// The playground's state on its ways in and out of the page. Python checks what is in it.
import { fromBase64 } from "../state/base64.js";
import { say } from "../words.js";

const MAX_INLINE = 100_000; // characters of base64
const MAX_CURVE = 600;
const PARTS = ["data", "training", "code", "story"];

/**
 * Settings are merged into their part, and anything else is replaced.
 * @param {any} state
 * @param {Record<string, any>} [patch]
 * @returns {PlaygroundState}
 */
export function patched(state, patch = {}) {
  const parts = PARTS.filter((part) => patch[part]);
  const merged = parts.map((part) => [part, { ...state?.[part], ...patch[part] }]);
  return { ...state, ...patch, ...Object.fromEntries(merged) };
}

/** Drops every other point, and never the last. @param {CurvePoint[]} curve */
export function thinned(curve, most = MAX_CURVE) {
  let kept = curve;
  while (kept.length > most)
    kept = kept.filter((_, index, all) => index % 2 === 0 || index === all.length - 1);
  return kept;
}

/**
 * A run that has ended leaves its curve to compare with, unless the data is now of another kind.
 * @param {Partial<PlaygroundState["story"]> | undefined} story
 * @param {PlaygroundState} now
 * @param {PlaygroundState | null} before
 */
export function storyAfter({ curve = [], previous = [], ...rest } = {}, now, before) {
  const kind = (/** @type {PlaygroundState | null} */ state) =>
    String([state?.data?.source, state?.data?.table?.file, state?.data?.table?.target]);
  if (now.run) return { ...rest, curve, previous };
  const last = curve.length > 1 ? curve : previous;
  return { ...rest, curve: [], previous: kind(now) === kind(before) ? last : [] };
}

/**
 * Every place in a state that holds bytes, or names a file of them.
 * @param {any} state
 * @returns {{file?: string, bytes?: string}[]}
 */
function packedIn(state) {
  const { origin, record } = state?.run ?? {};
  const memory = Object.values(record?.memory ?? {});
  return [state?.network?.base, state?.data?.table, origin?.base, record?.start, record?.weights]
    .concat(memory)
    .filter((each) => typeof (each?.file ?? each?.bytes) === "string");
}

/** The paths of the files that a state needs. @param {any} state */
export const filesIn = (state) => [...new Set(packedIn(state).flatMap(({ file }) => file ?? []))];

/**
 * Turns the large parts of a new state into files, which are sent to Python only once.
 * @param {PlaygroundState} state changed in place
 * @param {(file: Blob) => string} keep gives a file's path
 */
export function fileAway(state, keep) {
  for (const held of packedIn(state)) {
    if (!held.bytes || held.bytes.length <= MAX_INLINE) continue;
    held.file = keep(new Blob([fromBase64(held.bytes)]));
    delete held.bytes;
  }
}

/** @param {PlaygroundData} data */
export const tableName = ({ source, table }) =>
  source === "digits" ? say("Digits from the lesson") : table?.name;

/** The network and settings, without a table's rows or the run. @param {PlaygroundState} state */
export const withoutFiles = (state) =>
  patched(state, {
    data: state.data.table && { source: "none", table: null },
    run: null,
    seeded: false,
    story: { curve: [], previous: [] },
  });

/**
 * What a link or an embed can carry: no rows from a file, and no optimiser's memory.
 * @param {PlaygroundState} state
 * @returns {PlaygroundState}
 */
export function portable(state) {
  const { data, run, story, seeded, network } = state;
  const short = (/** @type {Cell | null} */ value) =>
    typeof value === "number" ? Number(value.toPrecision(4)) : value;
  const curve = /** @type {CurvePoint[]} */ (thinned(story.curve, 60).map((at) => at.map(short)));
  if (data.table) return withoutFiles(state);
  const origin = seeded || filesIn({ run: { origin: run?.origin } }).length ? network : run?.origin;
  return patched(state, {
    data: { points: data.source === "painted" ? data.points : [] },
    run: run && { ...run, origin, record: null },
    story: { curve, previous: [] },
  });
}

/**
 * The state in a stored record or a link, of either version.
 * @param {any} held
 * @returns {PlaygroundState}
 */
export function stateIn(held) {
  const points = Array.isArray(held.points) ? held.points : [];
  const state = held.state ?? {
    network: held.recipe ?? { base: { numbers: held.numbers ?? {} }, edits: [] },
    inputs: held.inputs,
    code: { forward: held.code },
    data: points.length ? { source: "painted", points, test: 0 } : { source: "none" },
  };
  const text = (/** @type {unknown} */ value) => (typeof value === "string" ? value : "");
  const curve = (/** @type {unknown} */ value) =>
    Array.isArray(value) ? thinned(value.filter((point) => point?.length === 3)) : [];
  const { code, story } = state;
  return {
    ...state,
    code: { forward: text(code?.forward), backward: text(code?.backward) },
    story: { ...story, curve: curve(story?.curve), previous: curve(story?.previous) },
  };
}
