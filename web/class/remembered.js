// What each file scored when it was last graded in this browser. It holds no names.
import { adoptOldFiles } from "../state/old-files.js";
import { getAll, put } from "../state/vault.js";

/** @param {import("../state/store.js").Store} store @returns {Promise<any[]>} */
export async function readMarks(store) {
  await adoptOldFiles();
  const [last] = await getAll(store.fullName());
  return new Response(last?.text).json().catch(() => []);
}

/** @param {import("../state/store.js").Store} store @param {unknown[]} marks */
export const writeMarks = (store, marks) =>
  put({
    shelf: store.fullName(),
    id: "marks",
    savedAt: Date.now(),
    effort: 0,
    text: JSON.stringify(marks),
    files: new Map(),
  });
