/** The lab's panel of stored patterns, which also takes dropped and pasted ones. */

import { html, nothing } from "lit-html";
import { choiceField } from "../shared/fields.js";
import { _ } from "../shared/i18n.js";
import { moveInToolbar } from "../shared/keyboard.js";
import { lazily } from "../shared/lazy.js";
import { byId } from "../shared/page.js";
import { lazyDialog } from "./lazy-dialog.js";
import { setupFor } from "./own-sets.js";
import { ruleOffer } from "./rule-offer.js";
import { setChoice } from "./set-choice.js";
import { memoryButton, revealPressed, stabilityByName, summary } from "./stability.js";

/** @import { Choice } from "./set-choice.js" */
/** @import { PatternSet } from "../shared/run/patterns.js" */
/** @import { Lab } from "../shared/lab.js" */

// Beyond this many, the rest are chosen by name: a thousand pictures would slow every click.
const MOST_PICTURES = 64;
const MOST_CELLS = 50_000;
const FEW = 8;

let revealed = "";

/** @param {Lab} lab */
export function memoriesView(lab) {
  const { patterns, setup } = lab;
  const store = async () => (await lazily(() => import("./edits.js")))?.storeGrid(lab);
  const edit = async () => (await lazyDialog(() => import("./editor.js")))?.openEditor(lab);
  const chooseSet = (/** @type {Choice} */ set) =>
    lab.change({ ...setupFor(set, lab.hidden), start: null, cue: null });
  return html`<fieldset class="stack tight" ?disabled=${lab.readOnly}>
    <h2>${_("Memories")}</h2>
    ${setChoice(_("Set of patterns"), setup, chooseSet, { labelHidden: true })}
    ${patterns ? gallery(lab, patterns) : html`<p class="muted">${_("One moment…")}</p>`}
    ${ruleOffer(lab)}
    <div class="quick">
      <button data-once @click=${store} title=${_("Store what the grid shows as a new memory")}>
        <strong>${_("Store the grid")}</strong>
      </button>
      <button data-once @click=${edit}>${_("Edit or import…")}</button>
    </div>
  </fieldset>`;
}

/** @param {Lab} lab @param {PatternSet} patterns */
function gallery(lab, patterns) {
  const { names, rows, cols } = patterns;
  const start = lab.setup.start ?? "";
  const stability = stabilityByName(lab);
  const choose = (/** @type {string} */ name) => lab.change({ start: name, cue: null });
  const page = Math.min(MOST_PICTURES, Math.floor(MOST_CELLS / (rows * cols) / 4) * 4);
  const place = Math.max(names.indexOf(start), 0);
  const first = place - (place % page);
  const buttons = names
    .slice(first, first + page)
    .map((name, offset) =>
      memoryButton(
        patterns,
        first + offset,
        stability.get(name),
        name === start,
        () => choose(name),
        first + offset === place,
      ),
    );
  const byName = () =>
    choiceField(
      _("Start from"),
      start,
      Object.fromEntries(names.map((name) => [name, name])),
      choose,
    );
  if (start !== revealed) queueMicrotask(() => revealPressed(byId("memories")));
  revealed = start;
  return html`<div class="memories ${names.length > FEW ? "many" : ""}" role="toolbar" aria-label=${_("Start from")}
      tabindex=${lab.readOnly ? 0 : nothing} @keydown=${moveInToolbar}>${buttons}</div>
    ${names.length > page ? byName() : nothing} ${summary(lab, stability, start)}`;
}

/** Import the patterns that are dropped or pasted anywhere on the page. @param {Lab} lab */
export function acceptImports(lab) {
  addEventListener("paste", (event) => receive(lab, event, event.clipboardData));
  addEventListener("drop", (event) => receive(lab, event, event.dataTransfer));
  addEventListener("dragover", (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
}

/** @param {Lab} lab @param {Event} event @param {DataTransfer | null} data */
async function receive(lab, event, data) {
  const files = [...(data?.files ?? [])];
  const typing = /** @type {Element} */ (event.target).matches?.("input, textarea");
  const text = typing ? "" : (data?.getData("text/plain") ?? "");
  if (!(files.length || (event.type === "paste" && text.trim()))) return;
  // A dropped file would otherwise replace the page, even where it cannot be imported.
  event.preventDefault();
  if (lab.readOnly || lab.hidden.has("memories")) return;
  // Cells copied from a spreadsheet come with a picture of themselves, which is not what is meant.
  const source = event.type === "paste" && text.includes("\t") ? text : files.length ? files : text;
  (await lazyDialog(() => import("./import.js")))?.openImport(lab, source);
}
