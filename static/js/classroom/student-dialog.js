/** One student, as the teacher sees them: their live grid, their runs, and their name and group. */

import { html, nothing } from "lit-html";
import { confirmed, onSubmit } from "../shared/actions.js";
import { _ } from "../shared/i18n.js";
import { socket } from "../shared/socket.js";
import { fieldOf, openDialog } from "../shared/ui.js";
import { rejoinNote } from "./attendance.js";
import { nameField, openPrivateLink } from "./dialog-parts.js";
import { RunList } from "./run-list.js";
import { personalCode } from "./sign-out.js";
import { TileGrid } from "./tile-grid.js";
import { statusWords } from "./wall.js";

/** @import { Student, Teaching } from "./teaching.js" */

/** @param {Teaching} teaching @param {Student} student */
export function openStudent(teaching, student) {
  const { lab, code } = teaching;
  const grid = new TileGrid();
  const listening = new AbortController();
  const name = teaching.nameOf(student);
  const dialog = openDialog(name, { wide: true, onClose: () => listening.abort() });
  const list = new RunList(teaching, student.id, draw);

  const heardOfRuns = (/** @type {{students: number[]}} */ { students }) =>
    students.includes(student.id) && list.fetch();
  socket.on("class_results", heardOfRuns);
  listening.signal.addEventListener("abort", () => socket.off("class_results", heardOfRuns));
  const drawGrid = () => student.tile && grid.draw(student.tile);
  teaching.addEventListener("wall", drawGrid, { signal: listening.signal });

  /** @param {number | null} run null for the one in their lab now @param {boolean} toEveryone */
  async function replay(run, toEveryone) {
    if (!(await lab.act("class_replay", { code, student: student.id, run })).ok) return;
    dialog.close();
    location.hash = "lab-view";
    if (toEveryone && !teaching.isPresenting) await teaching.present(true);
    lab.session.play();
  }
  /** @param {number | null} run */
  const actions = (run) => html`<button @click=${() => replay(run, false)}>${_("Replay")}</button>
    <button ?hidden=${teaching.state?.ended} @click=${() => replay(run, true)}>${_("Show to everyone")}</button>`;

  const rename = async (/** @type {object} */ fields) =>
    (await teaching.ask("class_rename", { student: student.id, ...fields })).ok && dialog.close();
  const giveLink = () =>
    openPrivateLink(
      code,
      student.id,
      _("A link back to their work"),
      _("Give this to {name}, to open on their new device.", { name }),
    );
  let shownCode = "";
  async function showCode() {
    shownCode = (await teaching.ask("class_personal_code", { student: student.id })).personal_code;
    draw();
  }
  async function signOut() {
    const message = { student: student.id, new_code: false };
    const choose = (/** @type {Event} */ event) =>
      Object.assign(message, { new_code: fieldOf(event).checked });
    const consequence = html`${_("{name} keeps all their work, and can come back with their personal code.", { name })}
      <label class="check"><input type="checkbox" @change=${choose} />${_("Change that code too, since someone else knows it")}</label>`;
    if (!(await confirmed(_("Sign their devices out"), consequence))) return;
    if ((await teaching.ask("class_sign_out", message)).ok && message.new_code) await showCode();
  }
  async function remove() {
    const consequence = _("{name} and all their work will be deleted from this class.", { name });
    if (!(await confirmed(_("Remove from the class"), consequence))) return;
    if ((await teaching.ask("class_remove", { student: student.id })).ok) dialog.close();
  }

  function draw() {
    const anonymous = teaching.state?.anonymous;
    const status = statusWords(
      teaching.status(student),
      teaching.now - (student.tile?.at ?? 0),
      student.page,
    );
    const about = anonymous ? [status] : [student.group, student.partner, status];
    const note = rejoinNote(teaching, student);
    const renaming = html`<details>
      <summary>${_("Rename")}</summary>
      <form class="stack tight" @submit=${onSubmit(rename)}>
        ${nameField(_("Name"), "name", student.name)}
        ${nameField(_("Group or student number (optional)"), "group", student.group)}
        ${nameField(_("Partner at this computer (optional)"), "partner", student.partner)}
        <button class="primary">${_("Save")}</button>
      </form>
    </details>`;
    dialog.show(html`<div class="student-view">
      <div class="stack">
        <h3>${_("On their screen")}</h3>
        ${grid.element}
        <p class="muted small" ?hidden=${!about.some(Boolean)}>${about.filter(Boolean).join(" · ")}</p>
        <div class="row" id="live-actions">${student.tile ? actions(null) : nothing}</div>
        ${note ? html`<p class="notice">↻ ${note}</p>` : nothing}
        ${anonymous ? nothing : renaming}
        ${shownCode ? html`<p>${personalCode(shownCode)}</p>` : html`<button class="link" @click=${showCode}>${_("Show their personal code")}</button>`}
        <button class="link" @click=${giveLink}>${_("A link back to their work")}</button>
        <button class="link" @click=${signOut}>${_("Sign their devices out")}</button>
        <button class="link bad" @click=${remove}>${_("Remove from the class")}</button>
      </div>
      <div class="stack tight">${list.view(actions)}</div>
    </div>`);
  }
  drawGrid();
  draw();
}
