// Students take turns at one browser, under platforms that are slow, fail or never answer.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Browser, EXERCISE, randomFrom, run, textsOf } from "./browser.mjs";

const STUDENTS = ["ada", "bob"];
const othersIn = (data, student) =>
  STUDENTS.some((name) => name !== student && JSON.stringify(data).includes(`by ${name}`));
const textsIn = (state) => [state?.code, ...(state?.versions ?? []).map(({ code }) => code)];

/** One thing that a student does. It gives the text and the score, if that was a run. */
function act({ below, pick }, work, student, serial) {
  const action = pick(["comment", "write", "run", "run", "reset"]);
  if (action === "reset") work.reset();
  else if (action === "comment") work.code += `\n# ${serial} by ${student}`;
  else work.code = `${serial} by ${student}: ${below(1e6)}.`;
  if (action !== "run") return null;
  const score = pick([0, 0.25, 0.5, 1]);
  run(work, score);
  return { code: work.code, score };
}

const DELAYS = { slow: 2500, late: 6000, missing: Infinity };

/** `kind` is how the platform speaks: it names its students, or says "none" as null, or as nothing. */
async function frameVisits(seed) {
  const random = randomFrom(seed);
  const { below, pick } = random;
  const [browser, kind] = [new Browser(), ["named", "null", "runestone"][seed % 3]];
  const held = {};
  const earned = { ada: 0, bob: 0 };
  let serial = 0;
  for (let turn = 0; turn < 7; turn++) {
    const student = pick(STUDENTS);
    const reply = pick(["prompt", "prompt", "slow", "late", "missing", "error", "error once"]);
    const where = `seed ${seed}, visit ${turn}, ${kind}, ${student}, ${reply}`;
    const [before, runs, reports] = [held[student], [], []];
    browser.full = turn > 2 && !below(5);
    let [asked, replies] = [0, []];
    const post = (message) => {
      const id = ++serial;
      if (message.subject === "SPLICE.getState") {
        const failing = reply === "error" || (reply === "error once" && !asked++);
        const none = kind === "runestone" ? undefined : null;
        const failure = kind === "runestone" ? {} : { error: { code: "down" } };
        const answer = failing ? failure : { state: held[student]?.state ?? none };
        const about = { message_id: id, user_id: kind === "named" ? student : undefined };
        const at = browser.now + (DELAYS[reply] ?? 0);
        replies.push({ at, subject: "SPLICE.getState.response", ...about, ...answer });
      } else {
        held[student] = JSON.parse(JSON.stringify(message));
        reports.push({ ...held[student], answered: splice.status === "answered" });
      }
      return id;
    };
    let [page, splice] = [];
    const open = (token) => {
      [page, replies] = [browser.open(), []];
      splice = new page.Splice(EXERCISE, Promise.resolve("frame x"), post, token);
    };
    const pass = async (ticks) => {
      for (let tick = 0; tick < ticks; tick++) {
        while (replies[0]?.at <= browser.now) await splice.hear(replies.shift());
        await browser.wait(500);
        assert.ok(!othersIn(textsOf(splice.work), student), where);
      }
    };
    open();
    for (let step = below(6); step > 0; step--) {
      await pass(below(3));
      const attempt = act(random, splice.work, student, ++serial);
      if (attempt) runs.push(attempt);
      await browser.wait();
      if (browser.full || below(5)) continue;
      splice.report();
      page.close();
      open(splice.token); // the frame reloads itself
    }
    await pass(34);
    splice.report();
    page.close();

    const { work, status } = splice;
    const today = Math.max(0, ...runs.map(({ score }) => score));
    earned[student] = Math.max(earned[student], today);
    for (const report of reports) {
      assert.ok(!othersIn(report, student), where);
      assert.ok(report.score <= earned[student] && (report.answered || report.score === 1), where);
    }
    assert.ok((held[student]?.score ?? 0) >= (before?.score ?? 0), where);
    const answers = reply !== "error" && reply !== "missing";
    assert.equal(status === "answered", answers && (kind !== "runestone" || !!held[student]), where);
    if (work.saved === "platform") assert.equal(held[student].state.exercise, work.name, where);
    if (status !== "answered") {
      const copies = [work, ...splice.left.map((each) => each.work)].flatMap(textsOf);
      const mayBeNamed = kind === "named" && reply === "error";
      if (!mayBeNamed) for (const { code } of runs) assert.ok(copies.includes(code), where);
      continue;
    }
    assert.ok((held[student]?.score ?? 0) >= today, where);
    // A pass that is sent unseen replaces the platform's versions. Otherwise they are all still there.
    const old = reports.every(({ answered }) => answered) ? textsIn(before?.state).slice(1) : [];
    for (const code of [...old, ...runs.map(({ code }) => code)])
      assert.ok(textsIn(held[student].state).includes(code), where);
    assert.equal(held[student]?.state.code ?? EXERCISE.starter, work.code, where);
    assert.ok(work.saved, where);
  }
}

test("a frame shows and reports each student's own work, and never lowers their score", async () => {
  for (let seed = 1; seed <= 150; seed++) await frameVisits(seed);
});

function frameIn(browser, reports = [], name = "frame x") {
  const post = (message) => {
    if ("score" in message) reports.push(message);
    return "id";
  };
  return new (browser.open().Splice)(EXERCISE, Promise.resolve(name), post);
}

const replyTo = (splice, fields) =>
  splice.hear({ subject: "SPLICE.getState.response", message_id: "id", ...fields });

test("an empty reply keeps a copy, which is offered and neither loaded nor reported unasked", async () => {
  const [browser, reports] = [new Browser(), []];
  const first = frameIn(browser, reports);
  await replyTo(first, {});
  first.work.code = "half way";
  run(first.work, 0.5);
  await browser.wait(5000);
  assert.deepEqual([first.status, first.work.saved, reports], ["unsure", "browser", []]);
  const second = frameIn(browser, reports);
  await replyTo(second, {});
  assert.deepEqual([textsOf(second.work), second.left.length], [[EXERCISE.starter], 1]);
  second.claim(second.left[0]);
  await browser.wait(5000);
  assert.deepEqual([second.work.code, second.left, reports], ["half way", [], []]);
  second.work.code += ", and more";
  await browser.wait();
  assert.equal(first.work.code, "half way, and more"); // its tab is still open
  second.sendAnyway();
  assert.deepEqual([reports.at(-1).score, second.work.saved], [0.5, "browser"]);
  await replyTo(second, { state: JSON.stringify(reports.at(-1).state) });
  assert.equal(second.work.saved, "platform");
  const third = frameIn(browser);
  await replyTo(third, {});
  assert.deepEqual(third.left, []);
});

test("a page that has stayed silent once is a plain page, until a platform answers there", async () => {
  const [browser, reports] = [new Browser(), []];
  frameIn(browser).work.code = "by ada";
  await browser.wait(31_000);
  const second = frameIn(browser, reports);
  await browser.wait(4000);
  assert.deepEqual([second.status, second.work.code, second.left], ["plain", "by ada", []]);
  run(second.work, 0.5);
  second.work.code = "by bob";
  const finish = second.work.attempt();
  finish({ score: 1 });
  await browser.wait();
  assert.deepEqual(reports.map(({ state }) => textsIn(state)), [["by bob", "by bob"]]);
  await replyTo(second, { state: null, user_id: "bob" });
  finish({ score: 1 });
  assert.deepEqual([textsOf(second.work), second.left.length], [[EXERCISE.starter], 1]);
  const third = frameIn(browser);
  await browser.wait(40_000);
  assert.deepEqual(textsOf(third.work), [EXERCISE.starter]);
});

test("a page that says it does not speak SPLICE is a plain page at once, with a draft of its own", async () => {
  const [browser, reports] = [new Browser(), []];
  const visit = async (name) => {
    const splice = frameIn(browser, reports, name);
    await replyTo(splice, { error: { code: "unsupported_subject" } });
    return splice;
  };
  const { work } = await visit();
  work.code = "by ada";
  run(work, 0.5);
  await browser.wait(10_000);
  assert.deepEqual([work.saved, reports], ["browser", []]);
  const elsewhere = await visit("frame y");
  assert.equal(elsewhere.work.code, EXERCISE.starter);
  elsewhere.claim(elsewhere.left[0]);
  elsewhere.work.code += ", on another page";
  assert.equal((await visit()).work.code, "by ada");
});

test("another page's pass is found for its own student alone", async () => {
  const browser = new Browser();
  for (const user_id of ["ada", "bob", undefined]) {
    const splice = frameIn(browser);
    await replyTo(splice, { user_id, context_id: "week 1" });
    splice.work.code = `by ${user_id ?? "nobody"}`;
    run(splice.work, 1);
  }
  const { latestPass } = browser.open();
  const found = ['"ada"', '"eve"', undefined].map((user) => latestPass(EXERCISE, user)?.code);
  assert.deepEqual(found, ["by ada", undefined, "by nobody"]);
  assert.equal(latestPass({ ...EXERCISE, version: "v2" }), undefined);
});

/** Like Moodle's, it sends only what differs from what it last tried to send. */
function moodle(server, fixed, isDown, throws) {
  const values = { "cmi.core.lesson_status": "not attempted", ...server, ...fixed };
  const tried = { ...values };
  const commit = () => {
    for (const [name, value] of Object.entries(values)) {
      if (value !== (tried[name] ?? "") && !isDown()) server[name] = value;
      tried[name] = value;
    }
    if (isDown() && throws) throw new Error("no connection");
    return String(!isDown());
  };
  return {
    LMSInitialize: () => "true",
    LMSGetValue: (name) => values[name] ?? "",
    LMSSetValue(name, value) {
      values[name] = value;
      return "true";
    },
    LMSGetLastError: () => "0",
    LMSCommit: commit,
    LMSFinish: commit,
  };
}

async function scormLaunches(seed) {
  const random = randomFrom(seed);
  const { below, pick } = random;
  const browser = new Browser();
  const models = new Map(STUDENTS.map((name) => [name, { server: {}, best: 0, kept: [] }]));
  let [revision, serial] = [1, 0];
  for (let turn = 0; turn < 6; turn++) {
    const student = pick(STUDENTS);
    const model = models.get(student);
    const mode = pick(["normal", "normal", "normal", "new attempt", "browse", "no API"]);
    const where = `seed ${seed}, launch ${turn}, ${student}, ${mode}`;
    if (mode === "new attempt") Object.assign(model, { server: {}, best: 0 });
    revision += below(2);
    let down = !below(3);
    const server = mode === "browse" ? {} : model.server;
    const fixed = {
      "cmi.core.student_id": student,
      "cmi.core.entry": server["cmi.suspend_data"] ? "resume" : "ab-initio",
      "cmi.core.lesson_mode": mode === "browse" ? "browse" : "normal",
    };
    const page = browser.open();
    const api = mode === "no API" ? null : moodle(server, fixed, () => down, seed % 2);
    const scorm = new page.Scorm(api, [EXERCISE]);
    await scorm.open(`/pluginfile.php/25/mod_scorm/content/${revision}/`);
    const work = scorm.progress.work(EXERCISE.id);
    const counts = mode === "normal" || mode === "new attempt";
    assert.equal(work.score, counts ? model.best : 0, where);
    assert.ok(!othersIn(textsOf(work), student), where);
    if (api) for (const code of model.kept) assert.ok(textsOf(work).includes(code), where);
    for (let step = below(4); step > 0; step--) {
      const attempt = act(random, work, student, ++serial);
      if (attempt && counts) model.kept.push(attempt.code);
      if (attempt && counts) model.best = Math.max(model.best, attempt.score);
      await browser.wait(4000);
      if (counts && down) assert.equal(scorm.status, "refused", where);
      down &&= !!below(2);
    }
    down = false;
    await browser.wait(65_000);
    if (counts) assert.equal(scorm.status, "reporting", where);
    else assert.equal(scorm.status, api ? "no-credit" : "unreachable", where);
    if (!api) assert.equal(work.store.owner, null, where);
    scorm.finish();
    page.close();
    if (!counts) continue;
    assert.equal(Number(server["cmi.core.score.raw"] ?? 0), model.best * 100, where);
    const status = model.best === 1 ? "completed" : "incomplete";
    assert.equal(server["cmi.core.lesson_status"], status, where);
  }
}

test("SCORM gets each attempt's own score through failed commits and new revisions", async () => {
  for (let seed = 1; seed <= 60; seed++) await scormLaunches(seed);
});

test("a quiz's score that SCORM keeps without its answers lapses when two choices swap", async () => {
  const { below } = randomFrom(1);
  const hex = (length) => Array.from({ length }, () => below(16).toString(16)).join("");
  const [first, second] = [hex(8), hex(8)];
  const others = Array.from({ length: 200 }, () => `${hex(6)}-abc-0000-${hex(26)} 1111${hex(32)}`);
  const server = { "cmi.core.student_id": "ada" };
  const launch = async (words, choices) => {
    const browser = new Browser();
    const questionKeys = [`${words}-abc-0000-0 1111${choices}`, ...others];
    const scorm = new (browser.open().Scorm)(
      moodle(server, {}, () => false),
      [{ ...EXERCISE, questionKeys }],
    );
    await scorm.open("/");
    const leave = () => browser.wait(5000).then(() => scorm.finish());
    return { work: scorm.progress.work(EXERCISE.id), leave };
  };
  const { work, leave } = await launch("aaaaaa", first + second);
  work.code = JSON.stringify([{ answer: first }]);
  run(work, 1);
  await leave();
  const after = async (words, choices) => {
    const { work, leave } = await launch(words, choices);
    await leave();
    return [work.started, work.score, work.outdated, server["cmi.core.score.raw"]];
  };
  assert.deepEqual(await after("bbbbbb", first + second), [false, 1, false, "100"]);
  assert.deepEqual(await after("bbbbbb", second + first), [false, 0, true, "100"]);
  assert.deepEqual(await after("aaaaaa", first + second), [false, 1, false, "100"]);
});
