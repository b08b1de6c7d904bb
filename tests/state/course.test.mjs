// Work on the course page, against a model that only remembers what must not be lost.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Browser, EXERCISE, randomFrom, run, textsOf } from "./browser.mjs";

function visit(browser, exercise = EXERCISE) {
  const page = browser.open();
  const progress = new page.Progress(new page.Store("course /"), [exercise]);
  const file = () => JSON.parse(JSON.stringify(progress.backup()));
  const take = (data) => progress.merge(page.readBackup(data, [exercise], "file"), "file");
  return { page, progress, work: progress.work(exercise.id), file, take };
}

const copy = (model) => structuredClone(model);

async function sequence(seed) {
  const { below, pick } = randomFrom(seed);
  const exercise = { ...EXERCISE };
  let count = 0;
  const machines = [0, 1].map((index) => {
    const browser = new Browser();
    browser.now += index * 86_400_000 * (below(3) - 1); // clocks disagree
    const model = { kept: new Set(), scores: {}, code: exercise.starter };
    return { browser, model, saved: copy(model), ...visit(browser, { ...exercise }) };
  });
  for (let step = 0; step < 45; step++) {
    const machine = pick(machines);
    const { browser, model, work } = machine;
    const { version } = work.subject;
    const replaced = (code) => {
      if (model.code !== exercise.starter && code !== model.code) model.kept.add(model.code);
      model.code = code;
    };
    const actions = {
      type() {
        work.code = model.code = `${model.code}# ${++count}\n`;
      },
      paste() {
        replaced(`${++count} pasted ${count}`);
        work.code = model.code;
      },
      run() {
        const score = pick([0, 0.25, 0.5, 1]);
        run(work, score);
        model.kept.add(model.code);
        model.scores[version] = Math.max(score, model.scores[version] ?? 0);
      },
      reset() {
        work.reset();
        replaced(exercise.starter);
      },
      restore() {
        const { code } = pick([...work.versions, { code: model.code }]);
        work.restore(code);
        replaced(code);
      },
      share() {
        replaced(`${++count} shared`);
        model.kept.add(model.code);
        work.receive(model.code, "from-link");
      },
      editLink() {
        const shared = machine.progress.linkedWork(`link${++count}`, { ...exercise, starter: "#" });
        shared.code = `${count} changed in a link`;
        if (below(2)) run(shared, 1);
        if (shared.saved) for (const each of [model, machine.saved]) each.kept.add(shared.code);
      },
      import() {
        const other = machines.find((each) => each !== machine);
        machine.take(other.file());
        const drafts = [model.code, other.model.code].filter((code) => code !== exercise.starter);
        assert.ok(drafts.includes(work.code) || !drafts.length, "a starter won");
        if (drafts[0] !== drafts[1] && other.model.code !== exercise.starter)
          model.kept.add(other.model.code);
        for (const code of other.model.kept) model.kept.add(code);
        for (const [key, score] of Object.entries(other.model.scores))
          model.scores[key] = Math.max(score, model.scores[key] ?? 0);
        replaced(work.code);
      },
      fill() {
        browser.full = !browser.full;
      },
      reload() {
        machine.page.close();
        if (work.saved) machine.saved = copy(model);
        exercise.version = below(4) ? exercise.version : `v${++count}`;
        Object.assign(machine, visit(browser, { ...exercise }), { model: copy(machine.saved) });
      },
    };
    const action = pick(["type", "run", ...Object.keys(actions)]);
    actions[action]();
    await browser.wait(below(5000));
    const [now, where] = [machine.model, `seed ${seed}, step ${step}, ${action}`];
    if (machine.work.saved) machine.saved = copy(now);
    else if (machine.work.started) assert.ok(machine.page.asksBeforeLeaving(), where);
    assert.equal(machine.work.code, now.code, where);
    for (const code of now.kept) assert.ok(textsOf(machine.work).includes(code), where);
    assert.equal(machine.work.score, now.scores[machine.work.subject.version] ?? 0, where);
  }
}

test("no sequence loses a kept text or a score, and what is said to be saved is", async () => {
  for (let seed = 1; seed <= 150; seed++) await sequence(seed);
});

test("thinning bounds the history, and spares the best, the latest and the replaced", () => {
  const { work } = visit(new Browser());
  work.code = "before Reset";
  work.reset();
  for (let turn = 0; turn < 300; turn++) {
    work.code = `attempt ${turn}`;
    run(work, turn === 3 || turn === 7 ? 1 : 0.5);
  }
  const latest = Array.from({ length: 10 }, (_, back) => `attempt ${299 - back}`);
  assert.equal(work.versions.length, 50);
  for (const code of ["before Reset", "attempt 3", "attempt 7", ...latest])
    assert.ok(textsOf(work).includes(code), code);
  assert.deepEqual(work.best, { code: "attempt 7", score: 1 });
  assert.equal(work.history.mistakes.length, 200);
});

test("a passing answer is shown over a later draft from elsewhere, and both are flagged", () => {
  const [here, there] = [visit(new Browser()), visit(new Browser())];
  here.work.code = "passes";
  run(here.work, 1);
  for (let turn = 0; turn < 9; turn++) there.work.code = `later ${turn}`;
  const file = here.file();
  assert.deepEqual(here.take(there.file()).keptHere, ["one"]);
  assert.deepEqual(there.take(file).taken, ["one"]);
  for (const { work } of [here, there]) {
    assert.deepEqual([work.code, work.history.diverged], ["passes", true]);
    assert.ok(textsOf(work).includes("later 8"));
  }
});

test("a tab whose write failed does not overwrite what another tab then saved", async () => {
  const browser = new Browser();
  const [first, second] = [visit(browser), visit(browser)];
  browser.full = true;
  first.work.code = "first";
  browser.full = false;
  second.work.code = "second";
  await browser.wait();
  first.work.keep("run");
  assert.deepEqual(new Set(textsOf(visit(browser).work)), new Set(["first", "second"]));
});

test("version 1 records stay until their work has been saved", () => {
  const browser = new Browser();
  const key = "forward-lab:draft:course / one";
  browser.items[key] = JSON.stringify({ version: 1, code: "new", previous: "old", savedAt: 5 });
  for (const full of [true, false, false]) {
    browser.full = full;
    assert.deepEqual(textsOf(visit(browser).work), ["new", "old"]);
    assert.equal(key in browser.items, full);
  }
});

test("quiz answers follow their questions, and come back with one that was removed", () => {
  const browser = new Browser();
  const quiz = (...questionKeys) =>
    visit(browser, { id: "quiz", starter: "[]", questionKeys }).work;
  quiz("a-1", "b-1").code = '[{"W":"a"},{"W":"b"}]';
  assert.equal(quiz("a-2", "b-2", "a-1").code, '[{},{"W":"b"},{"W":"a"}]');
  quiz("b-1").code = '[{"W":"bb"}]';
  assert.deepEqual(textsOf(quiz("a-1", "b-1")), ['[{},{"W":"bb"}]', '[{"W":"a"},{"W":"b"}]']);
});
