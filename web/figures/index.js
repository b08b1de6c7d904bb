// The figures by name. Each is a download of its own in `named/`, apart from the network diagram.
import { html, unsafeStatic } from "lit/static-html.js";
import "./network/network.js";

/** An exercise's own figure says which element draws it. @param {string} name @param {any} view */
const elementOf = (name, view) => view.element ?? (name === "walk" ? "network" : name);

/** @param {string[]} names @param {Exercise["openings"]} openings */
export function loadFigures(names, openings) {
  const elements = names.map((name) => elementOf(name, openings[name]));
  return Promise.all(elements.map((name) => name === "network" || import(`./named/${name}.js`)));
}

/** @param {string} name @param {import("../state/figure-model.js").FigureModel} model */
export function figure(name, model) {
  const tag = unsafeStatic(`forward-lab-${elementOf(name, model.opening)}`);
  return html`<${tag} class="figure" ?walk=${name === "walk"} .model=${model}></${tag}>`;
}
