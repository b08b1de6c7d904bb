// What an exercise's code gets when it imports an earlier one: the learner's own passing answer, or
// else the solution.
import { fetchData } from "../site.js";
import { say } from "../words.js";
import { latestPass } from "./elsewhere.js";

export class Imports {
  /** @type {Record<string, string>} fetched because the learner's code asked for them */
  solutions = {};
  /** @type {Record<string, string>} the packages that those solutions need */
  wheels = {};
  #site;
  #workOn;
  #user;
  #isNotebook;

  /**
   * @param {URL} site
   * @param {ExerciseSummary[]} earlier
   * @param {(exercise: ExerciseSummary) => import("./work.js").Work | null} workOn
   * @param {(() => string | undefined) | null} user whom a platform has named. Null where `workOn`
   *   has all of the learner's work
   * @param {boolean} isNotebook where a task runs on the earlier answers, right or not
   */
  constructor(site, earlier, workOn, user, isNotebook) {
    this.#isNotebook = isNotebook;
    this.#site = site;
    this.earlier = earlier;
    this.#workOn = workOn;
    this.#user = user;
  }

  /** Whether the work beside this exercise's has passed. @param {ExerciseSummary} exercise */
  passedHere(exercise) {
    return this.#workOn(exercise)?.best?.score === 1;
  }

  /** A withheld exercise has no solution to stand in, so a pass from another page will do. @param {ExerciseSummary} exercise */
  #passing(exercise) {
    if (this.passedHere(exercise)) return this.#workOn(exercise);
    return exercise.withheld && this.#user ? latestPass(exercise, this.#user()) : null;
  }

  /** Their best try, where nothing better can be had. @param {ExerciseSummary} exercise */
  #unproven(exercise) {
    const willDo = this.#isNotebook && exercise.withheld && !this.#passing(exercise);
    return willDo ? this.#workOn(exercise)?.best : null;
  }

  /** The ids of the `answers` that do not pass. */
  get unproven() {
    return this.earlier.filter((each) => this.#unproven(each)).map(({ id }) => id);
  }

  /** By id. Only a run under that exercise as it is now counts. */
  get answers() {
    const found = this.earlier.flatMap((exercise) => {
      const best = this.#passing(exercise)?.best ?? this.#unproven(exercise);
      return best ? [[exercise.id, best.code]] : [];
    });
    return /** @type {Record<string, string>} */ (Object.fromEntries(found));
  }

  /** @param {string} id */
  async fetchSolution(id) {
    if (!this.earlier.some((each) => each.id === id))
      throw new Error(say("There is no earlier exercise “{id}” to import.", { id }));
    const { program, wheels } = await fetchData(
      `exercises/${encodeURIComponent(id)}.json`,
      this.#site,
    );
    this.solutions = { ...this.solutions, [id]: program.solution };
    for (const path in wheels) this.wheels[path] = new URL(wheels[path], this.#site).href;
  }
}
