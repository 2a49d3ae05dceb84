/** The dialog in which a teacher reads one student's work on a task, and marks it. */

import { html, nothing } from "lit-html";
import { rejoinNote } from "../classroom/attendance.js";
import { oneAtATime, onSubmit } from "../shared/actions.js";
import { readNumber } from "../shared/fields.js";
import { _, editable } from "../shared/i18n.js";
import { request } from "../shared/socket.js";
import { openDialog, toast } from "../shared/ui.js";
import { answers } from "./question.js";
import { pointsText } from "./words.js";
import { workView } from "./work.js";

/** @import { ClassProgress } from "./class-progress.js" */
/** @import { Heading, Row, Task } from "./types.js" */

/** @param {ClassProgress} progress @param {Row} row @param {Heading} heading @returns {Promise<Task | undefined>} */
async function fetchWork(progress, row, heading) {
  return (await progress.ask("sheet_work", { student: row.id, task: heading.id })).task;
}

export const openWork = oneAtATime(
  async (
    /** @type {ClassProgress} */ progress,
    /** @type {Row} */ row,
    /** @type {Heading} */ heading,
  ) => {
    const task = await fetchWork(progress, row, heading);
    if (task) showWork(progress, row, task);
  },
);

/** @param {ClassProgress} progress @param {Row} row @param {Task} first @param {string[]} earlier */
function showWork(progress, row, first, earlier = []) {
  const dialog = openDialog(progress.nameOf(row), { wide: true });
  let task = first;
  // An answer that gets only a comment stays in the queue, and must not come round again.
  const seen = [...earlier, `${row.id} ${task.id}`];
  const following = () =>
    first.status === "unmarked" &&
    progress.unmarked.find((each) => !seen.includes(`${each.row.id} ${each.task.id}`));

  const save = onSubmit(async (fields) => {
    const [typed, comment] = [fields.points.trim(), fields.comment.trim()];
    const points = typed ? readNumber(_("Points"), typed) : null;
    if (Number.isNaN(points)) return;
    if (task.status === "unmarked" && !typed && comment === task.comment) {
      return toast(_("Type the points, or a comment."));
    }
    const mark = { student: row.id, task: task.id, points, comment, replaces: task.versions.mark };
    const { error } = await request("sheet_mark", { code: progress.code, ...mark });
    if (error?.code === "stale") task = (await fetchWork(progress, row, task)) ?? task;
    if (error?.code === "stale") dialog.focusTitle();
    if (error) return draw(error.message);
    const next = following();
    // This dialog stays until the next is ready, so that a second Enter meets no other control.
    const nextTask = next && (await fetchWork(progress, next.row, next.task));
    dialog.close();
    if (next && nextTask) showWork(progress, next.row, nextTask, seen);
  });

  function draw(problem = "") {
    const wrong = task.attempts
      .filter(({ right }) => !right)
      .map(
        ({ values, words }) => html`<li>${answers(task, values)}<p class="muted">${words}</p></li>`,
      );
    const note = rejoinNote(progress, row);
    dialog.show(html`${problem ? html`<p class="notice problem" role="alert">${problem}</p>` : nothing}
      ${task.not_handed_in ? html`<p class="notice">${_("This is a saved draft. It was not handed in.")}</p>` : nothing}
      ${note ? html`<p class="notice">↻ ${note}</p>` : nothing}
      <div class="marking">
        ${workView(task, "report")}
        <form class="stack" @submit=${save}>
          <label class="field">${_("Points, out of {points}", { points: pointsText(task.points) })}
            <input name="points" inputmode="decimal" autocomplete="off" .value=${task.mark === null ? "" : editable(task.mark)} />
          </label>
          ${task.by_teacher ? nothing : html`<p class="small muted">${_("Leave it empty to keep the automatic mark.")}</p>`}
          <label class="field">${_("Comment for the student")}
            <textarea name="comment" rows="4" maxlength="2000" .value=${task.comment}></textarea>
          </label>
          <button class="primary" data-once>${following() ? _("Save and mark the next") : _("Save the mark")}</button>
          ${wrong.length ? html`<h3>${_("Wrong attempts")}</h3><ol class="listed small">${wrong}</ol>` : nothing}
        </form>
      </div>`);
    if (problem) dialog.element.scrollTo(0, 0);
  }
  draw();
  if (task.by_teacher) dialog.element.querySelector("input")?.focus({ preventScroll: true });
}
