// One view from `tutor/views/`: of an exercise's own figure, or drawn by a learner's code.

import { html, nothing } from "lit";
import { ARROWS } from "../components/arrow-keys.js";
import { define, Part } from "../components/part.js";
import { rich } from "../components/text.js";
import css from "../styles/picture.css";
import { addStyles } from "../styles/sheet.js";
import { isolated, say } from "../words.js";
import { mapsView } from "./maps.js";
import { barsView, graphView, passageView, progressView, tableView, tokensView } from "./others.js";
import { plotView } from "./plot.js";

addStyles(css);

/**
 * A view with a `size` has a cursor, of a row and a column, which the pointer and the keys move.
 * @typedef {(picture: Picture, room: number, cursor: number[] | null) => {drawing: unknown,
 *   size?: number[], pointed?: (event: PointerEvent) => number[] | null, reading?: string,
 *   isPlain?: boolean}} Drawer a plain drawing needs no words about its shades
 */

const NARROWEST = { plot: 140, maps: 44, wordy: 230 };

/** @type {Record<string, Drawer>} */
const DRAWERS = {
  plot: plotView,
  maps: mapsView,
  bars: barsView,
  table: tableView,
  tokens: tokensView,
  passage: passageView,
  progress: progressView,
  graph: graphView,
};

class View extends Part {
  static properties = { picture: {}, sameness: {}, crowded: {}, cursor: { state: true } };

  constructor() {
    super();
    /** @type {Picture} */
    this.picture = /** @type {any} */ (null);
    /** What to say where the learner's values are the reference's. */
    this.sameness = { kind: "", text: "" };
    /** Among many small ones, it says only what the cursor reads. */
    this.crowded = false;
    /** @type {number[] | null} */
    this.cursor = null;
  }

  /** @param {AbortSignal} signal */
  connected(signal) {
    this.watchWidth(signal);
  }

  updated() {
    if (this.matches(":focus-within"))
      this.querySelector(".pointed")?.scrollIntoView({ block: "nearest" });
  }

  /** @param {Picture[]} views */
  #grid(views) {
    const usual = views.every(({ kind }) => kind === "maps") ? NARROWEST.maps : NARROWEST.plot;
    const isWordy = views.some(({ rows, kind }) => rows || kind === "passage");
    const narrowest = isWordy ? NARROWEST.wordy : usual;
    const columns = Math.max(
      Math.min(Number(this.picture.across), Math.floor(this.width / narrowest)),
      1,
    );
    return html`<div class="picture-grid" .style=${`--columns:${columns}`}>
      ${views.map((view) => html`<forward-lab-picture .picture=${view} .sameness=${this.sameness} .crowded=${views.length > 2}></forward-lab-picture>`)}
    </div>`;
  }

  /** @param {Drawer} draw */
  #drawn(draw) {
    const { size } = draw(this.picture, this.width, null);
    const fitted = (/** @type {number[]} */ place) =>
      place.map((at, axis) => Math.max(0, Math.min(at, (size?.[axis] ?? 1) - 1)));
    const cursor = size?.every(Boolean) && this.cursor ? fitted(this.cursor) : null;
    const { drawing, pointed, reading, isPlain } = draw(this.picture, this.width, cursor);
    const { kind, x, y } = this.picture;
    const axes = [y?.label && `↕ ${y.label}`, x?.label && (y?.label ? `↔ ${x.label}` : x.label)];
    const named =
      kind !== "plot" && axes.some(Boolean)
        ? html`<p class="keys">
            ${axes.map((text) => text && html`<span>${isolated(text)}</span>`)}
          </p>`
        : null;
    if (!size?.every(Boolean)) return [drawing, named];
    const onKey = (/** @type {KeyboardEvent} */ event) => {
      const ends = /** @type {Record<string, number[]>} */ ({
        Home: [-size[1], 0],
        End: [size[1], 0],
      });
      const move = ARROWS[event.key] ?? ends[event.key];
      if (!move) return;
      event.preventDefault();
      const [row, column] = cursor ?? [0, 0];
      const isFirst = !cursor && event.key in ARROWS;
      this.cursor = fitted(isFirst ? [0, 0] : [row + move[1], column + move[0]]);
    };
    const point = (/** @type {PointerEvent} */ event) => {
      const place = pointed?.(event);
      if (String(place) !== String(this.cursor))
        this.cursor = place?.every(Number.isFinite) ? place : null;
    };
    const leave = (/** @type {Event} */ event) =>
      /** @type {PointerEvent} */ (event).pointerType === "touch" || (this.cursor = null);
    return html`<div
        class="explored"
        tabindex="0"
        role="application"
        aria-label=${say("{title}. The arrow keys read out its values.", { title: this.picture.title || say("Picture") })}
        @keydown=${onKey}
        @pointerdown=${point}
        @pointermove=${point}
        @pointerleave=${leave}
        @blur=${leave}
      >
        ${drawing}
      </div>
      ${named}
      <p class="keys read-out" aria-live=${cursor ? "polite" : "off"}>
        <span class=${!cursor && (this.crowded || isPlain) ? "hidden" : ""}>${reading}</span>
      </p>`;
  }

  render() {
    const { kind, title, notes, right, views } = this.picture;
    const differs = { kind: "wrong", text: notes.length ? "" : say("Yours differs.") };
    const verdict = right ? this.sameness : right === false ? differs : { kind: "", text: "" };
    const remark = [...notes, verdict.text].join(" ").trim();
    return html`${title ? html`<p class="picture-title">${rich(title)}</p>` : nothing}
    ${views ? this.#grid(views) : Object.hasOwn(DRAWERS, kind) ? this.#drawn(DRAWERS[kind]) : nothing}
    ${remark ? html`<p class="remark ${verdict.kind}">${rich(remark)}</p>` : nothing}`;
  }
}

define("forward-lab-picture", View);
