// Python does one thing at a time. Figures and completion wait for the rest, and give way to a Run.

/** @typedef {{op: string, begin: () => void, giveWay: AbortController}} Turn */

const PATIENT = ["figure", "assist", "prompt", "rehearse"];
const URGENT = ["run", "console"];

export class Turns {
  /** @type {Turn[]} */
  #line = [];
  /** @type {Turn | undefined} */
  #current;

  /**
   * @template T
   * @param {string} op
   * @param {(giveWay: AbortSignal) => Promise<T>} work
   */
  async take(op, work) {
    const giveWay = new AbortController();
    await new Promise((begin) => {
      this.#line.push({ op, giveWay, begin: () => begin(null) });
      if (!this.#current) this.#next();
      else if (URGENT.includes(op) && PATIENT.includes(this.#current.op))
        this.#current.giveWay.abort();
    });
    return work(giveWay.signal).finally(() => this.#next());
  }

  #next() {
    const first = this.#line.findIndex(({ op }) => !PATIENT.includes(op));
    [this.#current] = this.#line.splice(Math.max(first, 0), 1);
    this.#current?.begin();
  }
}
