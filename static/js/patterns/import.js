/** Importing patterns: the possible readings are shown as pictures, and the user picks one. */

import { html, nothing } from "lit-html";
import { onSubmit } from "../shared/actions.js";
import { sliderField } from "../shared/fields.js";
import { fetchJson } from "../shared/http.js";
import { _, ngettext, percent } from "../shared/i18n.js";
import { picture } from "../shared/picture.js";
import { fieldOf } from "../shared/ui.js";
import { changeSet } from "./changes.js";
import { openLabDialog } from "./dialog.js";
import { AFRESH, UNDAMAGED } from "./edits.js";
import { rules, setupFor } from "./own-sets.js";

/** @import { Lab } from "../shared/lab.js" */
/**
 * The first few patterns of one reading. A grey cell is ink from its step in `ink_from`.
 * @typedef {{rows: number, cols: number, label: string, variable: string,
 *   certain: boolean, count: number, names: string[], bits: string[],
 *   title: string, rule: string | null, off: number[], ink_from?: number[][], threshold?: number}} Reading
 */

const STEPS = 100;
const MOST_MEGABYTES = 32;
const SAMPLES = 4;
const FIRST_READINGS = 4;

/** @type {Importer | null} */
let open = null;

/** @param {Lab} lab @param {File[] | string} [source] files, or pasted text */
export function openImport(lab, source) {
  if (!open?.dialog.element.open) open = new Importer(lab);
  if (source) open.read(source);
  else open.draw();
}

class Importer {
  /** @type {File[]} */
  files = [];
  /** @type {string | null} What was typed or pasted. It stays in its box, to be mended. */
  text = null;
  /** @type {Reading[]} */
  readings = [];
  chosen = 0;
  listed = FIRST_READINGS;
  /** @type {string | null} The rows and columns that the user insists on. */
  shape = null;
  /** @type {number | null} In steps. With null, each image has the threshold that suits it. */
  threshold = null;
  invert = false;
  /** @type {Set<number>} The patterns that are not to be stored. */
  cues = new Set();
  problem = "";
  busy = false;
  #asked = 0;

  /** @param {Lab} lab */
  constructor(lab) {
    this.lab = lab;
    const { rows = 12, cols = 10 } = lab.own.snapshot ?? {};
    this.grid = [rows, cols];
    this.dialog = openLabDialog(lab, "memories", _("Import patterns"));
  }

  /** @param {Partial<Importer>} changes */
  set(changes) {
    Object.assign(this, changes);
    this.draw();
  }

  /** @param {File[] | string} source */
  read(source) {
    const files = typeof source === "string" ? [new File([source], _("Pasted text"))] : source;
    files.sort((a, b) => a.name.localeCompare(b.name, undefined, { numeric: true }));
    const text = typeof source === "string" ? source : null;
    Object.assign(this, { files, text, shape: null, threshold: null, invert: false });
    return this.#preview();
  }

  async #preview() {
    const asked = ++this.#asked;
    this.set({ readings: [], chosen: 0, cues: new Set(), problem: "", busy: true });
    const { error, readings = [] } = await this.#upload("/import/readings", {});
    if (asked !== this.#asked) return;
    this.set({
      readings,
      cues: new Set(readings[0]?.off),
      problem: error?.message ?? "",
      busy: false,
    });
  }

  /** @param {string} path @param {object} options @param {object} [choice] @returns {Promise<import("../shared/http.js").Answer>} */
  async #upload(path, options, choice = {}) {
    if (this.files.reduce((sum, { size }) => sum + size, 0) > MOST_MEGABYTES * 2 ** 20) {
      const message = _("The files may be up to {most} MB together.", { most: MOST_MEGABYTES });
      return { ok: false, error: { code: "too_large", message } };
    }
    const form = new FormData();
    form.set("options", JSON.stringify({ grid: this.grid, shape: this.shape, ...options }));
    form.set("choice", JSON.stringify(choice));
    for (const file of this.files) form.append("files", file);
    return fetchJson(path, form);
  }

  /** @param {"new" | "memories" | "cues"} into */
  async #keep(into) {
    if (this.busy) return;
    const { lab, threshold, invert } = this;
    const hasGreys = this.readings[this.chosen].ink_from;
    const options = { invert, threshold: hasGreys ? threshold && threshold / STEPS : null };
    const choice = { into, cues: [...this.cues], reading: this.chosen };
    const fileName = this.files.length === 1 ? this.files[0].name : "";
    this.set({ busy: true, problem: "" });
    const { ok, error } = await changeSet(lab, into === "new" ? "new" : "add", async () => {
      const { patterns, off } = lab.setup;
      const answer = await this.#upload("/import", options, { ...choice, patterns, off });
      if (!this.dialog.element.open) return { ok: false };
      if (!answer.ok) return answer;
      if (into !== "new") return { ok: true, setup: { ...answer.setup, ...UNDAMAGED } };
      const setup = { ...setupFor(answer.setup, lab.hidden), ...AFRESH };
      return { ok: true, setup, title: answer.title || fileName };
    });
    if (ok) this.dialog.close();
    else this.set({ busy: false, problem: error?.message ?? "" });
  }

  draw() {
    const { files, problem, readings } = this;
    /** @param {Event} event */
    const pick = (event) => {
      const picked = [...(fieldOf(event).files ?? [])];
      fieldOf(event).value = "";
      if (picked.length) this.read(picked);
    };
    const names =
      files
        .slice(0, 3)
        .map(({ name }) => name)
        .join(", ") + (files.length > 3 ? ", …" : "");
    const status = [
      problem
        ? html`<p class="notice problem">${problem} ${_("Your present set is unchanged.")}</p>`
        : nothing,
      this.busy ? html`<p class="muted">${_("Reading…")}</p>` : nothing,
    ];
    this.dialog.show(html`<label class="drop ${files.length || this.text !== null ? "filled" : ""}">
        <input type="file" multiple class="visually-hidden" @change=${pick} />
        <span class="button ${files.length ? "" : "primary"}">${_("Choose files")}</span>
        <span>${names || _("or drop or paste them anywhere on the page")}</span>
      </label>
      ${files.length && this.text === null ? nothing : this.#pasteForm()}
      <div role="status">${status}</div>
      ${readings.length > 1 ? this.#choices() : nothing}
      ${files.length ? this.#settings() : nothing}
      ${readings.length ? this.#chosenView(readings[this.chosen]) : nothing}`);
  }

  #readText = onSubmit(({ text }) => this.read(text));

  /** They are of the text as it was, and must not be imported in place of what the box now holds. */
  #dropReadings = () => {
    this.#asked++;
    this.set({ files: [], readings: [], busy: false });
  };

  #pasteForm() {
    return html`<p class="small muted" ?hidden=${this.text !== null}>
        ${_("Text grids of # and ., tables of 0/1 or ±1, MATLAB and Python arrays, .mat, .npy, .npz, or pictures, several at once.")}
      </p>
      <form class="stack tight" @submit=${this.#readText}>
        <label class="field">${_("Or type or paste patterns as text")}
          <textarea name="text" rows="6" required spellcheck="false" placeholder=${".#.\n###\n.#."} .value=${this.text ?? ""}
            @input=${this.#dropReadings}></textarea>
        </label>
        <p><button>${_("Read the text")}</button></p>
      </form>`;
  }

  #choices() {
    const options = this.readings.slice(0, this.listed).map((reading, index) => {
      const samples = reading.bits.slice(0, SAMPLES).map((_bits, at) => this.#picture(reading, at));
      return html`<label class="reading ${index === this.chosen ? "chosen" : ""}">
        <span class="samples">${samples}</span>
        <span class="check">
          <input type="radio" name="reading" .checked=${index === this.chosen}
            @change=${() => this.set({ chosen: index, cues: new Set(reading.off) })} />
          <span>${describe(reading)}</span>
        </span>
      </label>`;
    });
    const sure = this.readings[0].certain && !this.readings[0].ink_from;
    return html`<fieldset>
      <legend><strong>${sure ? _("The first reading is the one that the file states.") : _("There is more than one way to read this. Which looks right?")}</strong></legend>
      <div class="reading-list">${options}</div>
      <button class="link small" ?hidden=${this.listed >= this.readings.length}
        @click=${() => this.set({ listed: Infinity })}>${_("Show more readings")}</button>
    </fieldset>`;
  }

  #settings() {
    const reading = this.readings.at(this.chosen);
    /** @param {Event} event */
    const reshape = (event) => {
      this.shape = fieldOf(event).value.trim() || null;
      this.#preview();
    };
    const step = this.threshold ?? Math.round((reading?.threshold ?? 0) * STEPS);
    const slider = sliderField({
      label: _("Ink is darker than"),
      reading: this.threshold === null ? _("automatic") : percent(step / STEPS),
      value: step,
      max: STEPS,
      set: (threshold) => this.set({ threshold }),
    });
    return html`<div class="row import-settings">
      <label class="check">${_("Another grid (rows × columns)")}
        <input size="7" placeholder="12x10" .value=${this.shape ?? ""} @change=${reshape} />
      </label>
      <label class="check" ?hidden=${!reading}>
        <input type="checkbox" .checked=${this.invert} @change=${() => this.set({ invert: !this.invert })} />
        ${_("Swap ink and background")}
      </label>
      ${reading?.ink_from ? slider : nothing}
    </div>`;
  }

  /** @param {Reading} reading */
  #chosenView(reading) {
    const { cues } = this;
    const patterns = reading.names.map((name, at) => {
      const toggle = () => {
        if (!cues.delete(at)) cues.add(at);
        this.draw();
      };
      return html`<label class=${cues.has(at) ? "off" : ""} title=${name}>${this.#picture(reading, at)}
        <span class="check"><input type="checkbox" .checked=${!cues.has(at)} @change=${toggle} /><span>${name}</span></span>
      </label>`;
    });
    const more = reading.count - reading.names.length;
    const fits = reading.rows === this.grid[0] && reading.cols === this.grid[1];
    /** @param {"new" | "memories" | "cues"} into @param {string} label */
    const button = (into, label) => html`<button class=${into === "new" ? "primary" : ""}
      data-once ?hidden=${into !== "new" && !fits} aria-disabled=${this.busy} @click=${() => this.#keep(into)}>${label}</button>`;
    const about = [reading.title, reading.rule && rules[reading.rule].title].filter(Boolean);
    return html`<fieldset>
        <legend class="small"><strong>${[...about, describe(reading)].join(" · ")}</strong>
          <span class="muted">${_("Ticked patterns are stored. The others come as cues only.")}</span></legend>
        <div class="found">${patterns}
          ${more ? html`<span class="small muted">${_("and {more} more", { more })}</span>` : nothing}
        </div>
      </fieldset>
      <div class="row import-actions">
        ${button("new", _("Import as a new set"))} ${button("memories", _("Add to the present set"))}
        ${button("cues", _("Add as cues only"))}
      </div>`;
  }

  /** @param {Reading} reading @param {number} at */
  #picture(reading, at) {
    const { threshold, invert } = this;
    const steps = threshold === null ? undefined : reading.ink_from?.[at];
    const ink =
      steps?.map((step) => step <= (threshold ?? 0)) ??
      Array.from(reading.bits[at], (bit) => bit === "1");
    return picture(ink.map((isInk) => Number(isInk !== invert)).join(""), reading);
  }
}

/** @param {Reading} reading */
function describe({ count, label, variable }) {
  return `${ngettext("{n} pattern", "{n} patterns", count)}, ${label}${variable ? ` (${variable})` : ""}.`;
}
