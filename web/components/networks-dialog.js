// The versions on a shelf, as a dialog.
import { stampOf } from "../state/vault.js";
import { showVersions } from "./versions-dialog.js";

/** @typedef {import("../state/vault.js").Item} Item */

/**
 * @param {Element} near
 * @param {import("../state/shelf.js").Shelf} shelf
 * @param {object} options
 * @param {string} options.title
 * @param {string} options.about
 * @param {(item: Item) => string | null} options.describe null for one that cannot be opened
 * @param {(item: Item) => void} options.restore
 * @param {import("../state/progress.js").Progress} [options.progress]
 */
export async function showNetworks(near, shelf, { describe, restore, ...options }) {
  const all = (await shelf.versions()).map((item) => ({ item, about: describe(item) ?? "" }));
  const isCurrent = (/** @type {Item} */ item) =>
    item.shelf === shelf.name && item.id === shelf.current?.id;
  // One that a version just like it carries on from, with another rate perhaps, is not worth a row.
  const repeated = (/** @type {(typeof all)[number]} */ { item, about }) =>
    all.some((later) => later.item.continues === stampOf(item) && later.about === about);
  const rows = all
    .filter((each) => each.about && (isCurrent(each.item) || (each.item.effort && !repeated(each))))
    .map(({ item, about }) => ({
      savedAt: item.savedAt,
      about,
      current: isCurrent(item),
      restore: () => restore(item),
    }));
  showVersions(near, { ...options, rows });
}
