/** The library's buttons in the lab. What they open is loaded only when they are pressed. */

import { html, nothing } from "lit-html";
import { _ } from "../i18n.js";
import { labData } from "../lab/lab.js";
import { toast } from "../ui.js";

/** @import { Lab } from "../lab/lab.js" */

/** @type {Lab | null} The lab that takes dropped and pasted patterns. */
let receiver = null;

const unreachable = () => toast(_("The server cannot be reached."));
const editor = () => import("./editor.js").catch(unreachable);
const downloads = () => import("./downloads.js").catch(unreachable);

/** Under the memories. @param {Lab} lab */
export function memoryTools(lab) {
  receiver = lab;
  const store = async () => (await import("./edits.js").catch(unreachable))?.storeGrid(lab);
  return html`<div class="quick">
    <button @click=${store} title=${_("Store what the grid shows as a new memory")}>
      <strong>${_("Store the grid")}</strong>
    </button>
    <button @click=${async () => (await editor())?.openEditor(lab)}>${_("Edit or import…")}</button>
  </div>`;
}

/** Under the learning rule. @param {Lab} lab */
export function networkTools(lab) {
  const weights = async () => (await import("./weights.js").catch(unreachable))?.openWeights(lab);
  const compare = async () => (await import("./compare.js").catch(unreachable))?.openCompare(lab);
  const label = labData.rules[lab.setup.rule].has_weights ? _("See the weights") : _("Look inside");
  return html`<div class="quick">
    <button @click=${compare}>${_("Compare rules")}</button>
    ${lab.hidden.has("inspector") ? nothing : html`<button @click=${weights}>${label}</button>`}
  </div>`;
}

/** In the Share dialog. @param {Lab} lab */
export function runTools(lab) {
  /** @param {string} format */
  const save = (format) => async (/** @type {Event} */ event) => {
    const button = /** @type {Element} */ (event.currentTarget);
    (await downloads())?.saveFile(lab, `run/${format}`, button);
  };
  return html`<div class="row">
    <span class="small muted">${_("Download the run")}</span>
    <button @click=${save("gif")}>${_("Animated GIF")}</button>
    <button @click=${save("csv")}>${_("CSV of flips")}</button>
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
  (await import("./import.js").catch(unreachable))?.openImport(lab, source);
}

addEventListener("paste", (event) => receive(event, event.clipboardData));
addEventListener("drop", (event) => receive(event, event.dataTransfer));
addEventListener("dragover", (event) => {
  if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
});
