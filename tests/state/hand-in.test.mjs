import assert from "node:assert/strict";
import { test } from "node:test";
import { Browser, EXERCISE, run } from "./browser.mjs";

// The store listens for other tabs, and asks about persistence, as it loads.
globalThis.addEventListener = () => {};
globalThis.navigator ??= {};
const { answersOf, answersToGrade, handInFile, readHandIn } =
  await import("../../web/class/hand-in-file.js");

async function handedIn(runs) {
  const { Progress, Store } = new Browser().open();
  const progress = new Progress(new Store("ada"), [EXERCISE]);
  const work = progress.work(EXERCISE.id);
  for (const [code, score] of Object.entries(runs)) {
    work.code = code;
    run(work, score);
  }
  const text = await handInFile(progress, { name: "Ada", id: "" }, "Course").text();
  return readHandIn(text, [EXERCISE]).work.get(EXERCISE.id);
}

test("every answer that ties for the best is handed in, and graded", async () => {
  const history = await handedIn({ first: 1, worse: 0.5, second: 1, spoilt: 0 });
  assert.deepEqual(answersOf(history, EXERCISE), ["second", "spoilt"]);
  for (const exercise of [EXERCISE, { ...EXERCISE, version: "with private tests" }])
    assert.deepEqual(answersToGrade(history, exercise), ["second", "spoilt", "first"]);
});

test("of many that tie, the last five go", async () => {
  const history = await handedIn(Object.fromEntries([..."abcdefg"].map((code) => [code, 0.5])));
  assert.deepEqual(answersToGrade(history, EXERCISE), [..."gfedc"]);
});

test("a withheld quiz has one guess, whatever the file claims", async () => {
  const quiz = { ...EXERCISE, withheld: true, questionKeys: ["q"] };
  assert.deepEqual(answersToGrade(await handedIn({ a: 1, b: 1 }), quiz), ["b"]);
});
