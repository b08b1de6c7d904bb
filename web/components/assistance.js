// Completion, signatures and syntax marks for the editor. Python works them out from the text.
import {
  acceptCompletion,
  autocompletion,
  closeCompletion,
  moveCompletionSelection,
  startCompletion,
} from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import { Prec } from "@codemirror/state";
import { keymap, tooltips, ViewPlugin } from "@codemirror/view";
import { html, render } from "lit";
import { python } from "../runtime/python.js";
import { latestOnly } from "../state/latest.js";
import css from "../styles/assistance.css";
import { addStyles } from "../styles/sheet.js";
import { say } from "../words.js";
import { syntaxError, syntaxMarks } from "./syntax-marks.js";

addStyles(css);

const MAX_CODE = 40_000; // characters; reading more could keep a Run waiting
const PROSE = /Comment|^String|^FormatString/;

/** @typedef {import("@codemirror/state").EditorState} State */
/** @typedef {{signature: string, help: string}} Help */
/** @typedef {(question: string, state: State, at: number, name?: string) => Promise<any>} Ask */

/** @param {Help} help */
const helpText = ({ signature, help }) => html`<code>${signature}</code> <span>${help}</span>`;

/** @param {Ask} ask @returns {import("@codemirror/autocomplete").CompletionSource} */
const completions = (ask) => async (context) => {
  const { state, pos, explicit } = context;
  const word = context.matchBefore(/[\p{L}\p{N}_]*/u) ?? { from: pos, text: "" };
  const afterDot = state.sliceDoc(word.from - 1, word.from) === ".";
  const inProse = PROSE.test(syntaxTree(state).resolveInner(pos, -1).name);
  const midWord = /\w/.test(state.sliceDoc(pos, pos + 1));
  if (inProse || /^\d/.test(word.text) || !(explicit || (!midWord && (afterDot || word.text))))
    return null;
  /** @type {{label: string, boost: number}[]} */
  const names = (await ask("names", state, pos)) ?? [];
  const info = async (/** @type {{label: string}} */ { label }) => {
    const [help, box] = [await ask("help", state, pos, label), document.createElement("div")];
    if (help) render(helpText(help), box);
    return help && box;
  };
  const options = names.map(({ label, boost }) => ({ label, boost: boost * 45, info }));
  /** A finished name of their own closes the list, which would keep the arrow keys. */
  const resultFor = (/** @type {string} */ typed) => {
    const finished = !explicit && names.some(({ label, boost }) => label === typed && boost > 1);
    const fitting = finished ? [] : options.filter(({ label }) => label.startsWith(typed));
    const nothingToAdd = !explicit && fitting.length === 1 && fitting[0].label === typed;
    return { from: word.from, options: nothingToAdd ? [] : fitting, update };
  };
  /** @type {import("@codemirror/autocomplete").CompletionResult["update"]} */
  const update = (_current, from, to, { state: now }) => {
    const typed = now.sliceDoc(from, to);
    return /^[\p{L}\p{N}_]+$/u.test(typed) ? { ...resultFor(typed), from } : null;
  };
  return resultFor(word.text);
};

/** @param {State} state */
function inCall(state) {
  const { head } = state.selection.main;
  const line = state.doc.lineAt(head);
  const before = state.sliceDoc(line.from, head);
  return before.split("(").length > before.split(")").length || /^\s+.*,\s*\w*$/.test(before);
}

/**
 * The line under the editor: the call that is being typed, or else the syntax error.
 * @param {Ask} ask
 * @param {(note: unknown) => void} show
 */
const notes = (ask, show) =>
  ViewPlugin.define((view) => {
    /** @type {Help | null} */
    let call = null;
    let typing = false;
    const tell = () => {
      const error = view.state.field(syntaxError);
      const wrong =
        error &&
        html`<span class="wrong"
          >${say("Line {line}: {message}", { line: view.state.doc.lineAt(error.from).number, message: error.message })}</span
        >`;
      show(call ? helpText(call) : wrong);
    };
    const lookUp = latestOnly(async () => {
      const { state } = view;
      call = typing && inCall(state) ? await ask("call", state, state.selection.main.head) : null;
      tell();
      if (call) requestAnimationFrame(() => view.dispatch({ scrollIntoView: true })); // it may wrap
    });
    return {
      update({ docChanged, selectionSet, focusChanged, transactions }) {
        if (docChanged || selectionSet || focusChanged) {
          typing = docChanged && view.hasFocus;
          lookUp();
        }
        if (transactions.length) tell();
      },
    };
  });

/**
 * The help goes beside the list where there is room, and else at its far end, so it hides no name.
 * @type {NonNullable<Parameters<typeof autocompletion>[0]>["positionInfo"]}
 */
const positionInfo = (view, list, option, _info, space) => {
  const beside = space.right - list.right - 4;
  if (beside > 240)
    return {
      style: `left: 100%; top: ${option.top - list.top}px; max-width: ${Math.min(beside, 400)}px`,
    };
  const above = list.top < (view.coordsAtPos(view.state.selection.main.head)?.top ?? 0);
  const width = Math.min(list.right - space.left - 4, 400);
  return { style: `right: 0; ${above ? "bottom" : "top"}: 100%; max-width: ${width}px` };
};

/** Inside the window, and inside the frame of the element, which cuts off what sticks out. */
const withinFrame = tooltips({
  position: "absolute",
  tooltipSpace: ({ dom }) => {
    const { left, right, top, bottom } = (dom.closest(".lab") ?? dom).getBoundingClientRect();
    return { left, right, top: Math.max(top, 0), bottom: Math.min(bottom, innerHeight) };
  },
});

/**
 * @param {(request: object) => Promise<any>} send
 * @param {(note: unknown) => void} show
 */
export function assistance(send, show) {
  /** @type {Ask} */
  const ask = async (question, { doc }, at, name) => {
    if (python.status.state !== "ready" || doc.length > MAX_CODE) return null;
    if (question === "help" || question === "call")
      await python.fetchPack("docstrings").catch(() => {});
    const text = { before: doc.sliceString(0, at), after: doc.sliceString(at) };
    return send({ op: "assist", question, name, ...text }).catch(() => null);
  };
  // Enter is not among them: it always starts a new line.
  const keys = keymap.of([
    { key: "Ctrl-Space", run: startCompletion },
    { key: "Tab", run: acceptCompletion },
    { key: "ArrowDown", run: moveCompletionSelection(true) },
    { key: "ArrowUp", run: moveCompletionSelection(false) },
    // These go on to what they always do, so that one Escape is enough before Tab.
    { key: "Escape", run: (view) => closeCompletion(view) && false },
    { key: "Mod-Enter", run: (view) => closeCompletion(view) && false },
  ]);
  return [
    autocompletion({
      override: [completions(ask)],
      defaultKeymap: false,
      icons: false,
      positionInfo,
    }),
    Prec.highest(keys),
    syntaxMarks(ask),
    notes(ask, show),
    withinFrame,
  ];
}
