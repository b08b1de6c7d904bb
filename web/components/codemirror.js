// CodeMirror, set up for Python. It is the heaviest part of the page, so it loads on its own.
import {
  defaultKeymap,
  history,
  historyKeymap,
  indentWithTab,
  isolateHistory,
} from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import {
  bracketMatching,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import {
  Annotation,
  EditorSelection,
  EditorState,
  StateEffect,
  StateField,
} from "@codemirror/state";
import {
  Decoration,
  drawSelection,
  EditorView,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  WidgetType,
} from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { difference } from "../state/difference.js";
import { say } from "../words.js";

/**
 * @typedef {{notes: LineNote[], errorLines: number[], faulty?: Span | null, shown?: Span | null}}
 *   Marks
 */

const MARGIN_PX = 40;
const INSIDE_ONLY = 0; // as `xMargin`, it marks a scroll that must not move the page
const fromOutside = Annotation.define();
/** @type {import("@codemirror/state").StateEffectType<Marks>} */
const setMarks = StateEffect.define();

class Note extends WidgetType {
  /** @param {string} text */
  constructor(text) {
    super();
    this.text = text;
  }

  /** @param {Note} other */
  eq(other) {
    return other.text === this.text;
  }

  toDOM() {
    const note = document.createElement("span");
    note.className = "line-note";
    note.dataset.note = this.text; // drawn by CSS, so that it is never copied or read as code
    return note;
  }
}

/** @typedef {import("@codemirror/state").Text} Text */

/** @param {Text} doc @param {number} number */
const lineOf = (doc, number) => doc.line(Math.max(1, Math.min(number, doc.lines)));

/**
 * Python counts characters, and JavaScript counts UTF-16 units.
 * @param {Text} doc
 * @param {Span} span
 */
export function rangeOf(doc, span) {
  const offset = (/** @type {number} */ number, /** @type {number} */ column) =>
    lineOf(doc, number).from + [...lineOf(doc, number).text].slice(0, column).join("").length;
  return { from: offset(span[0], span[1]), to: offset(span[2], span[3]) };
}

/** @param {Text} doc @param {Marks} marks */
function decorate(doc, { notes, errorLines, faulty, shown }) {
  const line = (/** @type {number} */ number) => lineOf(doc, number);
  const underline = (/** @type {Span | null | undefined} */ span, /** @type {string} */ name) => {
    const { from, to } = span ? rangeOf(doc, span) : { from: 0, to: 0 };
    return from < to ? [Decoration.mark({ class: name }).range(from, to)] : [];
  };
  return Decoration.set(
    [
      ...notes.map((note) =>
        Decoration.widget({ widget: new Note(note.text), side: 1 }).range(line(note.line).to),
      ),
      ...errorLines.map((number) =>
        Decoration.line({ class: "error-line" }).range(line(number).from),
      ),
      ...underline(faulty, "faulty"),
      ...underline(shown, "shown"),
    ],
    true,
  );
}

/** Marks follow their lines through edits, and leave a line once it has been changed. */
const marksField = StateField.define({
  create: () => Decoration.none,
  update(marks, { changes, effects, state }) {
    let kept = marks.map(changes);
    changes.iterChangedRanges((_fromBefore, _toBefore, from, to) => {
      const [filterFrom, filterTo] = [state.doc.lineAt(from).from, state.doc.lineAt(to).to];
      kept = kept.update({ filterFrom, filterTo, filter: () => false });
    });
    const fresh = effects.find((effect) => effect.is(setMarks));
    return fresh ? decorate(state.doc, fresh.value) : kept;
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** CodeMirror calls this once it has measured the lines. Before that, their heights are guesses. */
const scrollInside = EditorView.scrollHandler.of((view, { from, to }, { xMargin }) => {
  if (xMargin !== INSIDE_ONLY) return false;
  const { scrollTop, clientHeight } = view.scrollDOM;
  const [start, end] = [view.lineBlockAt(from).top, view.lineBlockAt(to).bottom + MARGIN_PX];
  if (start < scrollTop || end > scrollTop + clientHeight)
    view.scrollDOM.scrollTo(0, Math.max(start - MARGIN_PX, end - clientHeight));
  return true;
});

/**
 * @param {HTMLElement} parent
 * @param {string} code
 * @param {string} label
 * @param {(code: string) => void} onEdit
 */
export function createEditor(parent, code, label, onEdit) {
  const extensions = [
    lineNumbers(),
    EditorView.lineWrapping,
    history(),
    drawSelection(),
    highlightSpecialChars({ addSpecialChars: /\u00a0/ }),
    indentOnInput(),
    indentUnit.of("    "),
    bracketMatching(),
    pythonLanguage,
    syntaxHighlighting(classHighlighter),
    marksField,
    scrollInside,
    keymap.of([
      ...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"),
      ...historyKeymap,
      indentWithTab,
    ]),
    EditorState.phrases.of({
      Completions: say("Completions"),
      "Control character": say("Control character"),
      "Selection deleted": say("Selection deleted"),
    }),
    EditorView.contentAttributes.of({
      "aria-label": say("{label}. Tab indents or completes; press Escape and then Tab to leave.", {
        label,
      }),
      tabindex: "0",
    }),
    EditorView.updateListener.of(({ docChanged, transactions, state }) => {
      if (docChanged && !transactions.some((each) => each.annotation(fromOutside)))
        onEdit(state.doc.toString());
    }),
  ];
  const view = new EditorView({ parent, state: EditorState.create({ doc: code, extensions }) });
  return {
    /**
     * Changes only what differs, so the cursor stays put when another tab types.
     * @param {string} text
     */
    setCode(text) {
      const old = view.state.doc.toString();
      if (old === text) return;
      const changes = difference(old, text);
      view.dispatch({ changes, annotations: [fromOutside.of(true), isolateHistory.of("full")] });
    },
    /** @param {Marks} marks */
    mark: (marks) => view.dispatch({ effects: setMarks.of(marks) }),
    /** @param {number} number */
    goToLine(number) {
      const anchor = lineOf(view.state.doc, number).to;
      view.dispatch({ selection: { anchor }, scrollIntoView: true });
      view.focus();
    },
    /**
     * Brings a place into sight, with as much from `top` on as fits. The page itself stays put.
     * @param {number} at
     */
    reveal(at = view.state.selection.main.head, top = at) {
      const range = EditorSelection.range(top, at);
      view.dispatch({ effects: EditorView.scrollIntoView(range, { xMargin: INSIDE_ONLY }) });
    },
    /** @param {number} anchor @param {number} head */
    select: (anchor, head) => view.dispatch({ selection: { anchor, head } }),
    /** @param {number} number */
    startOf: (number) => lineOf(view.state.doc, number).from,
    focus() {
      view.dispatch({ scrollIntoView: true });
      view.focus();
    },
    /** @param {import("@codemirror/state").Extension} extension */
    extend: (extension) => view.dispatch({ effects: StateEffect.appendConfig.of(extension) }),
    destroy: () => view.destroy(),
  };
}
