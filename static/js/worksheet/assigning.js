/** The teacher's controls: which tasks, how far they are open, until when, and from which sheet. */

import { html, nothing } from "lit-html";
import { choiceField } from "../fields.js";
import { fetchJson } from "../http.js";
import { _ } from "../i18n.js";
import { fieldOf, openDialog, toast } from "../ui.js";
import { cost } from "./words.js";

/** @import { Board } from "./board.js" */

/** @param {Board} board */
export function assigningView(board) {
  const { plan, tasks } = board;
  if (!plan) return nothing;
  const assign = (/** @type {object} */ change) => board.ask("sheet_assign", change);
  const last = plan.open_up_to;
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
  /** @param {SubmitEvent} event */
  const setDeadline = (event) => {
    event.preventDefault();
    const typed = String(new FormData(/** @type {HTMLFormElement} */ (event.target)).get("due"));
    assign({ deadline: typed ? new Date(typed).getTime() / 1000 : null });
  };
  return html`<div class="field">
      <span>${cost(tasks)}</span>
      <div class="row">
        <button @click=${() => chooseTasks(board)}>${_("Choose tasks…")}</button>
        <button @click=${() => changeSheet(board)}>${_("Use another sheet…")}</button>
      </div>
    </div>
    <div class="row">
      ${pacing}
      <button class="primary" ?hidden=${!next} @click=${() => assign({ open_up_to: next?.number })}>
        ${_("Open task {number}", { number: next?.number ?? 0 })}
      </button>
    </div>
    <form class="row" @submit=${setDeadline}>
      <label class="field">${_("Deadline")}<input name="due" type="datetime-local" .value=${localTime(plan.deadline)} /></label>
      <button>${_("Set deadline")}</button>
      <button type="button" class="quiet" ?hidden=${plan.deadline === null} @click=${() => assign({ deadline: null })}>
        ${_("No deadline")}
      </button>
    </form>`;
}

/** As a datetime-local field holds it. @param {number | null} seconds */
function localTime(seconds) {
  if (seconds === null) return "";
  const offset = new Date(seconds * 1000).getTimezoneOffset() * 60;
  return new Date((seconds - offset) * 1000).toISOString().slice(0, 16);
}

/** @param {Board} board */
function chooseTasks(board) {
  const dialog = openDialog(_("Choose the tasks"));
  const { tasks = [], left_out = [] } = board.plan ?? {};
  const leftOut = new Set(left_out.filter((id) => tasks.some((task) => task.id === id)));
  const save = async () => {
    if ((await board.ask("sheet_assign", { left_out: [...leftOut] })).ok) dialog.close();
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

/** @param {Board} board */
function changeSheet(board) {
  const dialog = openDialog(_("Use another sheet"));
  /** @param {FormData | object} body */
  const send = async (body) => {
    draw(_("Checking that every task can be solved…"));
    const { error } = await fetchJson(`/c/${board.code}/teacher/worksheet/sheet.toml`, body);
    if (error) return draw(error.message, "problem");
    dialog.close();
    toast(_("The class now has this sheet."));
  };
  /** @param {Event} event */
  const upload = (event) => {
    const field = fieldOf(event);
    const body = new FormData();
    body.set("file", field.files?.[0] ?? "");
    // Otherwise choosing the same file again, once it is mended, would go unnoticed.
    field.value = "";
    send(body);
  };
  const draw = (message = "", kind = "") =>
    dialog.show(html`<p>${_("A sheet is a TOML file. Download this one, change it in a text editor, and upload it. Work on tasks that stay the same is kept.")}</p>
      <div class="row">
        <a class="button" href="${location.pathname}/sheet.toml" download>${_("Download this sheet")}</a>
        <button ?hidden=${board.plan?.built_in} @click=${() => send({ built_in: true })}>${_("Go back to the built-in sheet")}</button>
      </div>
      <label class="field">${_("Upload a sheet")}<input type="file" accept=".toml,.txt" @change=${upload} /></label>
      <div role="status">${message ? html`<p class="notice ${kind}">${message}</p>` : nothing}</div>`);
  draw();
}
