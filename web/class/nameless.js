// Students put their names in comments, prints and essays.

/**
 * A copy of some data, with each word of their name and their ID taken out of its texts.
 * @template T @param {T} data @param {Student} student @returns {T}
 */
export function withoutName(data, { name, typed, id, typedId }) {
  const words = `${name} ${typed} ${id} ${typedId}`.match(/[\p{L}\p{M}\p{N}]{3,}/gu) ?? [];
  if (!words.length) return data;
  const pattern = new RegExp(`(?<![\\p{L}\\p{N}])(?:${words.join("|")})(?![\\p{L}\\p{N}])`, "giu");
  /** Will writes "will", and Max calls `max`. @param {string} word @param {number} at @param {string} text */
  const hidden = (word, at, text) => {
    const isInAComment = text.slice(text.lastIndexOf("\n", at) + 1, at).includes("#");
    const isTelling = /^\p{Lu}|\p{N}{5}|\p{L}\p{N}{3}/u.test(word) || !/[\p{Ll}\p{N}]/u.test(word);
    return isInAComment || isTelling ? "Student" : word; // code still runs with that for a name
  };
  return JSON.parse(JSON.stringify(data), (_, value) =>
    typeof value === "string" ? value.replace(pattern, hidden) : value,
  );
}
