// Students put their names in comments, prints and essays.

const WORD = /[\p{L}\p{M}\p{N}]+(?:['’][\p{L}\p{M}]{3,})?/gu;
const TEXT_OR_COMMENT =
  /("""[\s\S]*?"""|'{3}[\s\S]*?'{3}|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|[ \t]*#.*/g;
const TELLING_PART = 5; // letters of a name that give it away inside another word, as in a username

/** As it may be typed in a hurry. @param {string} word */
const folded = (word) =>
  word
    .normalize("NFD")
    .replace(/[\p{M}'’]/gu, "")
    .toLowerCase();

/**
 * A copy of some data, with each word of their name and their ID taken out of its texts.
 * @template T @param {T} data @param {Student} student @returns {T}
 */
export function withoutName(data, { name, typed, id, typedId }) {
  const words = `${name} ${typed ?? ""} ${id ?? ""} ${typedId ?? ""}`.match(WORD) ?? [];
  const own = words.map(folded).filter(({ length }) => length > 1);
  /** Will writes "will", and Max calls `max`. @param {string} word @param {number} at @param {string} text */
  const hidden = (word, at, text) => {
    const typed = folded(word);
    const isInAComment = text.slice(text.lastIndexOf("\n", at) + 1, at).includes("#");
    const isPart = own.some((each) => each.length >= TELLING_PART && typed.includes(each));
    if (isPart && (isInAComment || text[at + word.length] === "@")) return "Student";
    if (!own.includes(typed)) return word;
    const isTelling = /^\p{Lu}|\p{N}{5}|\p{L}\p{N}{3}/u.test(word) || !/[\p{Ll}\p{N}]/u.test(word);
    return isInAComment || isTelling ? "Student" : word; // code still runs with that for a name
  };
  return JSON.parse(JSON.stringify(data), (_, value) =>
    typeof value === "string" ? value.replace(WORD, hidden) : value,
  );
}

/** A comment can give its writer away in any words. Every line keeps its number. @param {string} code */
export const withoutComments = (code) => code.replace(TEXT_OR_COMMENT, (_, text) => text ?? "");
