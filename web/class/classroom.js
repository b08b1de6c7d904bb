// A class on its way from files to marks. It fires "change" at every step.
import { base64Of } from "../state/base64.js";
import { say, spoken } from "../words.js";
import { prepareBarePython } from "./bare-python.js";
import { compareAndRemember } from "./changes.js";
import { findCopies } from "./copies.js";
import { loadForGrading } from "./exercises.js";
import { explain, needsTheTutor } from "./explaining.js";
import { finalMark, identities } from "./final-marks.js";
import { digestOf, openFiles, refused } from "./intake.js";
import { Judge, markStudent } from "./marking.js";
import { pointsFigure } from "./numbers.js";
import { totalOf } from "./table.js";
import { EVERYONE, TeachersLog } from "./teachers-log.js";

const LANES = Math.max(navigator.hardwareConcurrency || 2, 1);
const LANES_FOR_A_JUDGE = 4;
const MAX_SHEET_BYTES = 20_000_000;

/**
 * @template T
 * @param {T[]} items @param {number} lanes
 * @param {(item: T, lane: number) => Promise<void>} work
 */
async function inLanes(items, lanes, work) {
  const next = items.values();
  const lane = async (/** @type {unknown} */ _, /** @type {number} */ number) => {
    for (const item of next) await work(item, number);
  };
  await Promise.all(Array.from({ length: lanes }, lane));
}

export class Classroom extends EventTarget {
  /** @type {ClassFile[]} */
  #files = [];
  #judges = Array.from({ length: Math.ceil(LANES / LANES_FOR_A_JUDGE) }, () => new Judge());
  /** @type {Map<string, StudentResult>} by the positions of a student's files, which never move */
  #results = new Map();
  #queue = Promise.resolve();
  #tests = "";
  #sheet = "";
  /** @type {Student[]} as their files name them */
  #roster = [];
  /** @type {ClassNotice[]} */
  #notices = [];
  /** @type {ClassQuestion[]} */
  #questions = [];

  #isWriteDue = false;

  log = new TeachersLog();
  /** What the last file of marks added. */
  merged = "";
  /** @type {Copies | null} */
  copies = null;
  title = "";
  ownTitle = "";
  /** @type {ClassExercise[]} */
  exercises = [];
  /** @type {Student[]} */
  students = [];
  /** @type {{doing: string, done?: number, total?: number} | null} */
  busy = null;
  /** How many students the tutor has yet to look at. */
  unexplained = 0;
  failure = "";
  /** @type {ClassChoices} */
  choices = {
    leftOut: [],
    title: "",
    scaled: true,
    replace: false,
    replaceComments: false,
    showsPrivate: false,
    showsSolutions: false,
    answers: {},
  };
  /** @type {{csv: string, headings: Record<string, string>, sheet: FilledSheet | null} | null} */
  gradebook = null;

  constructor() {
    super();
    this.log.addEventListener("change", () => this.#rewrite());
  }

  get questions() {
    return [...this.#questions, ...(this.gradebook?.sheet?.questions ?? [])];
  }

  get counted() {
    return this.exercises.filter(({ id }) => !this.choices.leftOut.includes(id));
  }

  get possible() {
    return this.counted.reduce((sum, { points }) => sum + points, 0);
  }

  /** @returns {ClassNotice[]} */
  get notices() {
    const byExercise = this.counted.flatMap(({ id }) => {
      const marks = this.students.map(({ result }) => result.marks[id]);
      /** @param {"fault" | "reworded"} flag @param {string} reason */
      const about = (flag, reason) => {
        const names = this.students.filter((_, at) => marks[at]?.[flag]).map(({ name }) => name);
        const notice = { who: id, reason, file: names.join(" · "), graded: flag !== "fault" };
        return names.length ? [notice] : [];
      };
      const fault = marks.find((mark) => mark?.fault)?.fault;
      return [
        ...about(
          "fault",
          `${fault} ${say("These students have no total while it counts, unless you give them a mark:")}`,
        ),
        ...about(
          "reworded",
          say(
            "A question or a choice is new or reworded, so these students have no answer to it. Put the old wording back, and grade again, for theirs to count:",
          ),
        ),
      ];
    });
    const unmatched = this.gradebook?.sheet?.notices.map((each) => ({ ...each, graded: true }));
    return [...this.#notices, ...byExercise, ...(unmatched ?? [])];
  }

  /** Python loads while the teacher looks for the files. */
  async warmUp() {
    await this.#judges[0].python.start();
    await prepareBarePython();
  }

  /** @param {import("./intake.js").Given[]} given */
  add(given) {
    return this.#inTurn(async () => {
      await this.#loadCourse();
      // One inside a folder is a student's.
      const sheets = given.filter(({ path }) => /^[^/]*\.(csv|tsv|xlsx?|ods)$/i.test(path));
      const others = [];
      /** @type {ClassFile[]} */
      const damaged = [];
      for (const each of given.filter((file) => !sheets.includes(file))) {
        const count = await this.log.merge(each.file).catch(({ message }) => {
          damaged.push(refused([each.path], message));
        });
        if (count === null) others.push(each);
        else if (count !== undefined)
          this.merged = say("Changes added from {file}: {count}.", { file: each.path, count });
      }
      const opened = await openFiles(others, this, (done, total) =>
        this.#report({ doing: say("Reading files"), done, total }),
      );
      opened.push(...damaged);
      for (const { file } of sheets) opened.push(...(await this.#takeSheet(file)));
      // The same file given again is not a duplicate.
      const key = (/** @type {ClassFile} */ { paths, digest }) => `${paths} ${digest}`;
      const known = new Map(this.#files.map((file) => [key(file), file]));
      for (const file of opened) Object.assign(known.get(key(file)) ?? {}, file);
      await this.#grade([...this.#files, ...opened.filter((file) => !known.has(key(file)))]);
    });
  }

  gradeAgain() {
    return this.#inTurn(async () => {
      this.#forgetMarks();
      await this.#loadCourse();
      await this.#grade(this.#files);
    });
  }

  /** @param {Partial<ClassChoices>} choices */
  choose(choices) {
    this.choices = { ...this.choices, ...choices };
    return this.#inTurn(() => this.#writeGradebook());
  }

  /** @param {string} key a question's @param {number} option */
  answer(key, option) {
    this.choices = { ...this.choices, answers: { ...this.choices.answers, [key]: option } };
    return this.#inTurn(() => this.#grade(this.#files));
  }

  /** Resolves once the tutor has looked at this student's wrong answers. @param {StudentResult} result */
  explained(result) {
    result.explained ??= explain(result, this.exercises).then(() => {
      result.isExplained = true;
    });
    return result.explained;
  }

  /** @returns {Promise<Blob | undefined>} a zip, for those who have a total */
  async feedback() {
    let zip;
    await this.#inTurn(async () => {
      const { feedbackZip } = await import("./feedback.js");
      await this.#writeGradebook();
      const ready = this.students.filter((each) => Number.isFinite(totalOf(each, this.counted)));
      zip = await feedbackZip(this, ready, (work) =>
        this.#withProgress(say("Writing feedback"), ready, LANES, work),
      );
    });
    return zip;
  }

  /** Once for any number of changes that come while it waits its turn. */
  #rewrite() {
    if (!this.#roster.length || this.#isWriteDue) return this.#report(this.busy);
    this.#isWriteDue = true;
    this.#inTurn(() => {
      this.#isWriteDue = false;
      return this.#writeGradebook();
    });
  }

  /**
   * @template T @param {string} doing @param {T[]} items @param {number} lanes
   * @param {(item: T, lane: number) => Promise<void>} work
   */
  #withProgress(doing, items, lanes, work) {
    let done = 0;
    this.#report({ doing, done, total: items.length });
    return inLanes(items, lanes, async (item, lane) => {
      await work(item, lane);
      this.#report({ doing, done: ++done, total: items.length });
    });
  }

  /** @param {() => Promise<void>} work */
  #inTurn(work) {
    this.gradebook &&= { ...this.gradebook, csv: "" }; // so that old marks cannot be downloaded
    this.#report(this.busy);
    this.#queue = this.#queue.then(async () => {
      this.failure = "";
      await work().catch((error) => {
        this.failure = error.message;
      });
      this.#report(null);
    });
    return this.#queue;
  }

  /** @param {Classroom["busy"]} busy */
  #report(busy) {
    this.busy = busy;
    this.dispatchEvent(new Event("change"));
  }

  #forgetMarks() {
    this.#tests = "";
    this.#results.clear();
    this.#roster = [];
    this.#questions = [];
    this.students = [];
    this.gradebook = this.copies = null;
  }

  /** As it is published now. If a test or the language has changed, every student is graded again. */
  async #loadCourse() {
    this.#report({ doing: say("Starting Python") });
    const { title, ownTitle, exercises } = await loadForGrading().catch(({ message, status }) => {
      const hint = say("If the course has a fault, the terminal of forward-lab grade names it.");
      throw new Error(status === 500 ? `${message} ${hint}` : message);
    });
    await this.warmUp();
    const tests = digestOf(
      JSON.stringify([spoken().tag, exercises.map(({ program, points }) => [program, points])]),
    );
    if (tests === this.#tests) return;
    this.#forgetMarks();
    this.#tests = tests;
    this.title = title;
    this.ownTitle = ownTitle;
    this.exercises = exercises;
  }

  /** @param {File} file @returns {Promise<ClassFile[]>} itself, if it is refused */
  async #takeSheet(file) {
    try {
      if (file.size > MAX_SHEET_BYTES)
        throw new Error(say("This sheet is past the limit of 20 MB."));
      const sheet = await base64Of(file);
      await this.#judges[0].ask("sheet", { sheet });
      this.#sheet = sheet;
      this.choices = {
        ...this.choices,
        column: undefined,
        title: "",
        replace: false,
        replaceComments: false,
      };
      return [];
    } catch (error) {
      return [refused([file.name], /** @type {Error} */ (error).message)];
    }
  }

  /** @param {ClassFile[]} files */
  async #grade(files) {
    this.#report({ doing: say("Grading") });
    const request = {
      files: files.map(({ read, ...facts }) => facts),
      answers: this.choices.answers,
    };
    /** @type {{students: Omit<Student, "result">[], notices: ClassNotice[], questions: ClassQuestion[]}} */
    const { students, notices, questions } = await this.#judges[0].ask("roster", request);
    this.#files = files;
    this.#notices = notices;
    this.#questions = questions;
    const due = students.map((each) => each.files).filter((sent) => !this.#results.has(`${sent}`));
    /** @type {Map<number[], StudentResult>} */
    const results = new Map();
    /** @param {string} doing @param {number[][]} some @param {number} lanes */
    const pass = (doing, some, lanes) =>
      this.#withProgress(doing, some, lanes, async (sent, lane) => {
        const judge = this.#judges[Math.floor(lane / LANES_FOR_A_JUDGE)];
        const theirs = sent.map((at) => files[at]);
        results.set(sent, await this.#mark(theirs, judge, results.get(sent)));
      });
    await pass(say("Grading"), due, LANES);
    // One student's code can slow or crash those beside it, so no such failure stands unconfirmed.
    const unsettled = (/** @type {number[]} */ sent) =>
      Object.values(results.get(sent)?.marks ?? {}).some((mark) => mark.unsettled);
    await pass(say("Trying slow and crashed answers again, alone"), due.filter(unsettled), 1);
    await compareAndRemember(
      [...results].map(([sent, result]) => [`${sent.map((at) => files[at].digest)}`, result]),
      this.exercises,
    );
    for (const [sent, result] of results) this.#results.set(`${sent}`, result);
    const known = identities(students, files);
    this.copies = null;
    this.#roster = students.map((each, at) => ({
      ...each,
      identity: known[at],
      result: /** @type {StudentResult} */ (this.#results.get(`${each.files}`)),
    }));
    await this.#writeGradebook();
    this.#explainAll().then(() => this.#findCopies());
  }

  /** @param {ClassFile[]} files @param {Judge} judge @param {StudentResult} [earlier] */
  #mark(files, judge, earlier) {
    return markStudent(files, this.exercises, judge, earlier).catch(({ message }) => {
      const each = (/** @type {object} */ value) =>
        Object.fromEntries(this.exercises.map(({ id }) => [id, { ...value }]));
      const fault = `${say("The file could not be read again.")} ${message}`;
      const evidence = each({ error: fault });
      const marks = /** @type {any} */ (each({ score: null, fault, answered: true, met: [] }));
      return { marks, evidence: new Blob([JSON.stringify(evidence)]) };
    });
  }

  async #writeGradebook() {
    const { counted, possible, choices, log } = this;
    await log.loaded;
    // A comment on a mistake reaches only those in whose work the tutor has found it.
    if (this.#unread.length && log.entries.some(({ student }) => student === EVERYONE))
      await this.#withProgress(say("Finding who made each mistake"), this.#unread, LANES, (each) =>
        this.explained(each),
      );
    const marked = this.#roster.map((student) => {
      const finals = this.exercises.map((each) => [each.id, finalMark(log, student, each)]);
      return { ...student, finals: Object.fromEntries(finals) };
    });
    const students = marked.map(({ result, finals, identity, ...student }) => ({
      ...student,
      points: counted.map(({ id }) => finals[id].points), // NaN is sent as null
      feedback: counted.map(({ id, title, points }) =>
        [
          `${title}: ${pointsFigure(finals[id].points)} / ${pointsFigure(points)}`,
          ...finals[id].comments,
        ].join("\n"),
      ),
    }));
    const exercises = counted.map(({ id }) => id);
    const request = { students, exercises, possible, sheet: this.#sheet, ...choices };
    const written = await this.#judges[0].ask("gradebook", request);
    this.students = marked.map((each, at) => ({ ...each, ...written.students[at] }));
    if (choices === this.choices) this.gradebook = written;
  }

  async #findCopies() {
    const roster = this.#roster;
    if (roster.length < 2 || this.unexplained) return;
    const copies = await findCopies(roster, this.exercises).catch(({ message }) => ({
      pairs: [],
      count: 0,
      failure: message,
    }));
    if (roster !== this.#roster) return;
    this.copies = copies;
    this.#report(this.busy);
  }

  /** The results that the tutor has yet to finish with. */
  get #unread() {
    const results = this.#roster.map(({ result }) => result).filter((each) => !each.isExplained);
    return results.filter(({ marks }) => this.exercises.some((e) => needsTheTutor(marks[e.id], e)));
  }

  /** In the background, giving way to any grading. */
  async #explainAll() {
    const due = this.#unread;
    const roster = this.#roster;
    this.unexplained = due.length;
    await inLanes(due, LANES, async (result) => {
      await this.#queue;
      if (roster !== this.#roster) return;
      await this.explained(result);
      if (roster === this.#roster) this.unexplained -= 1;
      this.#report(this.busy);
    });
  }
}
