// Gives python.js the code that downloads and starts Python, which a lesson can be read without.
import { boot, recordSnapshot } from "./boot.js";
import { LATER, laterPack, storedPack } from "./later.js";
import { useStarter } from "./python.js";
import { Overdue } from "./sandbox.js";

export const starter = { boot, recordSnapshot, LATER, laterPack, storedPack, Overdue };
useStarter(starter);
