/** The fields of the open task, and what came of handing them in. */

import { html, nothing } from "lit-html";
import { _ } from "../i18n.js";
import { byId } from "../page.js";
import { fieldOf } from "../ui.js";
import { pointsText, score } from "./words.js";

/** @import { Sheet } from "./sheet.js" */
/** @import { Field, Task } from "./types.js" */

const LONGEST_TEXT = 10_000;

/** @param {Sheet} sheet */
export function answerView(sheet) {
  const { task, state, lab } = sheet;
  if (!task || !state) return nothing;
  const locked = task.final || state.closed !== null;
  const finished = task.status === "done" || task.status === "unmarked";
  // Of the tasks that are done, only one counted in clicks can be bettered.
  const isOver = locked || (task.status === "done" && !task.given.target);
  const next = state.tasks.find((each) => each.open && each.number > task.number);
  /** @param {Event} event */
  const submit = async (event) => {
    event.preventDefault();
    if (sheet.busy) return;
    await sheet.handIn();
    byId("answer").scrollIntoView({ block: "nearest" });
    // The button of a finished task goes, and would take the keyboard's place with it.
    if (byId("hand-in").hidden) document.getElementById("next-task")?.focus();
  };
  const turn = async () => {
    await sheet.open(next?.id);
    byId("task-title").focus();
  };
  const onward = next
    ? html`<button type="button" class="primary" id="next-task" @click=${turn}>${_("Next task")}</button>`
    : html`<a class="button" href="${location.pathname}/report">${_("See your report")}</a>`;
  const waiting = task.shows.includes("inspector") && state.waiting_for.length > 0;
  return html`<form class="stack tight" @submit=${submit}>
    <fieldset class="answer-fields" ?disabled=${locked} ?hidden=${!task.fields.length}>
      ${task.fields.map((each) => field(sheet, each))}
    </fieldset>
    <div id="feedback" class="stack tight" role="status">${feedback(sheet, task)}</div>
    <div class="row">
      <button id="hand-in" class=${finished || task.worth === 0 ? "" : "primary"} aria-disabled=${sheet.busy}
        ?hidden=${isOver || (task.given.automatic && !sheet.refusal)}>${buttonLabel(task)}</button>
      ${finished || task.worth === 0 ? onward : nothing}
      <button type="button" class="quiet" ?hidden=${task.concealed || task.by_teacher} ?disabled=${lab.readOnly}
        @click=${() => sheet.resetLab()}>${_("Reset the lab")}</button>
    </div>
    <p class="small muted" ?hidden=${isOver && !waiting}>
      ${isOver ? nothing : footnote(sheet, task)}
      ${waiting ? _("The inspector opens after these tasks: {numbers}.", { numbers: state.waiting_for.join(", ") }) : nothing}
    </p>
  </form>`;
}

/** @param {Task} task */
function buttonLabel({ by_teacher, takes_run, fields }) {
  if (by_teacher) return _("Hand in");
  return takes_run && !fields.length ? _("Hand in this run") : _("Check my answer");
}

/** @param {Sheet} sheet @param {Field} field */
function field(sheet, { name, label, type, choices }) {
  const value = sheet.values[name] ?? "";
  const keep = (/** @type {Event} */ event) => sheet.type(name, fieldOf(event).value);
  if (type === "text") {
    return html`<label class="field long">${label}
      <textarea name=${name} rows="11" maxlength=${LONGEST_TEXT} .value=${value} @input=${keep}></textarea>
    </label>`;
  }
  if (type === "choice") {
    const isLong = choices.some(([, text]) => text.length > 3);
    return html`<fieldset class="choices ${isLong ? "long" : ""}">
      <legend>${label}</legend>
      ${choices.map(
        ([key, text]) => html`<label class="check">
          <input type="radio" name=${name} value=${key} .checked=${key === value} @change=${keep} />${text}
        </label>`,
      )}
    </fieldset>`;
  }
  // A phone's decimal keypad has no minus, slash or percent sign, so the full one is left to it.
  return html`<label class="field">${label}
    <input name=${name} autocomplete="off" maxlength="60" placeholder=${type === "share" ? "%" : ""}
      .value=${value} @input=${keep} />
  </label>`;
}

/** @param {Sheet} sheet @param {Task} task */
function feedback({ refusal }, task) {
  const last = task.attempts.at(-1);
  const earned = task.earned !== null && (last?.right || task.mark !== null);
  const points = earned ? html`<strong>${score(task.earned ?? 0, task.points)}</strong>` : nothing;
  if (refusal) return html`<p class="notice">${refusal}</p>`;
  if (task.mark !== null) {
    return html`<p class="notice success prose">${_("Your teacher’s mark:")} ${points} ${task.comment}</p>`;
  }
  if (!last) return nothing;
  return html`<p class="notice ${last.right ? "success" : "problem"}">${last.words} ${points}</p>`;
}

/** @param {Sheet} sheet @param {Task} task */
function footnote(sheet, task) {
  if (task.by_teacher) {
    if (task.id in sheet.unsent) return _("Saving your draft…");
    const handedIn = task.attempts.at(-1)?.values.text;
    return sheet.values.text && sheet.values.text !== handedIn
      ? _("Your draft is saved, but not handed in.")
      : nothing;
  }
  if (task.given.automatic) return _("Each run is handed in as it ends.");
  if (task.worth === null) return _("Try as often as you like: it costs no points.");
  if (task.worth === 0) return _("No points are left for this task, but you can still solve it.");
  return task.wrong
    ? _("Points for a right answer now: {points}.", { points: pointsText(task.worth) })
    : _("Each wrong answer costs part of the points.");
}
