/** The editor's tools for the set as a whole: its title, new sets, and ways to add patterns. */

import { html, nothing } from "lit-html";
import { _, ngettext } from "../i18n.js";
import { redrawMemories } from "../lab/memories.js";
import { fieldOf, iconButton, openDialog } from "../ui.js";
import { submitted } from "./dialog.js";
import { AFRESH, addDrawing, editSet } from "./edits.js";
import { openImport } from "./import.js";
import { ownSet, setTitle, updateOwnSet } from "./own-sets.js";

/** @import { PatternSet } from "../run/patterns.js" */
/** @import { Editor } from "./editor.js" */

/** @param {Editor} editor */
export function setTools(editor) {
  const { lab } = editor;
  const { patterns: id } = lab.setup;
  const { rows = 0, cols = 0, names = [] } = lab.patterns ?? {};
  const own = ownSet(id);
  /** @param {Event} event */
  const retitle = (event) => {
    const field = fieldOf(event);
    field.value = field.value.trim() || setTitle(lab.setup);
    updateOwnSet(id, { title: field.value });
    redrawMemories(lab);
  };
  const forget = async () => {
    if (!confirm(_("Take this set off your list? Links to it will still work."))) return;
    updateOwnSet(id, null);
    await lab.change({ patterns: "lab", off: [], ...AFRESH });
  };
  const title = own
    ? html`<input aria-label=${_("Title of the set")} maxlength="60" .value=${own.title} @change=${retitle} />`
    : html`<strong title=${_("Your first change makes a copy of your own.")}>${setTitle(lab.setup)}</strong>`;
  return html`<div class="row set-tools">
    ${title}
    <span class="small muted grow">
      ${ngettext("{n} pattern", "{n} patterns", names.length)} · ${rows}×${cols}
      ${own ? html` · <button class="link" @click=${forget}>${_("Forget")}</button>` : nothing}
    </span>
    <button @click=${() => openNewSet(editor)}>${_("New set…")}</button>
    <button @click=${() => openImport(lab)}>${_("Import…")}</button>
    ${iconButton("undo", _("Undo"), () => lab.undo(), !lab.undoable.length)}
  </div>`;
}

/** @param {Editor} editor @param {PatternSet} patterns */
export function addTools(editor, patterns) {
  const { lab } = editor;
  /** @param {Promise<boolean>} adding */
  const showLast = async (adding) => {
    const added = await adding;
    if (added) editor.select((lab.patterns?.names.length ?? 1) - 1);
    return added;
  };
  /** @param {Event} event */
  const type = async (event) => {
    const form = /** @type {HTMLFormElement} */ (event.target);
    if (await showLast(editSet(lab, "memory_type", submitted(event)))) form.reset();
  };
  /** @param {Event} event */
  const random = (event) =>
    showLast(editSet(lab, "memory_random", { count: Number(submitted(event).count) }));
  const blank = () => showLast(addDrawing(lab, "0".repeat(patterns.rows * patterns.cols)));
  return html`<div class="add-tools">
    <form class="spread" @submit=${type}>
      ${charactersField(true)}<button>${_("Add characters")}</button>
    </form>
    <form class="spread" @submit=${random}>
      <input name="count" type="number" min="1" max="1024" value="5" required aria-label=${_("How many random patterns")} />
      <button>${_("Add random")}</button>
    </form>
    <button @click=${blank}>${_("Add a blank")}</button>
  </div>`;
}

/** @param {boolean} required */
function charactersField(required) {
  return html`<input class="grow" name="text" maxlength="200" ?required=${required} placeholder="ABCȘȚ"
    autocomplete="off" autocorrect="off" spellcheck="false" aria-label=${_("Characters to store")} />`;
}

/** @param {Editor} editor */
function openNewSet(editor) {
  const { lab } = editor;
  const dialog = openDialog(_("A new set"));
  /** @param {Event} event */
  const create = async (event) => {
    const { rows, cols, text } = submitted(event);
    if (!(await editSet(lab, "memory_new_set", { rows: Number(rows), cols: Number(cols), text })))
      return;
    dialog.close();
    editor.select(0);
  };
  /** @param {string} label @param {"rows" | "cols"} name */
  const side = (label, name) => html`<label class="field">${label}
    <input name=${name} type="number" min="1" max="64" required value=${lab.patterns?.[name]} /></label>`;
  dialog.show(html`<form class="stack" @submit=${create}>
    <div class="pair">${side(_("Rows"), "rows")} ${side(_("Columns"), "cols")}</div>
    <label class="field">${_("Characters to store")} ${charactersField(false)}</label>
    <p class="small muted">${_("With no characters, it starts with one blank pattern for you to draw on.")}</p>
    <p><button class="primary">${_("Create the set")}</button></p>
  </form>`);
}
