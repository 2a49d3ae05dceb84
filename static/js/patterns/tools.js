/** The library's buttons in the lab. What they open is loaded only when they are pressed. */

import { html, nothing } from "lit-html";
import { labData } from "../lab/lab.js";
import { _ } from "../shared/i18n.js";
import { lazily } from "../shared/lazy.js";
import { openSet, sameMemories } from "./own-sets.js";

/** @import { Lab } from "../lab/lab.js" */

/** @type {Lab | null} The lab that takes dropped and pasted patterns. */
let receiver = null;

const editor = () => lazily(() => import("./editor.js"));
const edits = () => lazily(() => import("./edits.js"));
const downloads = () => lazily(() => import("./downloads.js"));

/** Under the memories. @param {Lab} lab */
export function memoryTools(lab) {
  receiver = lab;
  const store = async () => (await edits())?.storeGrid(lab);
  return html`<div class="quick">
    <button data-once @click=${store} title=${_("Store what the grid shows as a new memory")}>
      <strong>${_("Store the grid")}</strong>
    </button>
    <button data-once @click=${async () => (await editor())?.openEditor(lab)}>${_("Edit or import…")}</button>
  </div>`;
}

/** Trying out a rule changes no set, so this offers to keep it. @param {Lab} lab */
export function ruleOffer(lab) {
  const { rule, degree } = lab.setup;
  const set = openSet(lab.setup);
  if (!set?.rule || !sameMemories(set, lab.setup) || lab.hidden.has("network")) return nothing;
  const { title, takes_degree: takesDegree } = labData.rules[rule];
  if (set.rule === rule && (set.degree === degree || !takesDegree)) return nothing;
  return html`<p class="small">
    <button class="link" data-once @click=${async () => (await edits())?.saveRule(lab)}>
      ${_("Save the rule “{rule}” with this set", { rule: title })}
    </button>
  </p>`;
}

/** Under the learning rule. @param {Lab} lab */
export function networkTools(lab) {
  const weights = async () => (await lazily(() => import("./weights.js")))?.openWeights(lab);
  const compare = async () => (await lazily(() => import("./compare.js")))?.openCompare(lab);
  const label = labData.rules[lab.setup.rule].has_weights ? _("See the weights") : _("Look inside");
  return html`<div class="quick">
    <button data-once @click=${compare}>${_("Compare rules")}</button>
    ${lab.hidden.has("inspector") ? nothing : html`<button data-once @click=${weights}>${label}</button>`}
  </div>`;
}

/** In the Share dialog. @param {Lab} lab */
export function runTools(lab) {
  /** @param {string} format */
  const save = (format) => async (/** @type {Event} */ event) => {
    const button = /** @type {Element} */ (event.currentTarget);
    (await downloads())?.saveFile(`run/${format}`, lab.store.recipe, button);
  };
  return html`<div class="row">
    <span class="small muted">${_("Download the run")}</span>
    <button data-once @click=${save("gif")}>${_("Animated GIF")}</button>
    <button data-once @click=${save("csv")}>${_("CSV of flips")}</button>
  </div>`;
}

/** @param {Event} event @param {DataTransfer | null} data */
async function receive(event, data) {
  const lab = receiver;
  const files = [...(data?.files ?? [])];
  const typing = /** @type {Element} */ (event.target).matches?.("input, textarea");
  const text = typing ? "" : (data?.getData("text/plain") ?? "");
  if (!(files.length || (event.type === "paste" && text.trim()))) return;
  // A dropped file would otherwise replace the page, even where it cannot be imported.
  event.preventDefault();
  if (!lab || lab.readOnly || lab.hidden.has("memories")) return;
  // Cells copied from a spreadsheet come with a picture of themselves, which is not what is meant.
  const source = event.type === "paste" && text.includes("\t") ? text : files.length ? files : text;
  (await lazily(() => import("./import.js")))?.openImport(lab, source);
}

addEventListener("paste", (event) => receive(event, event.clipboardData));
addEventListener("drop", (event) => receive(event, event.dataTransfer));
addEventListener("dragover", (event) => {
  if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
});
