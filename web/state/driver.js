// Drives all training, in lessons and the playground: it asks Python for one slice after another.
// A slice that comes back after its run was paused is dropped, so nothing moves after a pause.
import { latestOnly } from "./latest.js";

/**
 * @template Goal
 * @typedef {object} Trainee
 * @property {() => Promise<unknown> | false} [first] other work, which goes ahead of the next slice
 * @property {(goal: Goal, signal: AbortSignal) => Promise<any>} ask
 * @property {(reply: any, goal: Goal) => number} take gives the milliseconds until the next slice
 * @property {(error: Error) => void} fail
 */

/** @template Goal */
export class Driver {
  /** @type {Goal | null} how far it is to train, while it does */
  goal = null;
  /** @type {(why: string) => void} */
  #ended = () => {};
  #stopping = new AbortController();
  #timer = 0;
  #trainee;

  /** @param {Trainee<Goal>} trainee */
  constructor(trainee) {
    this.#trainee = trainee;
  }

  /** Aborted by the next `stop`. */
  get signal() {
    return this.#stopping.signal;
  }

  /** @param {Goal} goal @returns {Promise<string>} why it ended, if something went wrong */
  play(goal) {
    this.pause();
    this.goal = goal;
    const ended = new Promise((resolve) => (this.#ended = resolve));
    this.wake();
    return ended;
  }

  pause(why = "") {
    this.goal = null;
    this.#ended(why);
  }

  /** Also interrupts Python. */
  stop() {
    this.pause();
    this.#stopping.abort();
    this.#stopping = new AbortController();
  }

  wake = latestOnly(async () => {
    clearTimeout(this.#timer);
    try {
      for (;;) {
        const [other, goal] = [this.#trainee.first?.(), this.goal];
        if (other) await other;
        else if (!goal) return;
        else {
          const reply = await this.#trainee.ask(goal, this.signal);
          const rest = this.goal === goal ? this.#trainee.take(reply, goal) : 0;
          if (rest > 0) {
            this.#timer = setTimeout(this.wake, rest);
            return;
          }
        }
      }
    } catch (error) {
      this.#trainee.fail(/** @type {Error} */ (error));
    }
  });
}
