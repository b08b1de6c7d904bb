// One owner's records. Every write goes through here, and is known to have lasted or not.

const PREFIX = "forward-lab:";
const READABLE = [1, 2];

/**
 * What is in memory alone. `over` is the stored text that a failed write was meant to replace.
 * @typedef {Map<string, {record: any, over: string | null}>} Held
 */

/** @type {Held} */
const refused = new Map();
/** @type {Map<string, {text: string, record: any}>} */
const parsed = new Map();
const changes = new EventTarget();
let askedToPersist = false;
let persistent = false;

/** @param {EventTarget} target @param {string} key */
const announce = (target, key) => target.dispatchEvent(new CustomEvent("change", { detail: key }));

/** @param {string} key */
function storedText(key) {
  try {
    return localStorage.getItem(PREFIX + key);
  } catch {
    return null;
  }
}

/** The same object for as long as the text is the same. @param {string} key */
function storedRecord(key) {
  const text = storedText(key);
  if (!text) return null;
  if (parsed.get(key)?.text !== text) {
    let record = null;
    try {
      record = JSON.parse(text);
    } catch {
      // The next write moves it aside.
    }
    parsed.set(key, { text, record: READABLE.includes(record?.version) ? record : null });
  }
  return parsed.get(key)?.record;
}

/** @param {string} key @param {object} record */
function put(key, record) {
  const over = storedText(key);
  try {
    // A damaged record, or one from a later release, may still be someone's work.
    if (over && !storedRecord(key)) localStorage.setItem(`${PREFIX}unreadable:${key}`, over);
    const text = JSON.stringify(record);
    localStorage.setItem(PREFIX + key, text);
    parsed.set(key, { text, record });
    refused.delete(key);
  } catch {
    refused.set(key, { record, over });
  }
  return !refused.has(key);
}

/** There may be room again. What another tab has written meanwhile is not overwritten. */
function retry() {
  for (const [key, { record, over }] of [...refused])
    if (over === storedText(key) && put(key, record)) announce(changes, key);
}

addEventListener("storage", ({ key }) => {
  retry();
  if (key?.startsWith(PREFIX)) announce(changes, key.slice(PREFIX.length));
});
addEventListener("pagehide", retry);

/** @param {Promise<boolean> | undefined} answer */
const notePersistence = (answer) =>
  answer?.then(
    (granted) => {
      if (granted === persistent) return;
      persistent = granted;
      announce(changes, "");
    },
    () => {},
  );

notePersistence(navigator.storage?.persisted?.());

function storedKeys() {
  try {
    const ours = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return ours.map((key) => key.slice(PREFIX.length));
  } catch {
    return [];
  }
}

export class Store {
  /** @type {Held} */
  #held;
  #changes;
  #heldByPlatform = false;
  /** Each change is sent to a course platform, so removing the work here would remove it there. */
  isReported = false;

  /**
   * @param {string | null} owner names a student, or a part of this browser. With null, the store
   *   is for this visit alone, and nothing of it is left in the browser.
   */
  constructor(owner) {
    this.owner = owner;
    this.#held = owner === null ? new Map() : refused;
    this.#changes = owner === null ? new EventTarget() : changes;
  }

  /** The name by which the store of the whole browser, whose owner is "", knows it. */
  fullName(name = "") {
    return [this.owner, name].filter(Boolean).join(" ");
  }

  /** @param {string} kind @param {string} name */
  #key(kind, name) {
    return `${kind}:${this.fullName(name)}`;
  }

  /** The names of this owner's records of one kind. @param {string} kind */
  names(kind) {
    const start = this.#key(kind, "") + (this.owner ? " " : "");
    const keys = new Set([...this.#held.keys(), ...(this.owner === null ? [] : storedKeys())]);
    return [...keys]
      .filter((key) => `${key} `.startsWith(start))
      .map((key) => key.slice(start.length));
  }

  /** The record is shared: do not change it. @param {string} kind @returns {any} */
  read(kind, name = "") {
    const key = this.#key(kind, name);
    return this.#held.get(key)?.record ?? (this.owner === null ? null : storedRecord(key));
  }

  /**
   * What another tab has stored since a write here failed.
   * @param {string} kind @returns {any}
   */
  readRival(kind, name = "") {
    const key = this.#key(kind, name);
    const held = this.owner !== null && this.#held.get(key);
    return held && held.over !== storedText(key) ? storedRecord(key) : null;
  }

  /**
   * A record that cannot be stored is still read back until the page closes.
   * @param {string} kind @param {string} name @param {object} fields
   * @returns {boolean} whether it will be there after a reload
   */
  write(kind, name, fields) {
    const [key, record] = [this.#key(kind, name), { version: 1, ...fields }];
    if (this.owner === null) this.#held.set(key, { record, over: null });
    else if (put(key, record)) retry();
    announce(this.#changes, key);
    return this.isSaved(kind, name);
  }

  /** @param {string} kind */
  remove(kind, name = "") {
    const key = this.#key(kind, name);
    this.#held.delete(key);
    if (this.owner !== null && storedText(key)) localStorage.removeItem(PREFIX + key);
    announce(this.#changes, key);
  }

  /** Whether this browser has the record as last written. @param {string} kind */
  isSaved(kind, name = "") {
    return !this.#held.has(this.#key(kind, name));
  }

  /** Whether the browser has promised not to clear what is saved. Safari does so after a week. */
  get isPersistent() {
    return persistent;
  }

  /** Whether a course platform is known to keep each change, which makes up for a browser that does not. */
  get heldByPlatform() {
    return this.#heldByPlatform;
  }

  set heldByPlatform(held) {
    if (held === this.#heldByPlatform) return;
    this.#heldByPlatform = held;
    announce(this.#changes, "");
  }

  /** Asks the browser not to clear the site's storage. Firefox would interrupt with a prompt. */
  protect() {
    if (askedToPersist || this.owner === null) return;
    askedToPersist = true;
    if (!navigator.userAgent.includes("Firefox/")) notePersistence(navigator.storage?.persist?.());
  }

  /**
   * Reports changes from this page and from other tabs, to one record or to any.
   * @param {() => void} listener
   * @param {AbortSignal} [signal]
   * @param {string} [kind]
   */
  watch(listener, signal, kind, name = "") {
    const heard = (/** @type {Event} */ event) => {
      const key = /** @type {CustomEvent<string>} */ (event).detail;
      if (!kind || !key || key === this.#key(kind, name)) listener();
    };
    this.#changes.addEventListener("change", heard, { signal });
  }
}
