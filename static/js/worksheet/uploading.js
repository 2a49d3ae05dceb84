/** The dialog that gives a class another sheet, once the teacher has seen what that does. */

import { html, nothing } from "lit-html";
import { fetchJson } from "../shared/http.js";
import { _, ngettext } from "../shared/i18n.js";
import { fieldOf, latestOnly, openDialog, toast } from "../shared/ui.js";

/** @import { ClassProgress } from "./class-progress.js" */
/**
 * @typedef {{title: string, message: string}} Effect
 * @typedef {{id: string, title: string, text: string, students: number}} Choice
 * @typedef {{number: number, title: string, text: string, chosen: string, choices: Choice[]}} Question
 */

/** @param {ClassProgress} progress */
export function changeSheet(progress) {
  const dialog = openDialog(_("Use another sheet"));
  /** @type {Record<string, string | Blob>} The sheet, and the teacher's answers about it. */
  let fields = {};
  /** @type {{effects: Effect[], questions: Question[]} | null} */
  let review = null;

  const send = latestOnly(async (/** @type {boolean} */ confirm) => {
    const body = new FormData();
    for (const [name, value] of Object.entries(fields)) body.set(name, value);
    if (confirm) body.set("confirm", "1");
    draw(_("Checking that every task can be solved…"));
    const path = `/c/${progress.code}/teacher/worksheet/sheet.toml`;
    const { error, effects, questions } = await fetchJson(path, body);
    if (effects) review = { effects, questions };
    if (error) return effects ? draw() : draw(error.message, "problem");
    dialog.close();
    toast(_("The class now has this sheet."));
  });
  /** @param {Record<string, string | Blob>} sheet */
  const begin = (sheet) => {
    [fields, review] = [sheet, null];
    send(false);
  };
  /** @param {Event} event */
  const upload = async (event) => {
    const field = fieldOf(event);
    // What is confirmed must be what was reviewed, even if the file is saved again meanwhile.
    const content = (await field.files?.[0]?.arrayBuffer()) ?? "";
    // Otherwise choosing the same file again, once it is mended, would go unnoticed.
    field.value = "";
    begin({ file: new File([content], "sheet.toml") });
  };

  /** @param {Question} question */
  const questionView = ({ number, title, text, chosen, choices }) => {
    const name = `task-${number}`;
    /** @param {string} id @param {unknown} label */
    const option = (id, label) => {
      const choose = () => {
        fields[name] = id;
        send(false);
      };
      return html`<label class="check"><input type="radio" name=${name} .checked=${id === chosen} @change=${choose} /><span>${label}</span></label>`;
    };
    const earlier = choices.map(({ id, title, text, students }) =>
      option(
        id,
        html`${ngettext("It is “{title}”, with the work of {n} student", "It is “{title}”, with the work of {n} students", students, { title })}
        <span class="muted small excerpt">${text}</span>`,
      ),
    );
    return html`<fieldset class="stack tight doubt">
      <legend><strong>${_("Which is task {number}, “{title}”?", { number, title })}</strong>
        <span class="muted small excerpt">${text}</span></legend>
      ${earlier} ${option("", _("It is a new task"))}
    </fieldset>`;
  };
  /** @param {{effects: Effect[], questions: Question[]}} found @param {boolean} isWaiting */
  const reviewView = (
    { effects, questions },
    isWaiting,
  ) => html`<p class="notice">${_("This sheet touches work that is already done.")} ${_("Nothing has changed yet.")}</p>
    ${questions.map(questionView)}
    <ul class="lines effects">${effects.map(({ title, message }) => html`<li><strong>${title}</strong><span>${message}</span></li>`)}</ul>
    <div class="spread">
      <button @click=${dialog.close}>${_("Cancel")}</button>
      <button class="primary" data-once aria-disabled=${isWaiting} @click=${() => isWaiting || send(true)}>${_("Confirm and use this sheet")}</button>
    </div>`;
  const chooseView =
    () => html`<p>${_("A sheet is a TOML file. Download this one, change it in a text editor, and upload it. Each task’s id keeps the students’ work with it.")}</p>
    <div class="row">
      <a class="button" href="${location.pathname}/sheet.toml" download>${_("Download this sheet")}</a>
      <button ?hidden=${progress.assigned?.built_in} @click=${() => begin({ built_in: "1" })}>${_("Go back to the built-in sheet")}</button>
    </div>
    <label class="field">${_("Upload a sheet")}<input type="file" accept=".toml,.txt" @change=${upload} /></label>`;
  const draw = (message = "", kind = "") =>
    dialog.show(html`${review ? reviewView(review, Boolean(message) && !kind) : chooseView()}
      <div role="status">${message ? html`<p class="notice ${kind}">${message}</p>` : nothing}</div>`);
  draw();
}
