/** The editor's tools for the set as a whole: its title, new sets, and ways to add patterns. */

import { html, nothing } from "lit-html";
import { confirmed, oneAtATime, onSubmit } from "../shared/actions.js";
import { _, ngettext } from "../shared/i18n.js";
import { fieldOf, iconButton, openDialog, toast } from "../shared/ui.js";
import { canUndo, savedSet, undoChange } from "./changes.js";
import { AFRESH, addDrawing, applyChange, editSet } from "./edits.js";
import { openHistory } from "./history.js";
import { openImport } from "./import.js";
import { deleteSet, openSet, rules, setTitle } from "./own-sets.js";

/** @import { Lab } from "../shared/lab.js" */
/** @import { OwnSet } from "./own-sets.js" */
/** @typedef {(index: number) => void} Select shows one memory in the editor */

/** @param {Lab} lab @param {Select} select */
export function setTools(lab, select) {
  const { rows = 0, cols = 0, names = [] } = lab.patterns ?? {};
  const own = openSet(lab.setup);
  /** @param {Event} event */
  const rename = async (event) => {
    const field = fieldOf(event);
    const title = field.value.trim();
    if (title) await applyChange(lab, "add", () => ({ ok: true, title }));
    field.value = openSet(lab.setup)?.title ?? "";
  };
  const title = own
    ? html`<input aria-label=${_("Title of the set")} maxlength="60" .value=${own.title} @change=${rename} />`
    : html`<strong title=${_("Your first change makes a copy of your own.")}>${setTitle(lab.setup)}</strong>`;
  /** @param {(lab: Lab, set: OwnSet) => unknown} action */
  const withSet = (action) => async () => {
    const set = await savedSet(lab);
    if (set) action(lab, set);
  };
  const ownTools = html`
    <button data-once @click=${withSet(openHistory)}>${_("History…")}</button>
    <button class="danger" data-once @click=${withSet(askToDelete)}>${_("Delete…")}</button>`;
  return html`<div class="row set-tools">
    ${title}
    <span class="small muted grow">
      ${ngettext("{n} pattern", "{n} patterns", names.length)} · ${rows}×${cols} · ${rules[lab.setup.rule].title}
    </span>
    ${iconButton("undo", _("Undo"), () => undoChange(lab), !canUndo(lab))}
    <div class="row">
      <button data-once @click=${() => openNewSet(lab, select)}>${_("New set…")}</button>
      <button data-once @click=${() => openImport(lab)}>${_("Import…")}</button>
      ${own ? ownTools : nothing}
    </div>
  </div>`;
}

/** @param {Lab} lab @param {OwnSet} set */
async function askToDelete(lab, set) {
  const consequence = _("“{title}” and its history will be gone. Links to it will still work.", {
    title: set.title,
  });
  if (!(await confirmed(_("Delete the set"), consequence))) return;
  const { error } = await deleteSet(set);
  if (error) toast(error.message);
  else await lab.change({ patterns: "lab", off: [], ...AFRESH });
}

/** Made once for an editor, since each tool knows whether it is busy. @param {Lab} lab @param {Select} select */
export function addTools(lab, select) {
  /** @param {Promise<boolean>} adding */
  const showLast = async (adding) => {
    const added = await adding;
    if (added) select((lab.patterns?.names.length ?? 1) - 1);
    return added;
  };
  const type = onSubmit(async ({ text }, form) => {
    const added = await showLast(editSet(lab, "memory_type", { text }));
    if (added && new FormData(form).get("text") === text) form.reset();
  });
  const random = onSubmit(({ count }) =>
    showLast(editSet(lab, "memory_random", { count: Number(count) })),
  );
  const blank = oneAtATime(() => showLast(addDrawing(lab, "0".repeat(lab.own.cells.length))));
  return html`<div class="add-tools">
    <form class="spread" @submit=${type}>
      ${charactersField(true)}<button data-once>${_("Add characters")}</button>
    </form>
    <form class="spread" @submit=${random}>
      <input name="count" type="number" min="1" max="1024" value="5" required aria-label=${_("How many random patterns")} />
      <button data-once>${_("Add random")}</button>
    </form>
    <button data-once @click=${blank}>${_("Add a blank")}</button>
  </div>`;
}

/** @param {boolean} required */
function charactersField(required) {
  return html`<input class="grow" name="text" maxlength="200" ?required=${required} placeholder="ABCȘȚ"
    autocomplete="off" autocorrect="off" spellcheck="false" aria-label=${_("Characters to store")} />`;
}

/** @param {Lab} lab @param {Select} select */
function openNewSet(lab, select) {
  const dialog = openDialog(_("A new set"));
  const create = onSubmit(async ({ rows, cols, text }) => {
    if (!(await editSet(lab, "memory_new_set", { rows: Number(rows), cols: Number(cols), text })))
      return;
    dialog.close();
    select(0);
  });
  /** @param {string} label @param {"rows" | "cols"} name */
  const side = (label, name) => html`<label class="field">${label}
    <input name=${name} type="number" min="1" max="64" required value=${lab.patterns?.[name]} /></label>`;
  dialog.show(html`<form class="stack" @submit=${create}>
    <div class="pair">${side(_("Rows"), "rows")} ${side(_("Columns"), "cols")}</div>
    <label class="field">${_("Characters to store")} ${charactersField(false)}</label>
    <p class="small muted">${_("With no characters, it starts with one blank pattern for you to draw on.")}</p>
    <p><button class="primary" data-once>${_("Create the set")}</button></p>
  </form>`);
}
