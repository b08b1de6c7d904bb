// The rule between two panes, which a pointer or the arrow keys move. It stays where it was left.
import { Store } from "../state/store.js";
import { say, wording } from "../words.js";
import { define, Part } from "./part.js";

/**
 * The width is a percentage, and the height is in pixels, as an embed has no height to share out.
 * layout.css reads each from the variable of the same name.
 */
const KINDS = {
  "lesson-width": {
    label: wording("Lesson width"),
    across: true,
    unit: "%",
    min: 25,
    max: 70,
    step: 2,
  },
  "editor-height": {
    label: wording("Editor height"),
    across: false,
    unit: "px",
    min: 120,
    max: 1600,
    step: 25,
  },
};
const store = new Store("");

class Divider extends Part {
  get #name() {
    return /** @type {keyof typeof KINDS} */ (this.getAttribute("sets"));
  }

  /** A height that suits a whole page would not suit an embed. */
  get #key() {
    return `${this.closest(".lab")?.getAttribute("data-layout")} ${this.#name}`;
  }

  get #isMirrored() {
    return KINDS[this.#name].across && this.catalogue.direction === "rtl";
  }

  /** What the size would be, were the rule at this point. @param {{x: number, y: number}} point */
  #sizeAt({ x, y }) {
    if (!KINDS[this.#name].across)
      return (
        y -
        (this.parentElement?.querySelector("forward-lab-editor")?.getBoundingClientRect().top ?? 0)
      );
    const whole = /** @type {Element} */ (this.closest(".exercise")).getBoundingClientRect();
    return ((this.#isMirrored ? whole.right - x : x - whole.left) / whole.width) * 100;
  }

  /** As drawn, which the room that there is may hold below what was asked for. */
  get #size() {
    const { left, top, width, height } = this.getBoundingClientRect();
    return Math.round(this.#sizeAt({ x: left + width / 2, y: top + height / 2 })) || 0;
  }

  /** @param {unknown} size anything but a number leaves it to the layout */
  #show(size) {
    const { min, max, unit } = KINDS[this.#name];
    const value = typeof size === "number" ? Math.max(min, Math.min(size, max)) + unit : null;
    const whole = /** @type {HTMLElement} */ (this.closest(".exercise"));
    whole.style.setProperty(`--${this.#name}`, value);
  }

  #report() {
    this.setAttribute("aria-valuenow", String(this.#size));
  }

  /** @param {number | null} size */
  #keep(size) {
    this.#show(size);
    this.#report();
    store.write("pane", this.#key, { size: size === null ? null : this.#size });
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const { across, min, max, step } = KINDS[this.#name];
    const onward = this.#isMirrored ? -step : step;
    const size = {
      [across ? "ArrowLeft" : "ArrowUp"]: this.#size - onward,
      [across ? "ArrowRight" : "ArrowDown"]: this.#size + onward,
      Home: min,
      End: max,
      Enter: null,
    }[event.key];
    if (size === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    this.#keep(size);
  }

  /** @param {PointerEvent} press */
  #onPress(press) {
    if (press.button) return;
    press.preventDefault(); // or the drag would select text
    this.setPointerCapture(press.pointerId);
    const drag = new AbortController();
    let moved = false;
    const move = (/** @type {PointerEvent} */ event) => {
      moved = true;
      this.#show(this.#sizeAt(event));
    };
    const end = () => {
      drag.abort();
      if (moved) this.#keep(this.#size);
    };
    this.addEventListener("pointermove", move, drag);
    this.addEventListener("lostpointercapture", end, drag);
  }

  /** @param {AbortSignal} signal */
  connected(signal) {
    const { label, across, min, max } = KINDS[this.#name];
    const attributes = {
      role: "separator",
      tabindex: 0,
      title: say("Drag or use the arrow keys to resize. Double-click or press Enter to reset."),
      "aria-label": say(label),
      "aria-orientation": across ? "vertical" : "horizontal",
      "aria-valuemin": min,
      "aria-valuemax": max,
      "aria-valuenow": min, // measuring now would cost the first paint a layout
    };
    for (const [name, value] of Object.entries(attributes)) this.setAttribute(name, `${value}`);
    this.#show(store.read("pane", this.#key)?.size);
    requestAnimationFrame(() => this.isConnected && this.#report());
    this.addEventListener("focus", this.#report, { signal });
    this.addEventListener("keydown", this.#onKey, { signal });
    this.addEventListener("pointerdown", this.#onPress, { signal });
    this.addEventListener("dblclick", () => this.#keep(null), { signal });
  }
}

define("forward-lab-divider", Divider);
