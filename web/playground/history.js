// The playground's History: each network that it has held, to go back to.
import { showNetworks } from "../components/networks-dialog.js";
import { grouped, say, translated } from "../words.js";
import { stateIn, tableName } from "./state.js";

/** @typedef {{id: string, name: string}[]} Presets */

/** @param {PlaygroundState} state @param {Presets} presets */
function facts({ network, data, run, story }, presets) {
  /** @type {{bias?: number[]}[] | undefined} */
  const layers = network.base.numbers?.layers;
  const sizes = layers?.map(({ bias }) => bias?.length).join(", ");
  // An embed has no presets, but most of their ids are the English names.
  const preset =
    presets.find(({ id }) => id === story.preset)?.name ?? translated(story.preset ?? "");
  const painted = say("Painted points: {count}", { count: data.points?.length });
  return [
    tableName(data) ?? (data.source === "painted" ? painted : preset),
    sizes ? say("Layers of {sizes}", { sizes }) : say("A large network"),
    run ? say("Epoch {number}", { number: grouped(run.epoch) }) : say("Not trained here"),
  ];
}

/**
 * @param {Element} near
 * @param {import("./model.js").PlaygroundModel} model
 * @param {import("./saved.js").SavedState} saved
 * @param {import("../state/progress.js").Progress} progress
 * @param {Presets} [presets]
 */
export function showPlaygroundHistory(near, model, saved, progress, presets = []) {
  model.pause();
  return showNetworks(near, saved.shelf, {
    title: say("History"),
    about: say(
      "Each network is kept with its data and its training, from every tab. Restoring one keeps what is on screen too.",
    ),
    progress,
    describe({ shelf, text }) {
      try {
        const origin = shelf !== saved.shelf.name && say("From a link, a lesson or another page");
        return [origin, ...facts(stateIn(JSON.parse(text)), presets)].filter(Boolean).join(" · ");
      } catch {
        return null; // a file may hold anything
      }
    },
    restore(item) {
      const whole = saved.stateOf(item);
      if (whole) model.open({ whole, edit: { kind: "restore" } });
      else model.refuse(say("The browser no longer holds the weights of that network."));
    },
  });
}
