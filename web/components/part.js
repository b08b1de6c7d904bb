// The base of every element inside <forward-lab>. They share its shadow root and its stylesheet.
import { LitElement } from "lit";
import { speaking, spoken } from "../words.js";

export class Part extends LitElement {
  #connection = new AbortController();

  createRenderRoot() {
    return this;
  }

  /** That of the <forward-lab> around it, or else the page's. @returns {Catalogue} */
  get catalogue() {
    return /** @type {any} */ (this.getRootNode()).host?.catalogue ?? spoken();
  }

  connectedCallback() {
    super.connectedCallback();
    this.#connection = new AbortController();
    speaking(this.catalogue, () => this.connected(this.#connection.signal));
  }

  performUpdate() {
    speaking(this.catalogue, () => super.performUpdate());
  }

  disconnectedCallback() {
    super.disconnectedCallback();
    this.#connection.abort();
  }

  /**
   * The place to add listeners.
   * @param {AbortSignal} _signal aborted when the element is removed
   */
  connected(_signal) {}

  /**
   * @param {EventTarget} source
   * @param {string} type
   * @param {AbortSignal} signal
   */
  redrawOn(source, type, signal) {
    source.addEventListener(type, () => this.requestUpdate(), { signal });
  }

  /**
   * Keeps `width` equal to the element's own.
   * @param {AbortSignal} signal
   */
  watchWidth(signal) {
    const observer = new ResizeObserver(
      () => this.clientWidth !== this.width && requestAnimationFrame(() => this.requestUpdate()),
    );
    observer.observe(this);
    signal.addEventListener("abort", () => observer.disconnect());
    this.#measures = true;
  }

  #measures = false;
  width = 0;

  /** @param {Map<string, unknown>} changed */
  update(changed) {
    if (this.#measures) this.width = this.clientWidth || this.width || 600;
    super.update(changed);
  }

  /** @param {string} type @param {unknown} [detail] */
  emit(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true }));
  }
}

/**
 * A page may load the script twice.
 * @param {string} name
 * @param {CustomElementConstructor} element
 */
export function define(name, element) {
  if (!customElements.get(name)) customElements.define(name, element);
}
