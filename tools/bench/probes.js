// Timings that are taken inside the page. Each one ends when the change has been laid out.

const lab = () => document.querySelector("forward-lab");
const part = (name) => (lab()?.shadowRoot ?? document).querySelector(`forward-lab-${name}`);
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

async function laidOut(element) {
  await element.updateComplete;
  element.getBoundingClientRect();
}

async function opened() {
  while (!lab()?.ready) await pause(5);
  await lab().ready;
  return lab();
}

async function timed(action) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

/** Python's own files come beside the page's, and are not counted. */
function soFar() {
  const loads = ["navigation", "resource"].flatMap((type) => performance.getEntriesByType(type));
  const own = loads.filter(({ name }) => !name.includes("/runtime/"));
  return { at: performance.now(), bytes: own.reduce((sum, each) => sum + each.transferSize, 0) };
}

/** Watched for from the start, since a probe may be called late. */
const lessonDrawn = new Promise((resolve) => {
  const look = () => {
    if (part("lesson")?.querySelector(".prose ~ .figure svg")) resolve(soFar());
    else requestAnimationFrame(look);
  };
  if (location.search === "?paint") look();
});

let runs = 0;
let shift = 0;
new PerformanceObserver((list) => {
  for (const entry of list.getEntries()) shift += entry.value;
}).observe({ type: "layout-shift", buffered: true });

window.probes = {
  async firstVerdict(code) {
    (await opened()).code = code;
    if (!(await lab().run()).passed) throw new Error("The solution did not pass.");
    return performance.now();
  },

  async firstPaint() {
    const [lesson, whole] = await Promise.all([lessonDrawn, opened().then(soFar)]);
    while (!document.querySelector(".python.ready")) await pause(50);
    await pause(300);
    return { lesson, whole, shift };
  },

  /** A comment makes each text new, so that nothing is answered from a cache. */
  async verdicts([codes, rest]) {
    const times = [];
    for (const code of codes) {
      (await opened()).code = code.startsWith("[") ? code : `${code}# ${++runs}\n`;
      await pause(rest);
      times.push(
        await timed(() =>
          lab()
            .run()
            .then(() => laidOut(part("workbench"))),
        ),
      );
    }
    return times;
  },

  async stopThenVerdict(code) {
    lab().code = "while True: pass";
    const endless = lab().run();
    await pause(1000);
    return timed(async () => {
      lab().stop();
      await endless;
      await this.firstVerdict(code);
    });
  },

  /** From the end of a run that goes badly to a pass on the next one. */
  async recovery([bad, code]) {
    lab().code = bad;
    await lab().run();
    return timed(() => this.firstVerdict(code));
  },

  /** From an input event to the redrawn figures, once for each value. */
  async slide([selector, values]) {
    const figure = part("network");
    const times = [];
    for (const value of values) {
      await pause(17);
      const slider = figure.querySelector(selector);
      const redrawn = new Promise((resolve) =>
        figure.model.addEventListener("change", () => figure.model.waiting || resolve()),
      );
      slider.value = value;
      times.push(
        await timed(async () => {
          slider.dispatchEvent(new Event("input"));
          await redrawn;
          await laidOut(figure);
        }),
      );
    }
    return times;
  },

  /** How long the diagram lags after a drag that is far faster than frames. */
  async backlog() {
    const figure = part("network");
    for (let move = 0; move < 300; move++) {
      const slider = figure.querySelector("[type=range]");
      slider.value = Math.sin(move) * 3;
      slider.dispatchEvent(new Event("input"));
      await pause(0);
    }
    return timed(async () => {
      while (figure.model.waiting) await pause(0);
    });
  },

  async settings([name, states]) {
    const times = [];
    for (const state of states) {
      await pause(30);
      times.push(
        await timed(() =>
          part(name)
            .model.set(state)
            .then(() => laidOut(part(name))),
        ),
      );
    }
    return times;
  },
};
