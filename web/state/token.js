// Names that nothing else has.

let count = 0;

export const newToken = () =>
  Array.from(crypto.getRandomValues(new Uint32Array(3)), (part) => part.toString(36)).join("");

/** Later ones sort after earlier ones. */
export const newId = () => `${Date.now()}-${String(++count).padStart(6, "0")}-${newToken()}`;
