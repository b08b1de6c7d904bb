// What a failing test did: its call or its line, and the values.
import { html } from "lit";

/** @param {Partial<Test>} test @param {string} whose what their own value is called */
export function rowsOf({ rows, call, expected, got, answer }, whose) {
  const all = rows ?? Object.entries({ call, expected, got: got ?? answer });
  return all.flatMap(([term, text]) => (text ? [[term === "got" ? whose : term, text]] : []));
}

/** @param {Partial<Test>} test */
export const comparison = (test, whose = "yours") =>
  html`<dl class="comparison">
    ${rowsOf(test, whose).map(
      ([term, text]) =>
        html`<dt>${term}</dt>
          <dd><pre>${text}</pre></dd>`,
    )}
  </dl>`;
