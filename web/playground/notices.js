// What a change could not settle: a question about a file, why it was refused, or why training ended.
import { html } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { select } from "../components/controls.js";
import { rich, sayRich } from "../components/text.js";
import { say, sayCount } from "../words.js";

/** @typedef {import("./model.js").PlaygroundModel} PlaygroundModel */
/** @typedef {import("./model.js").Ask & {answers?: Record<string, string>}} Ask */
/** @typedef {{name: string, numeric: boolean, input: boolean, idle: "constant" | "counter" | null, classify: boolean, fault: string}} Column */

/**
 * Nothing is chosen beforehand: a wrong guess would give wrong numbers without a word.
 * @param {PlaygroundModel} model
 * @param {Ask} ask
 */
function activationForm(model, { sizes = [], options }) {
  const submit = (/** @type {Event} */ { currentTarget }) => {
    const card = /** @type {Element} */ (currentTarget).closest(".card");
    const fields = [...(card?.querySelectorAll("select") ?? [])];
    if (fields.every((field) => field.reportValidity()))
      model.answer({ activations: fields.map((field) => field.value) });
  };
  return html`<p>
      ${say("This file holds weights, but not activations. Which one follows each layer?")}
    </p>
    <div class="offers">
      ${sizes.slice(1).map(
        (units, layer) =>
          html`<label
            ><span dir="ltr">${sizes[layer]} → ${units}</span>
            <select required>
              <option value="">${say("Choose…")}</option>
              ${options.map((name) => html`<option>${name}</option>`)}
            </select></label
          >`,
      )}<button class="primary" @click=${submit}>${say("Open")}</button>
    </div>`;
}

/** @param {Column} column */
const whyIdle = ({ name, idle }) =>
  idle === "constant"
    ? sayRich("`{name}` is the same in every row, so it is left out.", { name })
    : sayRich("`{name}` only numbers the rows, so it is left out.", { name });

/** @type {WeakMap<Ask, {target: number, classify: boolean, columns: number[]}>} */
const choices = new WeakMap();

/** @param {PlaygroundModel} model @param {Ask} ask */
function columnForm(model, ask) {
  /** @type {Column[]} */
  const all = ask.options;
  const { target: suggested = 0 } = ask;
  const choice = choices.get(ask) ?? {
    target: suggested,
    classify: all[suggested].classify,
    columns: all.flatMap((column, index) => (column.input ? index : [])),
  };
  const { target, classify, columns } = choice;
  const choose = (/** @type {object} */ part) => {
    choices.set(ask, { ...choice, ...part });
    model.changed();
  };
  const toggle = (/** @type {number} */ index) =>
    choose({ columns: [...all.keys()].filter((i) => columns.includes(i) !== (i === index)) });
  const box = (/** @type {Column} */ { name, numeric }, /** @type {number} */ index) =>
    index !== target && numeric
      ? html`<label class="field"
          ><input
            type="checkbox"
            .checked=${columns.includes(index)}
            @change=${() => toggle(index)}
          />${name}</label
        >`
      : null;
  const inUse = (/** @type {number} */ index) =>
    index === target ? !classify : columns.includes(index);
  const faults = all.filter((column, index) => column.fault && inUse(index));
  const texts = all.filter((column, index) => !column.numeric && index !== target);
  const unused = all.filter((column, i) => column.idle && i !== target && !columns.includes(i));
  /** @type {[boolean, string][]} */
  const kinds = [
    [true, say("as classes")],
    [false, say("as a number")],
  ];
  return html`<p>
      ${sayCount(ask.rows ?? 0, "The file has {count} row. It stays in this browser.", "The file has {count} rows. They stay in this browser.")}
    </p>
    <div class="offers">
      <strong>${say("Predict")}</strong>
      ${select(
        say("Target column"),
        all.map(({ name }, index) => [index, name]),
        target,
        (index) => choose({ target: index, classify: all[index].classify }),
      )}
      ${select(say("Kind of target"), all[target].numeric ? kinds : kinds.slice(0, 1), classify, (kind) => choose({ classify: kind }))}
    </div>
    <div class="offers columns" role="group" aria-label=${say("Input columns")}>
      <strong>${say("from the columns")}</strong>${all.map(box)}
    </div>
    ${unused.slice(0, 5).map((column) => html`<p class="soft">${whyIdle(column)}</p>`)}
    ${texts.slice(0, 5).map(({ fault }) => html`<p class="soft">${rich(fault)} ${say("That column cannot be an input.")}</p>`)}
    ${faults.slice(0, 5).map(({ fault }) => html`<p class="wrong">${rich(fault)} ${say("Correct the file, or leave the column out.")}</p>`)}
    <button class="primary" ?disabled=${faults.length > 0} @click=${() => model.answer(choice)}>
      ${say("Open")}
    </button>`;
}

/** @param {PlaygroundModel} model @param {Ask} ask */
function questionOf(model, ask) {
  if (ask.key === "activations") return activationForm(model, ask);
  if (ask.key === "columns") return columnForm(model, ask);
  if (ask.key === "gradient") {
    return html`<p class="wrong">
        ${say("Not training, because the gradient is wrong.")} ${rich(ask.text ?? "")}
      </p>
      <button @click=${() => model.playAnyway()}>${say("Train anyway")}</button>`;
  }
  const answer = (/** @type {string} */ value) =>
    model.answer({ answers: { ...ask.answers, [ask.key]: value } });
  return html`<p>${rich(ask.text ?? "")}</p>
    <div class="offers">
      ${ask.options.map(([value, label]) => html`<button @click=${() => answer(value)}>${rich(label)}</button>`)}
    </div>`;
}

/** @param {PlaygroundModel} model */
export function notices(model) {
  const { question, refusal, diverged } = model;
  const card = (/** @type {unknown} */ content, /** @type {string} */ label) =>
    html`<div class="card notice" role="alert">
      ${content}
      ${model.kept ? html`<button @click=${() => model.dismiss()}>${label}</button>` : null}
    </div>`;
  if (question) return keyed(question, card(questionOf(model, question.ask), say("Cancel")));
  if (refusal) return card(html`<p class="wrong">${rich(refusal)}</p>`, say("Dismiss"));
  if (!diverged) return null;
  return card(
    html`<p class="wrong">${diverged}</p>
      <button class="primary" @click=${() => model.undo()}>${say("Undo this run")}</button>`,
    say("Dismiss"),
  );
}
