// embed.html: one element in a frame, speaking lti.frameResize and SPLICE to the page around it.
import { render } from "lit";
import "../components/forward-lab.js";
import "../components/second-half.js";
import { pageKey } from "../state/draft-key.js";
import { Splice } from "../state/splice.js";
import { Store } from "../state/store.js";
import { newToken } from "../state/token.js";
import { Work } from "../state/work.js";
import { sheet, styled } from "../styles/sheet.js";
import { frameNotices } from "./frame-notices.js";
import { course } from "./language.js";

const SIBLING_TRIES = 25;
const SIBLING_POLL_MS = 100;

const options = new URLSearchParams(location.search);
const lab = /** @type {import("../components/forward-lab.js").ForwardLab} */ (
  document.createElement("forward-lab")
);
for (const name of ["exercise", "show", "theme"])
  if (options.has(name)) lab.setAttribute(name, options.get(name) ?? "");
document.documentElement.style.colorScheme =
  { light: "light", dark: "dark" }[options.get("theme") ?? ""] ?? "";

/**
 * A sandboxed frame cannot know its parent's origin.
 * @param {object} message
 */
function post(message) {
  const id = newToken();
  if (parent !== window) parent.postMessage({ ...message, message_id: id }, "*");
  return id;
}

/** A frame keeps its draft in every language. @param {string} address */
function withoutLanguage(address) {
  const url = new URL(address);
  url.searchParams.delete("lang");
  return pageKey(url.href);
}

/** Null for a frame that is from another origin, or has yet to load in such a page. @param {Window} frame */
function addressOf(frame) {
  try {
    const { href } = frame.location;
    return withoutLanguage(
      href === "about:blank" ? /** @type {any} */ (frame.frameElement).src : href,
    );
  } catch {
    return null;
  }
}

/** How many frames with this one's address come before it on the page. @param {Store} store */
async function place(store) {
  const frames = Array.from({ length: parent.length }, (_, index) => parent[index]);
  const earlier = frames.slice(0, Math.max(frames.indexOf(window), 0));
  const sandboxed = origin === "null"; // it has no storage to share
  for (let tries = 0; tries < SIBLING_TRIES && !sandboxed && !earlier.every(addressOf); tries++)
    await new Promise((resolve) => setTimeout(resolve, SIBLING_POLL_MS));
  const seen = earlier.filter((frame) => addressOf(frame) === addressOf(window)).length;
  // A lazy twin that is far up the page does not load, but may have been seen on another visit.
  const spot = `${earlier.length} of ${frames.length}`;
  const remembered = store.read("twins", spot)?.seen ?? 0;
  if (seen < remembered && !earlier.every(addressOf)) return remembered;
  if (seen !== remembered) store.write("twins", spot, { seen });
  return seen;
}

/** @param {string} address */
const isOwn = (address) => address === location.href.split("#")[0];

/** The page around the frame. A reload has made the frame its own referrer. */
function pageAround() {
  const known = [history.state?.referrer, document.referrer, location.ancestorOrigins?.[0]];
  const [referrer = ""] = known.filter(
    (each) => each === "" || (/^https?:/.test(each) && !isOwn(each)),
  );
  history.replaceState({ ...history.state, referrer }, "");
  return referrer && new URL(referrer).host + pageKey(referrer);
}

async function frameKey() {
  const key = `frame ${withoutLanguage(location.href)} ${pageAround()}`;
  const twins = await place(new Store(key));
  return twins ? `${key} #${twins}` : key;
}

/** @param {ExerciseSummary} exercise @param {Promise<string>} owner */
function connect(exercise, owner) {
  // When the frame has reloaded itself, and the page around it has not, the visitor is the same.
  const splice = new Splice(
    exercise,
    owner,
    post,
    isOwn(document.referrer) && history.state?.visit,
  );
  const changed = () => {
    history.replaceState({ ...history.state, visit: splice.token }, "");
    render(frameNotices(splice), notices);
  };
  changed();
  addEventListener("message", ({ source, data }) => source === parent && splice.hear(data));
  // A message that is sent as the whole page unloads may never be read, so try at each sign of leaving.
  for (const type of ["beforeunload", "blur", "pagehide"])
    addEventListener(type, () => splice.report());
  document.addEventListener("visibilitychange", () => splice.report());
  document.documentElement.addEventListener("pointerleave", () => splice.report());
  splice.addEventListener("change", changed);
  lab.user = () => splice.user;
  lab.opening = splice.opened();
  return splice.work;
}

const key = options.get("storage-key");
const owner = key ? Promise.resolve(key) : frameKey();
const alone = parent === window && new Store(await owner);
/** @type {Work | undefined} */
let work;
lab.workOn = (exercise) => {
  if (exercise.id !== options.get("exercise")?.trim().normalize()) return null;
  work ??= alone ? new Work(alone, exercise.id, exercise) : connect(exercise, owner);
  return work;
};
const notices = Object.assign(document.createElement("div"), { className: "lab" });
Object.assign(notices, { lang: course.catalogue.tag, dir: course.catalogue.direction });
document.title = course.title;
notices.dataset.theme = options.get("theme")?.toLowerCase() ?? "auto";
await styled;
document.adoptedStyleSheets = [sheet];
const main = document.createElement("main");
main.append(notices, lab);
document.body.replaceChildren(main);
new ResizeObserver(() =>
  post({ subject: "lti.frameResize", height: Math.ceil(main.getBoundingClientRect().height) }),
).observe(main);
