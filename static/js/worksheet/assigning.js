/** The teacher's controls: which tasks, how far they are open, until when, and from which sheet. */

import { html, nothing } from "lit-html";
import { confirmed, onSubmit } from "../shared/actions.js";
import { choiceField } from "../shared/fields.js";
import { _, dateText } from "../shared/i18n.js";
import { openDialog } from "../shared/ui.js";
import { changeSheet } from "./uploading.js";
import { cost } from "./words.js";

/** @import { ClassProgress } from "./class-progress.js" */

/** @param {ClassProgress} progress */
export function assigningView(progress) {
  const { assigned, tasks } = progress;
  if (!assigned) return nothing;
  const assign = (/** @type {object} */ change) => progress.ask("sheet_assign", change);
  const last = assigned.open_up_to;
  const next = last === null ? undefined : tasks.find(({ number }) => number > last);
  // Keys that look like numbers would be put first.
  const paces = Object.fromEntries([
    ["all", _("All of them")],
    ["to 0", _("None yet")],
    ...tasks.map(({ number }) => [`to ${number}`, _("Up to task {number}", { number })]),
  ]);
  const lastOpen = tasks.findLast(({ number }) => number <= (last ?? 0))?.number ?? 0;
  const pace = (/** @type {string} */ key) =>
    assign({ open_up_to: key === "all" ? null : Number(key.slice(3)) });
  const present = last === null ? "all" : `to ${lastOpen}`;
  const pacing = choiceField(_("Open tasks"), present, paces, pace);
  const setDeadline = onSubmit(async ({ due }) => {
    const deadline = due ? new Date(due).getTime() / 1000 : null;
    if (deadline !== null && deadline <= progress.now) {
      const warning = _("{date} is in the past, so answers will stop being taken at once.", {
        date: dateText(deadline),
      });
      if (!(await confirmed(_("Stop taking answers"), warning))) return;
    }
    assign({ deadline });
  });
  return html`<div class="field">
      <span>${cost(tasks)}</span>
      <div class="row">
        <button @click=${() => chooseTasks(progress)}>${_("Choose tasks…")}</button>
        <button @click=${() => changeSheet(progress)}>${_("Use another sheet…")}</button>
      </div>
    </div>
    <div class="row">
      ${pacing}
      <button class="primary" ?hidden=${!next} @click=${() => assign({ open_up_to: next?.number })}>
        ${_("Open task {number}", { number: next?.number ?? 0 })}
      </button>
    </div>
    <form class="row" @submit=${setDeadline}>
      <label class="field">${_("Deadline")}<input name="due" type="datetime-local" .value=${localTime(assigned.deadline)} /></label>
      <button>${_("Set deadline")}</button>
      <button type="button" class="quiet" ?hidden=${assigned.deadline === null} @click=${() => assign({ deadline: null })}>
        ${_("Remove the deadline")}
      </button>
      <p class="small" id="deadline-state" role="status">${deadlineState(progress)}</p>
    </form>`;
}

/** @param {ClassProgress} progress */
function deadlineState({ assigned, now }) {
  if (assigned?.ended) return html`<strong class="bad">${_("This class has ended.")}</strong>`;
  if (!assigned || assigned.deadline === null)
    return html`<span class="muted">${_("No deadline is set.")}</span>`;
  const date = dateText(assigned.deadline);
  return assigned.deadline > now
    ? html`<strong>${_("Answers are taken until {date}.", { date })}</strong>`
    : html`<strong class="bad">${_("The deadline passed on {date}. No answers are taken.", { date })}</strong>`;
}

/** As a datetime-local field holds it. @param {number | null} seconds */
function localTime(seconds) {
  if (seconds === null) return "";
  const offset = new Date(seconds * 1000).getTimezoneOffset() * 60;
  return new Date((seconds - offset) * 1000).toISOString().slice(0, 16);
}

/** @param {ClassProgress} progress */
function chooseTasks(progress) {
  const dialog = openDialog(_("Choose the tasks"));
  const { tasks = [], left_out = [] } = progress.assigned ?? {};
  const leftOut = new Set(left_out.filter((id) => tasks.some((task) => task.id === id)));
  const save = async () => {
    if ((await progress.ask("sheet_assign", { left_out: [...leftOut] })).ok) dialog.close();
  };
  const draw = () => {
    const boxes = tasks.map((task) => {
      const toggle = () => {
        if (!leftOut.delete(task.id)) leftOut.add(task.id);
        draw();
      };
      return html`<div class="spread">
        <label class="check"><input type="checkbox" .checked=${!leftOut.has(task.id)} @change=${toggle} />${task.number}. ${task.title}</label>
        <span class="small muted">${cost([task])}</span>
      </div>`;
    });
    dialog.show(html`<div>${boxes}</div>
      <div class="spread">
        <strong>${cost(tasks.filter(({ id }) => !leftOut.has(id)))}</strong>
        <button class="primary" @click=${save}>${_("Assign these")}</button>
      </div>`);
  };
  draw();
}
