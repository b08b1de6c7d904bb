// A file from the learner's computer: a table of data, or weights.
import { say, wording } from "../words.js";

export const MAX_FILE_BYTES = 128 * 2 ** 20; // Python checks too, but only once the file is in memory
export const TOO_LARGE = wording("This file is larger than the limit of 128 MB.");

/**
 * @param {import("./model.js").PlaygroundModel} model
 * @param {File} file
 * @param {boolean} isTable a dropped file is told by its name
 */
export async function openFile(model, file, isTable = /\.(csv|tsv|txt|xlsx?)$/i.test(file.name)) {
  if (file.size > MAX_FILE_BYTES) return model.refuse(say(TOO_LARGE));
  try {
    // A copy, since the browser can no longer read a file once it is changed on the disk.
    const copy = new File([await file.arrayBuffer()], file.name);
    if (isTable) model.openTable(copy);
    else model.openWeights(copy);
  } catch {
    model.refuse(say("This file could not be read. Is it a folder?"));
  }
}
