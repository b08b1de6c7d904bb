const MARGIN = 16;

/**
 * An empty dialog, for the caller to fill and show. It is removed once it closes.
 * @param {Element} near @param {string} ariaLabel @param {string} [className]
 */
export function createDialog(near, ariaLabel, className = "") {
  const dialog = Object.assign(document.createElement("dialog"), { ariaLabel, className });
  dialog.addEventListener("close", () => dialog.remove());
  near.closest(".lab")?.append(dialog);
  return dialog;
}

/**
 * The middle of a tall frame may be far off the screen, so there it opens at what was pressed.
 * @param {HTMLDialogElement} dialog @param {Element} near
 */
export function showDialog(dialog, near) {
  dialog.showModal();
  dialog.scrollTop = 0; // the focus may have gone to a button at its end
  if (parent === window) return;
  const lowest = innerHeight - dialog.offsetHeight - MARGIN;
  const top = Math.min(near.getBoundingClientRect().top, lowest);
  dialog.style.marginTop = `${Math.max(top, MARGIN)}px`;
  dialog.scrollIntoView({ block: "nearest" });
}
