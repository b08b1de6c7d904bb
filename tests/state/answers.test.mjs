import assert from "node:assert/strict";
import { test } from "node:test";
import { Browser } from "./browser.mjs";

test("only a JSON list holds a quiz's answers", () => {
  const { answersIn } = new Browser().open();
  assert.deepEqual(answersIn('[{"W": "4, 5"}]'), [{ W: "4, 5" }]);
  for (const code of ['{"length": 3}', '"text"', "null", "7", "[", ""])
    assert.deepEqual(answersIn(code), [], code);
});

test("each wrong question of one check is kept as a mistake", () => {
  const page = new Browser().open();
  const work = new page.Work(new page.Store(""), "quiz", { version: "v" });
  const mistakes = [0, 2].map((question) => ({ id: "answer-wrong", title: "Wrong", question }));
  work.attempt()({ score: 0, diagnosis: mistakes[0], mistakes });
  assert.deepEqual(work.history.mistakes.map(({ question }) => question), [0, 2]);
});

test("a run that Python could not report on is kept with its English, for a teacher", () => {
  const page = new Browser().open();
  const work = new page.Work(new page.Store(""), "loop", { version: "v" });
  work.attempt()(page.unfinishedResult("loop", { kind: "Crashed", message: "" }));
  assert.deepEqual(work.history.mistakes[0].source, ["text", "Your code crashed Python"]);
});
