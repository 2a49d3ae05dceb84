/** The fields of the open task, and what came of handing them in. */

import { html, nothing } from "lit-html";
import { _ } from "../shared/i18n.js";
import { byId } from "../shared/page.js";
import { fieldOf } from "../shared/ui.js";
import { answers } from "./question.js";
import { pointsText, score } from "./words.js";

/** @import { Sheet } from "./sheet.js" */
/** @import { Field, Task } from "./types.js" */

const LONGEST_TEXT = 10_000;

/** @param {Sheet} sheet */
export function answerView(sheet) {
  const { task, state, lab } = sheet;
  if (!task || !state) return nothing;
  const locked = sheet.isLocked;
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
    ${otherVersion(sheet, task)}
    <div id="feedback" class="stack tight" role="status">${feedback(sheet, task)}</div>
    <div class="row">
      <button id="hand-in" class=${finished || task.worth === 0 ? "" : "primary"} aria-disabled=${sheet.busy}
        ?hidden=${isOver || (task.given.automatic && !sheet.refusal)}>${buttonLabel(task)}</button>
      ${finished || task.worth === 0 ? onward : nothing}
      <button type="button" class="quiet" ?hidden=${task.concealed || task.by_teacher} ?disabled=${lab.readOnly}
        @click=${() => sheet.taskLab.load({ setup: task.setup })}>${_("Reset the lab")}</button>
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
          <input type="radio" name=${name} value=${key} .checked=${key === value} @change=${keep} /><span>${text}</span>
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

/** Text that is not in the fields, and must not vanish. @param {Sheet} sheet @param {Task} task */
function otherVersion(sheet, task) {
  const typed = sheet.unsent?.values;
  const handedIn = task.attempts.at(-1)?.values;
  if (sheet.isLocked && task.by_teacher && handedIn && handedIn.text !== sheet.values.text) {
    return html`<div class="notice stack tight other-version">
      <p>${_("The text above was not handed in. This is the version that counts:")}</p>${answers(task, handedIn)}
    </div>`;
  }
  if (!typed) return nothing;
  if (sheet.isLocked) {
    return html`<div class="notice stack tight other-version">
      <p>${_("This came too late to be saved. It is kept in this browser:")}</p>${answers(task, typed)}
    </div>`;
  }
  if (!sheet.hasConflict) return nothing;
  const both = () =>
    sheet.resolve({ text: `${task.draft.text}\n\n${typed.text}`.slice(0, LONGEST_TEXT) });
  const fitsBoth = task.by_teacher && `${task.draft.text}${typed.text}`.length < LONGEST_TEXT - 1;
  return html`<div class="notice problem stack tight other-version" role="alert">
    <p><strong>${_("This answer has been changed in another tab or on another device.")}</strong> ${_("The saved version is:")}</p>
    ${answers(task, task.draft)}
    <div class="row">
      <button type="button" @click=${() => sheet.resolve(null)}>${_("Use the saved version")}</button>
      <button type="button" @click=${() => sheet.resolve(typed)}>${_("Keep mine")}</button>
      <button type="button" ?hidden=${!fitsBoth} @click=${both}>${_("Keep both")}</button>
    </div>
  </div>`;
}

/** @param {Sheet} sheet @param {Task} task */
function feedback({ refusal, isLocked }, task) {
  const comment = task.comment
    ? html`<p class="notice prose"><strong>${_("Teacher’s comment:")}</strong> ${task.comment}</p>`
    : nothing;
  return [refusal ? html`<p class="notice">${refusal}</p>` : result(task, isLocked), comment];
}

/** @param {Task} task @param {boolean} isLocked */
function result(task, isLocked) {
  const last = task.attempts.at(-1);
  const earned = task.earned !== null && (last?.right || task.mark !== null);
  const points = earned ? html`<strong>${score(task.earned ?? 0, task.points)}</strong>` : nothing;
  if (task.mark !== null)
    return html`<p class="notice success">${_("Your teacher’s mark:")} ${points}</p>`;
  if (task.not_handed_in && task.status === "unmarked") {
    return html`<p class="notice">${_("You did not hand this in, but your teacher will see your draft.")}</p>`;
  }
  if (!last) return nothing;
  if (task.by_teacher && isLocked) return html`<p class="notice success">${_("Handed in.")}</p>`;
  const words = task.counts
    ? last.words
    : _("It is in your report. With no class, nobody marks it here.");
  return html`<p class="notice ${last.right ? "success" : "problem"}">${words} ${points}</p>`;
}

/** @param {Sheet} sheet @param {Task} task */
function footnote(sheet, task) {
  if (task.by_teacher) {
    if (sheet.hasConflict) return nothing;
    if (sheet.unsent && sheet.draftProblem)
      return `${_("Your draft is not saved yet.")} ${sheet.draftProblem}`;
    if (sheet.unsent) return _("Saving your draft…");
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
