import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { randomFrom } from "./browser.mjs";

const STAND_INS = {
  "site.js": "export const siteRoot = new URL('https://a.example/');",
  "vault.js": "export const getAll = async () => [], put = async () => true, remove = put;",
};
const { outputFiles } = await build({
  entryPoints: [fileURLToPath(new URL("../../web/class/teachers-log.js", import.meta.url))],
  bundle: true,
  write: false,
  globalName: "made",
  plugins: [
    {
      name: "stand-ins",
      setup: (builder) =>
        builder.onLoad({ filter: /(site|vault)\.js$/ }, ({ path }) => ({
          contents: STAND_INS[path.split(/[/\\]/).at(-1)],
        })),
    },
  ],
});
const { TeachersLog } = new Function("BroadcastChannel", `${outputFiles[0].text}; return made;`)(
  class {
    postMessage() {}
  },
);
const target = (student, answer = "one") => ({ student, exercise: "a", field: "mark", answer });
const give = (from, to) => to.merge(new Blob(["\ufeff", from.text(from.entries)]));

test("two markers agree once they have each other's file, and no mark is chosen for them", async () => {
  for (let seed = 1; seed <= 100; seed++) {
    const { below, pick } = randomFrom(seed);
    const logs = [new TeachersLog(), new TeachersLog()];
    for (let turn = 0; turn < 12; turn++) {
      const at = below(2);
      if (below(3)) logs[at].write(target(pick(["ada", "bo"])), pick([0, 1, 2, null]));
      else await give(logs[at], logs[1 - at]);
    }
    const seen = (log) => ["ada", "bo"].map((each) => log.read(target(each)));
    const before = logs.map(seen);
    await give(logs[0], logs[1]);
    await give(logs[1], logs[0]);
    const [first, second] = logs.map((log) => seen(log).map(({ value, doubt }) => [value, doubt]));
    assert.deepEqual(first, second);
    for (const [at, { all }] of seen(logs[0]).entries())
      for (const entry of before.flatMap((each) => each[at].all))
        assert.ok(all.some(({ id }) => id === entry.id));
  }
});

test("marks that were given apart, or for another answer, wait for the teacher", async () => {
  const [mine, theirs] = [new TeachersLog(), new TeachersLog()];
  mine.write(target("ada"), 1);
  await give(mine, theirs);
  theirs.write(target("ada"), 2);
  await give(theirs, mine);
  assert.equal(mine.read(target("ada")).value, 2);
  mine.write(target("ada"), 0);
  theirs.write(target("ada"), 3);
  await give(theirs, mine);
  assert.equal(mine.read(target("ada")).doubt, "conflict");
  mine.write(target("ada"), 3);
  assert.equal(mine.read(target("ada")).value, 3);
  const { value, doubt } = mine.read(target("ada", "a new one"));
  assert.deepEqual([value, doubt], [null, "outdated"]);
});

test("a damaged file adds nothing", async () => {
  const log = new TeachersLog();
  log.write(target("ada"), 1);
  const text = log.text(log.entries);
  for (const damaged of [text.slice(0, -9), text.replace('"value":1', '"value":"1"')])
    await assert.rejects(new TeachersLog().merge(new Blob([damaged])), /damaged/);
});
