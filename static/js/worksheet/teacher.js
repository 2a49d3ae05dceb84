/** The entry of the teacher's worksheet page: the live table, and what stands beside it. */

import { html, nothing, render } from "lit-html";
import { rejoinNote } from "../classroom/attendance.js";
import { excelChoice } from "../shared/downloads.js";
import { _, ngettext } from "../shared/i18n.js";
import { byId, page } from "../shared/page.js";
import { latestOnly } from "../shared/ui.js";
import { assigningView } from "./assigning.js";
import { ClassProgress } from "./class-progress.js";
import { openWork } from "./marking.js";
import { cost, pointsText, SIGNS, statusName, totalEarned } from "./words.js";

/** @import { GuidedTask } from "./class-progress.js" */
/** @import { Row, Status } from "./types.js" */

const DRAW_INTERVAL = 200;
const CLOCK_INTERVAL = 30_000;

render(excelChoice(), byId("excel"));
const progress = new ClassProgress(page.data.code);

function tableView() {
  const { tasks } = progress;
  const rows = [...progress.students.values()];
  if (!rows.length) return html`<p class="muted">${_("No student has joined yet.")}</p>`;
  const last = progress.assigned?.open_up_to ?? Number.POSITIVE_INFINITY;
  /** @param {GuidedTask} task */
  const head = ({ id, number, title }) => html`<th scope="col">
    <button class="quiet ${number > last ? "shut" : ""}" title=${title} aria-label="${number}. ${title}"
      aria-pressed=${id === progress.chosen?.id} @click=${() => progress.choose(id)}>${number}</button></th>`;
  /** @param {GuidedTask} task */
  const finished = ({ id }) =>
    rows.filter(({ cells }) => ["done", "unmarked"].includes(cells[id]?.status)).length;
  const key = /** @type {Status[]} */ (["done", "wrong", "begun", "unmarked"]).map(
    (status) => html`<span>${SIGNS[status]} ${statusName({ status })}</span>`,
  );
  return html`<div class="table-scroll" tabindex="0" role="group" aria-label=${_("Students by tasks")}>
    <table class="marks">
      <thead><tr><th scope="col">${_("Name")}</th>${tasks.map(head)}<th scope="col">${_("Total")}</th></tr></thead>
      <tbody>${rows.map((row) => rowView(row, tasks))}</tbody>
      <tfoot><tr><th scope="row">${_("Finished")}</th>${tasks.map((task) => html`<td>${finished(task)}</td>`)}<td></td></tr></tfoot>
    </table></div>
    <p class="key small muted">${key}<span>✎! ${_("a draft, not handed in")}</span><span>↻ ${_("joined on a classmate’s browser")}</span><span>${_("After ✓ come the points, after ✕ the wrong attempts. A ring marks the open task.")}</span></p>`;
}

/** @param {Row} row @param {GuidedTask[]} tasks */
function rowView(row, tasks) {
  const [name, note] = [progress.nameOf(row), rejoinNote(progress, row)];
  const rejoined = html` <span role="img" title=${note} aria-label=${note}>↻</span>`;
  /** @param {GuidedTask} task */
  const cell = (task) => {
    const { status = "new", earned = 0, wrong = 0, not_handed_in } = row.cells[task.id] ?? {};
    const figure = {
      done: pointsText(earned ?? 0),
      wrong,
      unmarked: not_handed_in ? "!" : "",
      new: "",
      begun: "",
    }[status];
    const words = statusName({ status, not_handed_in });
    return html`<td><button class="status ${status}" aria-current=${row.task === task.id ? "step" : nothing}
      aria-label="${name}, ${task.number}: ${words} ${figure}" title=${words}
      @click=${() => openWork(progress, row, task)}>${SIGNS[status]}${figure}</button></td>`;
  };
  return html`<tr>
    <th scope="row"><a href="${location.pathname}/reports?student=${row.id}">${name}</a>${note ? rejoined : nothing}</th>
    ${tasks.map(cell)}
    <td><strong>${pointsText(totalEarned(tasks.map(({ id }) => row.cells[id])))}</strong></td>
  </tr>`;
}

function attentionView() {
  const { stuck, unmarked } = progress;
  const items = stuck.map(({ row, task, wrong, minutes }) => {
    const tries = wrong ? `, ${ngettext("{n} wrong attempt", "{n} wrong attempts", wrong)}` : "";
    return html`<li>
      <button class="link" @click=${() => openWork(progress, row, task)}>${progress.nameOf(row)}</button>
      <span class="small muted">${_("task {number}, {minutes} min", { number: task.number, minutes })}${tries}</span>
    </li>`;
  });
  const markFirst = () => openWork(progress, unmarked[0].row, unmarked[0].task);
  return html`<button class="primary" id="mark-next" ?hidden=${!unmarked.length} @click=${markFirst}>
      ${ngettext("Mark {n} written answer", "Mark {n} written answers", unmarked.length)}
    </button>
    <h2>${_("Who is stuck")}</h2>
    ${items.length ? html`<ul class="listed" id="stuck">${items}</ul>` : html`<p class="small muted">${_("Nobody, for now.")}</p>`}`;
}

function chosenView() {
  const task = progress.chosen;
  if (!task) return html`<p class="muted">${_("No task is assigned.")}</p>`;
  const mistakes = progress.mistakes.map(
    ({ students, hint, typed }) => html`<li>
      <strong>${ngettext("{n} student", "{n} students", students)}</strong> ${hint}
      <span class="small muted figures">${typed.map(([text, count]) => html`<code>${text}</code> ×${count} `)}</span>
    </li>`,
  );
  const common = html`<h3>${_("Commonest wrong answers")}</h3>
    ${mistakes.length ? html`<ul class="listed" id="mistakes">${mistakes}</ul>` : html`<p class="small muted">${_("None so far.")}</p>`}`;
  // The guide stays folded, since this page may be on the projector.
  return html`<div><h2>${task.number}. ${task.title}</h2><p class="small muted">${cost([task])}</p></div>
    ${task.by_teacher ? nothing : common}
    <details><summary>${_("Marking guide")}</summary><p class="prose small">${task.guide}</p></details>`;
}

const draw = latestOnly(async () => {
  if (!progress.assigned) return;
  byId("sheet-title").textContent = progress.assigned.title;
  render(assigningView(progress), byId("assigning"));
  render(tableView(), byId("table"));
  render(attentionView(), byId("attention"));
  render(chosenView(), byId("chosen"));
  await new Promise((resolve) => setTimeout(resolve, DRAW_INTERVAL));
});
progress.addEventListener("change", () => draw());
setInterval(draw, CLOCK_INTERVAL);
