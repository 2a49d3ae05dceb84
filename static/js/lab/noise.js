/** The ways of damaging a pattern other than by hand. */

import { html, nothing } from "lit-html";
import { sliderField } from "../shared/fields.js";
import { _, number, percent } from "../shared/i18n.js";
import { damageOf } from "../shared/run/recipe.js";
import { toast } from "../shared/ui.js";

/** @import { Lab } from "../shared/lab.js" */

/** @type {{pmax1?: number, pmax2?: number} | null} What the sliders have yet to send. */
let unsent = null;
/** @type {Promise<void> | null} */
let sending = null;

/** Settles once the last move of either slider is in force. @param {Lab} lab @param {object} change */
function setNoise(lab, change) {
  unsent = { ...unsent, ...change };
  sending ??= sendNoise(lab);
  return sending;
}

/** A slider keeps the seed, so dragging it adds damage to the same noise. @param {Lab} lab */
async function sendNoise(lab) {
  while (unsent) {
    const { pmax1, pmax2, seed, noise_seed, cue } = lab.setup;
    const message = { pmax1, pmax2, seed: noise_seed ?? seed, ...unsent };
    unsent = null;
    const wasDrawn = damageOf(lab.own.recipe) === "hand";
    const { ok } = await (cue || lab.own.time
      ? lab.act("perturb", message, "deliver")
      : lab.session.deliver("perturb", message));
    if (ok && wasDrawn && !lab.hidden.has("drawing")) {
      toast(_("Noise starts from the original. Undo brings back the cells that you changed."));
    }
  }
  sending = null;
}

/** @param {Lab} lab */
export function noiseView(lab) {
  const { pmax1, pmax2, start } = lab.setup;
  /** @param {string} label @param {"pmax1" | "pmax2"} name @param {number} pmax */
  const slider = (label, name, pmax) =>
    sliderField({
      label,
      reading: `${percent(1 - pmax)} · ${name} = ${number(pmax, 2)}`,
      value: Math.round((1 - pmax) * 100),
      max: 100,
      set: (noise) => setNoise(lab, { [name]: (100 - noise) / 100 }),
    });
  // With both sliders at 0 the button would seem broken, so it then uses the lab's usual noise.
  const perturb = () => lab.act("perturb", pmax1 + pmax2 < 2 ? { pmax1, pmax2 } : {});
  const restore = () => lab.act("perturb", { pmax1: 1, pmax2: 1, seed: lab.setup.seed });
  const half = () => {
    const { rows = 1, cols = 1 } = lab.own.snapshot ?? {};
    const kept = rows > 1 ? Math.ceil(rows / 2) * cols : cols / 2;
    lab.redraw((value, cell) => (cell < kept ? value : 0));
  };
  /** @type {Record<string, string>} */
  const notes = { hand: _("then changed by hand"), cue: _("not used here") };
  const note = pmax1 + pmax2 < 2 && notes[damageOf(lab.store.recipe)];
  return html`<fieldset class="stack tight" ?disabled=${lab.readOnly}>
    <h2>
      ${_("Noise")}
      ${note ? html`<span class="muted small">· ${note}</span>` : nothing}
    </h2>
    ${slider(_("Ink"), "pmax1", pmax1)} ${slider(_("Background"), "pmax2", pmax2)}
    <div class="quick">
      <button @click=${perturb}><strong>${_("Perturb")}</strong></button>
      <button @click=${restore} ?disabled=${!start}>${_("Undamaged")}</button>
    </div>
    <div class="quick" ?hidden=${lab.hidden.has("drawing")}>
      <button @click=${half}>${_("Cover half")}</button>
      <button @click=${() => lab.redraw((value) => 1 - value)}>${_("Invert")}</button>
      <button @click=${() => lab.redraw(() => 0)}>${_("Clear")}</button>
      <button @click=${() => lab.redraw(() => Math.round(Math.random()))}>${_("Randomise")}</button>
    </div>
  </fieldset>`;
}
