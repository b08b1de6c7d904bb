// Trained networks and the playground in two tabs, against a model that remembers what was made.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Browser, EXERCISE, randomFrom } from "./browser.mjs";

let serial = 0;

/** Each network has a name, and each step of training adds to that name. */
const python = {
  release() {},
  async call({ action, state, edit }) {
    const { network, run } = state;
    if (action === "train") {
      const steps = (run?.steps ?? 0) + 1;
      const base = { numbers: `${network.base.numbers} ${++serial}` };
      const trained = { ...state, network: { base }, run: { steps, epoch: steps } };
      return { state: trained, view: {}, curve: [], losses: [] };
    }
    const fresh = { network: { base: { numbers: `${++serial}` } }, run: null };
    return { state: { ...state, ...(["restart", "data"].includes(edit?.kind) && fresh) }, view: {} };
  },
};

const PRESET = {
  network: { base: { numbers: "preset" } },
  seeded: true,
  run: null,
  code: { forward: "", backward: "" },
  data: { points: [], table: null },
  training: { rate: 1 },
  story: { curve: [], previous: [], preset: "First" },
};

function progressIn(page) {
  const progress = new page.Progress(new page.Store("course /"), [EXERCISE]);
  return Object.assign(progress, { playground: new page.Store("playground /") });
}

async function playgroundTab(browser, session) {
  const page = browser.open({ session, python });
  const model = new page.PlaygroundModel();
  const saved = new page.SavedState(progressIn(page).playground, "", model);
  saved.follow();
  const whole = await saved.read();
  if (whole) await model.change({ whole, passing: true });
  else model.kept = PRESET;
  const rowsOf = async (state, files) => files.get(state.data.table?.file)?.text();
  const describe = async (state, files) => ({
    name: state.network.base.numbers,
    rows: await rowsOf(state, files),
    rate: state.training.rate,
  });
  const actions = {
    train: () => model.play({ epochs: 1 }),
    restart: () => model.change({ edit: { kind: "restart" } }),
    rate: () => model.change({ patch: { training: { rate: ++serial } } }),
    table: () => model.openTable(new File([`rows ${++serial}`], "t.csv")),
    look: () => model.set({ inputs: [[++serial]] }),
    undo: () => model.undo(),
    async restore(pick) {
      const item = pick([...(await saved.shelf.versions()), null]);
      if (item) await model.open({ whole: saved.stateOf(item) });
    },
  };
  const kept = async () =>
    Promise.all((await saved.shelf.versions()).map(({ text, files }) => describe(JSON.parse(text).state, files)));
  const shown = () => describe(model.kept, model.files);
  const isMade = () => !!model.kept.run || !!model.kept.data.table;
  return { page, model, actions, shown, kept, isMade, failed: () => saved.shelf.failed };
}

async function lessonTab(browser, session) {
  const page = browser.open({ session });
  const compute = async ({ side, run, advance, seed = 1, rate = 1 }) => {
    if (!advance) return { side, hasCode: true };
    const at = [...(run?.curves.at ?? []), (run?.curves.at.at(-1) ?? 0) + 1];
    const parameters = `${run?.parameters ?? side} ${++serial}`;
    const trained = { parameters, origin: [side, seed], curves: { at }, settings: { seed } };
    return { side, rate, hasCode: true, run: { ...trained, over: at.length === 3 } };
  };
  const model = new page.FigureModel({ hasCode: true }, compute);
  model.place = { work: progressIn(page).work(EXERCISE.id), name: "figure" };
  const trainer = new page.Trainer(model);
  trainer.follow(new AbortController().signal);
  await trainer.restored;
  const describe = ({ run, settings }) => ({ name: run?.parameters, rate: settings.rate });
  const versions = async () => (await trainer.kept.shelf.versions()).map(({ text }) => JSON.parse(text));
  const actions = {
    train: () => trainer.step(),
    stop: () => trainer.stop(),
    rate: () => model.set({ rate: ++serial }),
    seed() {
      trainer.stop();
      model.set({ seed: ++serial });
    },
    async reference() {
      trainer.choose("reference");
      trainer.step();
      await browser.wait(100);
      trainer.choose("yours");
    },
    async restore(pick) {
      const kept = pick([...(await versions()), null]);
      if (kept) trainer.restore(kept);
    },
  };
  const shown = () => {
    if (trainer.canContinue) assert.equal(model.state.rate ?? 1, trainer.kept.settings.rate);
    return describe(trainer.kept);
  };
  const kept = async () => (await versions()).map(describe);
  return { page, trainer, actions, shown, kept, isMade: () => !!trainer.run, failed: () => trainer.unsaved };
}

/** A network is still there if it, or one that was trained on from it, is. */
const holds = (kept, { name, rows }) =>
  kept.some((each) => `${each.name} `.startsWith(`${name} `) && each.rows === rows);

async function sequence(openTab, seed) {
  const { below, pick } = randomFrom(seed);
  const browser = new Browser();
  const tabs = [await openTab(browser), await openTab(browser)];
  const saved = [];
  for (let step = 0; step < 24; step++) {
    const index = below(2);
    const tab = tabs[index];
    const action = pick(["train", "train", "reload", "fill", ...Object.keys(tab.actions)]);
    const where = `seed ${seed}, step ${step}, tab ${index}, ${action}`;
    const [before, wasMade] = [await tab.shown(), tab.isMade()];
    if (action === "fill") browser.full = !browser.full && !below(2);
    else if (action === "reload") {
      const failed = tab.failed();
      tab.page.close();
      await browser.wait();
      tabs[index] = await openTab(browser, tab.page.session);
      await browser.wait(100);
      if (wasMade && !failed) assert.deepEqual(await tabs[index].shown(), before, where);
    } else await tab.actions[action](pick);
    await browser.wait(100);
    const now = tabs[index];
    const [shown, kept] = [await now.shown(), await now.kept()];
    if (now.isMade() && !now.failed()) saved.push(shown);
    if (now.isMade() && action === "train" && browser.full) assert.ok(now.page.asksBeforeLeaving(), where);
    if (!now.failed()) assert.ok(!now.page.asksBeforeLeaving(), where);
    for (const each of [...saved, ...(wasMade && action !== "reload" ? [before] : [])])
      assert.ok(holds(kept, each), `${where}: ${each.name}`);
  }
}

for (const openTab of [playgroundTab, lessonTab])
  test(`${openTab.name}: no tab, reload, new run or Undo loses a network or its table`, async () => {
    for (let seed = 1; seed <= 40; seed++) await sequence(openTab, seed);
  });

test("Undo after a reload takes one step back, with its table", async () => {
  const browser = new Browser();
  const first = await playgroundTab(browser);
  const steps = [await first.shown()];
  for (const action of ["table", "train", "train", "table"]) {
    await first.actions[action]();
    steps.push(await first.shown());
  }
  await browser.wait();
  const second = await playgroundTab(browser);
  for (const step of steps.reverse()) {
    assert.deepEqual(await second.shown(), step);
    await second.actions.undo();
  }
});

test("a full shelf gives up what was carried on from, and never the longest run", async () => {
  const browser = new Browser();
  const tab = await playgroundTab(browser);
  const repeat = async (times, ...names) => {
    for (let turn = 0; turn < times; turn++) for (const name of names) await tab.actions[name]();
    await browser.wait();
    return tab.shown();
  };
  const [longest, short] = [await repeat(5, "train"), await repeat(1, "table", "train")];
  await repeat(1, "restart");
  await repeat(60, "rate");
  assert.ok([longest, short].every(holds.bind(null, await tab.kept())));
  await repeat(60, "train", "restart");
  assert.equal((await tab.kept()).length, 30);
  assert.ok(holds(await tab.kept(), longest));
});

test("one file holds all of it, so a browser can be left clean and another can carry on", async () => {
  const [here, there] = [new Browser(), new Browser()];
  const [playground, lesson] = [await playgroundTab(here), await lessonTab(here)];
  await playground.actions.table();
  await playground.actions.train();
  lesson.actions.train();
  await here.wait(100);
  const page = here.open();
  const progress = progressIn(page);
  progress.student = { name: "Ada", id: "1" };
  progress.work(EXERCISE.id).code = "my draft";
  progress.linkedWork("link", { ...EXERCISE, starter: "#" }).code = "changed in a link";
  new page.Work(progress.playground, "backward.py", {}).code = "my slopes";
  const file = await page.fileOf(progress);
  await page.removeAll(progress);
  assert.deepEqual([here.items, await page.fingerprint(progress)], [{}, ""]);
  assert.deepEqual([await playground.kept(), await lesson.kept()], [[], []]);

  const other = there.open();
  const theirs = progressIn(other);
  for (const _ of ["once", "again"]) await other.takeIn(theirs, await other.readFile(file, [EXERCISE]));
  assert.deepEqual(await (await playgroundTab(there)).shown(), await playground.shown());
  assert.deepEqual(await (await lessonTab(there)).kept(), [lesson.shown()]);
  const { code, versions } = theirs.work(EXERCISE.id);
  assert.deepEqual([code, versions.at(-1).code], ["my draft", "my draft"]);
  assert.ok(versions.some((each) => each.code === "changed in a link"));
  assert.equal(new other.Work(theirs.playground, "backward.py", {}).code, "my slopes");
  assert.equal(theirs.student.name, "Ada");

  const { below } = randomFrom(1);
  const text = await file.text();
  for (let turn = 0; turn < 300; turn++) {
    const at = below(text.length);
    const damaged = new Blob([text.slice(0, at) + '1"x['[below(4)] + text.slice(at + 1)]);
    await other.readFile(damaged, [EXERCISE]).catch(({ message }) => assert.match(message, /^This /));
  }
  const large = Object.assign(Object.create(Blob.prototype, { size: { value: 5e8 } }));
  await assert.rejects(other.readFile(large, []), /limit is 400 MB/);
});
