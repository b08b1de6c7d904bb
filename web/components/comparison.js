// What a failing test did: its call or its line, and the values.
import { html } from "lit";
import { say, wording } from "../words.js";

/** What a row may be called. @type {Record<string, string>} */
const TERMS = {
  call: wording("call"),
  test: wording("test"),
  values: wording("values"),
  error: wording("error"),
  expected: wording("expected"),
  got: wording("got"),
  yours: wording("yours"),
  answer: wording("answer"),
};

/** @param {Partial<Test>} test @param {string} whose which of `TERMS` their own value goes under */
export function rowsOf({ rows, call, expected, got, answer }, whose) {
  const all = rows ?? Object.entries({ call, expected, got: got ?? answer });
  return all.flatMap(([term, text]) => (text ? [[term === "got" ? whose : term, text]] : []));
}

/** @param {Partial<Test>} test */
export const comparison = (test, whose = "yours") =>
  html`<dl class="comparison">
    ${rowsOf(test, whose).map(
      ([term, text]) =>
        html`<dt>${say(TERMS[term] ?? term)}</dt>
          <dd><pre dir="auto">${text}</pre></dd>`,
    )}
  </dl>`;
