/** The memory editor. Each change retrains the network, so its effect on stability shows at once. */

import { html, nothing } from "lit-html";
import { oneAtATime } from "../shared/actions.js";
import { downloadRow, excelChoice } from "../shared/downloads.js";
import { checkField } from "../shared/fields.js";
import { _, ngettext } from "../shared/i18n.js";
import { countOnes } from "../shared/picture.js";
import { fieldOf, iconButton, latestOnly, oncePerFrame } from "../shared/ui.js";
import { askServer } from "./ask.js";
import { catchUps, inTurn, savedSet, showNewest, undoChange } from "./changes.js";
import { openLabDialog } from "./dialog.js";
import { editSet } from "./edits.js";
import { loadSets, ownSets, setupFor } from "./own-sets.js";
import { Pad } from "./pad.js";
import { ruleOffer } from "./rule-offer.js";
import { addTools, setTools } from "./set-tools.js";
import {
  memoryButton,
  openDiagnosis,
  revealPressed,
  stabilityByName,
  summary,
} from "./stability.js";

/** @import { Lab } from "../shared/lab.js" */
/** @import { PatternSet } from "../shared/run/patterns.js" */

const PAGE = 32;

/** @param {Lab} lab */
export function openEditor(lab) {
  new Editor(lab).select(lab.patterns?.names.indexOf(lab.setup.start ?? "") ?? 0);
  showNewest(lab);
  loadSets();
}

class Editor {
  /** @type {{run?: string, name?: string, bits: string}} The selected memory's objecting cells. */
  #objections = { bits: "" };
  #catchUps = catchUps;
  selected = 0;
  redraw = oncePerFrame(() => this.draw());

  /** @param {Lab} lab */
  constructor(lab) {
    this.lab = lab;
    const followList = () => {
      showNewest(lab);
      this.redraw();
    };
    ownSets.addEventListener("load", followList);
    this.dialog = openLabDialog(lab, "memories", _("Edit the memories"), {
      onChange: this.redraw,
      onClose: () => ownSets.removeEventListener("load", followList),
    });
    this.pad = this.#newPad();
    this.addTools = addTools(lab, this.select);
    this.dialog.element.addEventListener("keydown", (event) => {
      const isUndo = (event.ctrlKey || event.metaKey) && event.key === "z";
      if (!isUndo || fieldOf(event).matches("input:not([type=checkbox], [type=range])")) return;
      event.stopPropagation();
      undoChange(lab);
    });
  }

  /** @param {number} index */
  select = (index) => {
    // Strokes that are still on their way belong to the memory that they were drawn on.
    if (index !== this.selected) this.pad = this.#newPad();
    this.selected = index;
    this.draw();
    revealPressed(this.dialog.element);
  };

  draw() {
    const { lab } = this;
    const { patterns } = lab;
    if (!patterns || !this.dialog.element.open) return;
    this.selected = Math.min(Math.max(this.selected, 0), patterns.names.length - 1);
    // A stroke that began on an older version must not land on the newest.
    if (this.#catchUps !== catchUps) this.pad = this.#newPad();
    this.#catchUps = catchUps;
    const stability = stabilityByName(lab);
    const formats = { text: _("Text"), csv: "CSV", mat: "MATLAB", png: "PNG" };
    const recipe = async () => {
      const set = await savedSet(lab);
      return { setup: { ...lab.setup, ...(set && setupFor(set)) }, title: set?.title };
    };
    const training = html`<p class="notice">${_("Training the network…")}
      <progress aria-label=${_("Training the network…")} value=${lab.session.training || nothing}></progress></p>`;
    this.dialog.show(html`${setTools(lab, this.select)}
      <div class="editor">
        <div class="stack">
          ${this.#gallery(patterns, stability)}
          <div role="status">${lab.session.training === null ? summary(lab, stability, patterns.names[this.selected]) : training}</div>
          ${ruleOffer(lab)}
        </div>
        ${this.#details(patterns, stability)} ${this.addTools}
      </div>
      <div class="row">
        ${downloadRow(_("Download the set"), "patterns", formats, recipe)}
        ${excelChoice()}
      </div>`);
  }

  /** @param {PatternSet} patterns @param {Map<string, boolean>} stability */
  #gallery(patterns, stability) {
    const total = patterns.names.length;
    const first = this.selected - (this.selected % PAGE);
    const last = Math.min(first + PAGE, total);
    const buttons = patterns.names.slice(first, last).map((name, offset) => {
      const index = first + offset;
      const select = () => this.select(index);
      return memoryButton(patterns, index, stability.get(name), index === this.selected, select);
    });
    const pager = html`<div class="spread small">
      ${iconButton("back", _("Previous page"), () => this.select(first - PAGE), first === 0)}
      <input type="range" max=${Math.ceil(total / PAGE) - 1} .value=${String(first / PAGE)}
        aria-label=${_("Page of memories")}
        @input=${(/** @type {Event} */ event) => this.select(fieldOf(event).valueAsNumber * PAGE)} />
      ${iconButton("forward", _("Next page"), () => this.select(last), last === total)}
      <span class="figures unbroken">${_("{first}–{last} of {total}", { first: first + 1, last, total })}</span>
    </div>`;
    return html`<div class="memories">${buttons}</div>${total > PAGE ? pager : nothing}`;
  }

  /** @param {PatternSet} patterns @param {Map<string, boolean>} stability */
  #details(patterns, stability) {
    const { lab, selected } = this;
    const name = patterns.names[selected];
    const stable = stability.get(name);
    const known = this.#objections;
    const isKnown = known.run === lab.own.snapshot?.run && known.name === name;
    if (stable === false && !isKnown) this.#askObjections(name);
    const marks = stable === false && isKnown ? known.bits : "";

    /** @param {Event} event */
    const rename = async (event) => {
      const field = fieldOf(event);
      await this.#update({ name: field.value }, selected);
      field.value = lab.patterns?.names[this.selected] ?? name;
    };
    /** @param {number} by */
    const move = (by) => {
      /** @type {number | undefined} */
      let to;
      const moved = editSet(lab, "memory_update", () => {
        to = Math.max(this.selected + by, 0);
        return { index: this.selected, to };
      });
      // The next edit must wait for this, or it would change the memory that took this one's place.
      return inTurn(async () => (await moved) && this.select(to ?? selected));
    };
    const use = () => {
      this.dialog.close();
      lab.change({ start: name, cue: null, pmax1: 1, pmax2: 1 });
    };
    const setStored = async (/** @type {boolean} */ stored) => ({
      ok: await this.#update({ stored }),
    });
    return html`<section class="stack tight" aria-label=${_("The selected memory")}>
      <div class="spread">
        <input class="grow" aria-label=${_("Name of the memory")} maxlength="40" .value=${name} @change=${rename} />
        ${iconButton("back", _("Move earlier"), () => move(-1), selected === 0)}
        ${iconButton("forward", _("Move later"), () => move(1), selected === patterns.names.length - 1)}
      </div>
      ${this.pad.view(patterns.bits[selected], patterns, marks)}
      <p class="small standing">${this.#standing(name, stable, marks)}</p>
      ${checkField(_("Stored in the network"), stable !== undefined, setStored)}
      <div class="quick">
        <button @click=${use}>${_("Put on the grid")}</button>
        <button class="danger" data-once @click=${this.#remove}>${_("Remove")}</button>
      </div>
    </section>`;
  }

  /** @param {string} name @param {boolean | undefined} stable @param {string} marks */
  #standing(name, stable, marks) {
    if (stable === undefined) return _("Not stored: it can still be a cue.");
    if (stable) return html`<b class="good">✓</b> ${_("A fixed point. Draw here to change it.")}`;
    const crossed = countOnes(marks);
    return html`<b class="bad">✕</b>
      ${crossed ? ngettext("{n} crossed cell wants to flip.", "{n} crossed cells want to flip.", crossed) : nothing}
      <button class="link" @click=${() => openDiagnosis(this.lab, name)}>${_("Why?")}</button>`;
  }

  #askObjections = latestOnly(async (/** @type {string} */ name) => {
    const run = this.lab.own.snapshot?.run;
    if (this.#objections.run === run && this.#objections.name === name) return;
    const { objecting = "" } = await askServer(this.lab, "memory_objections", { name });
    this.#objections = { run, name, bits: objecting };
    this.redraw();
  });

  #remove = oneAtATime(() => editSet(this.lab, "memory_remove", () => ({ index: this.selected })));

  #newPad() {
    return new Pad(this.redraw, (state) => this.#update({ state }));
  }

  /** @param {object} change */
  #update(change, index = this.selected) {
    return editSet(this.lab, "memory_update", { index, ...change });
  }
}
