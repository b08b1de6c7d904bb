import assert from "node:assert/strict";
import { test } from "node:test";
import { withoutComments, withoutName } from "../../web/class/nameless.js";

const chloe = { name: "Chloé Max O'Brien", typed: "李明", id: "7", typedId: "s1234567" };

test("a name is hidden however it is typed, and code keeps its own words", () => {
  const hidden = {
    "# chloe obrien, 李明": "# Student Student, Student",
    "Write to cobrien@uni.ac.uk. Chloe": "Write to Student@uni.ac.uk. Student",
    "print('s1234567')": "print('Student')",
    "max(x@self.wq, 7)": "max(x@self.wq, 7)",
  };
  assert.deepEqual(withoutName(Object.keys(hidden), chloe), Object.values(hidden));
});

test("comments go, and texts and the numbers of lines stay", () => {
  const code = `# it's me\ncolour = "#fff"  # "mine"\n'''a\n# b'''\nx = '\\'#'`;
  assert.equal(withoutComments(code), `\ncolour = "#fff"\n'''a\n# b'''\nx = '\\'#'`);
});
