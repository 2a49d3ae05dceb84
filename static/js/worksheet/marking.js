/** The dialog in which a teacher reads one student's work on a task, and marks it. */

import { html, nothing } from "lit-html";
import { _, editable, parseNumber } from "../i18n.js";
import { openDialog, toast } from "../ui.js";
import { pointsText } from "./words.js";
import { answers, workView } from "./work.js";

/** @import { Board } from "./board.js" */
/** @import { Heading, Row, Task } from "./types.js" */

/** @param {Board} board @param {Row} row @param {Heading} heading */
export async function openWork(board, row, heading) {
  const dialog = openDialog(board.nameOf(row), { wide: true });
  const which = { student: row.id, task: heading.id };
  const answer = await board.ask("sheet_work", which);
  if (!answer.ok) return dialog.close();
  /** @type {Task} */
  const task = answer.task;
  const following = () =>
    board.unmarked.find((each) => each.row.id !== row.id || each.task.id !== task.id);

  /** @param {SubmitEvent} event */
  const save = async (event) => {
    event.preventDefault();
    const form = new FormData(/** @type {HTMLFormElement} */ (event.target));
    const typed = String(form.get("points")).trim();
    const points = typed ? parseNumber(typed) : null;
    if (Number.isNaN(points)) return toast(_("The points must be a number."));
    const mark = { ...which, points, comment: form.get("comment") };
    if (!(await board.ask("sheet_mark", mark)).ok) return;
    dialog.close();
    const next = task.status === "unmarked" && following();
    if (next) openWork(board, next.row, next.task);
  };

  const wrong = task.attempts
    .filter(({ right }) => !right)
    .map(
      ({ values, words }) => html`<li>${answers(task, values)}<p class="muted">${words}</p></li>`,
    );
  dialog.show(html`<div class="marking">
    ${workView(task, "report")}
    <form class="stack" @submit=${save}>
      <label class="field">${_("Points, out of {points}", { points: pointsText(task.points) })}
        <input name="points" inputmode="decimal" autocomplete="off" .value=${task.mark === null ? "" : editable(task.mark)} />
      </label>
      ${task.by_teacher ? nothing : html`<p class="small muted">${_("Leave it empty to keep the automatic mark.")}</p>`}
      <label class="field">${_("Comment for the student")}
        <textarea name="comment" rows="4" maxlength="2000" .value=${task.comment}></textarea>
      </label>
      <button class="primary">${task.status === "unmarked" && following() ? _("Save and mark the next") : _("Save the mark")}</button>
      ${wrong.length ? html`<h3>${_("Wrong attempts")}</h3><ol class="listed small">${wrong}</ol>` : nothing}
    </form>
  </div>`);
  if (task.by_teacher) dialog.element.querySelector("input")?.focus({ preventScroll: true });
}
