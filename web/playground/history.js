// The playground's History: each network that it has held, to go back to.
import { showNetworks } from "../components/networks-dialog.js";
import { stateIn } from "./state.js";

/** @param {PlaygroundState} state */
function facts({ network, data, run, story }) {
  /** @type {{bias?: number[]}[] | undefined} */
  const layers = network.base.numbers?.layers;
  const sizes = layers?.map(({ bias }) => bias?.length).join(", ");
  return [
    data.table?.name ??
      (data.source === "painted" ? `Painted points: ${data.points.length}` : story.preset),
    sizes ? `Layers of ${sizes}` : "A large network",
    run ? `Epoch ${run.epoch.toLocaleString("en")}` : "Not trained here",
  ];
}

/**
 * @param {Element} near
 * @param {import("./model.js").PlaygroundModel} model
 * @param {import("./saved.js").SavedState} saved
 * @param {import("../state/progress.js").Progress} progress
 */
export function showPlaygroundHistory(near, model, saved, progress) {
  model.pause();
  return showNetworks(near, saved.shelf, {
    title: "History",
    about:
      "Each network is kept with its data and its training, from every tab. Restoring one keeps what is on screen too.",
    progress,
    describe({ shelf, text }) {
      try {
        const origin = shelf !== saved.shelf.name && "From a link, a lesson or another page";
        return [origin, ...facts(stateIn(JSON.parse(text)))].filter(Boolean).join(" · ");
      } catch {
        return null; // a file may hold anything
      }
    },
    restore(item) {
      const whole = saved.stateOf(item);
      if (whole) model.open({ whole, edit: { kind: "restore" } });
      else model.refuse("The browser no longer holds the weights of that network.");
    },
  });
}
