/** The rule, the dynamics and the conventions, behind one disclosure. */

import { html, nothing } from "lit-html";
import { lazyDialog } from "../patterns/lazy-dialog.js";
import { checkField, sliderField } from "../shared/fields.js";
import { _, number } from "../shared/i18n.js";
import { labData } from "../shared/lab.js";
import { setupFields } from "../shared/setup-fields.js";
import { latestOnly } from "../shared/ui.js";

/** @import { Lab } from "../shared/lab.js" */

const COOL_DOWN_SWEEPS = 20;
const ENDLESS = 1_000_000_000;

const setHeat = latestOnly((/** @type {Lab} */ lab, /** @type {number} */ temperature) =>
  lab.session.deliver("heat", { temperature }),
);

/** @param {Lab} lab */
export function networkView(lab) {
  const { setup } = lab;
  const rule = labData.rules[setup.rule];
  const fields = setupFields(setup, labData.rules, (changes) => lab.change(changes));
  const endless = setup.max_sweeps === ENDLESS;
  const setEndless = (/** @type {boolean} */ on) =>
    lab.change({ max_sweeps: on ? ENDLESS : labData.defaults.max_sweeps });
  const reveal = (/** @type {Event} */ { target }) => {
    if (target instanceof HTMLDetailsElement && target.open)
      target.scrollIntoView({ block: "nearest" });
  };
  return html`<details @toggle=${reveal}>
    <summary><h2>${_("Network")}</h2> <span class="muted small">· ${rule.title}</span></summary>
    <fieldset class="stack" ?disabled=${lab.readOnly}>
      ${fields.rule}
      <p class="small muted">${rule.summary}</p>
      ${fields.degree} ${networkTools(lab)} ${fields.order} ${heatView(lab)}
      <div class="pair">${fields.threshold} ${fields.seed}</div>
      ${endless ? nothing : fields.limit} ${checkField(_("No sweep limit"), endless, setEndless)}
      ${fields.tie} ${fields.diagonal}
    </fieldset>
  </details>`;
}

/** @param {Lab} lab */
function heatView(lab) {
  const { temperature = 0, cool_down: cooling = 0 } = lab.store.snapshot ?? {};
  const coolDown = async () => {
    const { ok } = await lab.session.send("heat", { temperature, cool_down: COOL_DOWN_SWEEPS });
    if (ok && !lab.own.playing) lab.session.play();
  };
  return html`${sliderField({
    label: _("Temperature"),
    reading: `T = ${number(temperature, 2)}${cooling ? " → 0" : ""}`,
    value: temperature,
    max: Math.max(2, temperature),
    step: 0.05,
    set: (value) => setHeat(lab, value),
  })}
    <button ?hidden=${!temperature} @click=${coolDown}>
      ${_("Cool to 0 over {sweeps} sweeps", { sweeps: COOL_DOWN_SWEEPS })}
    </button>`;
}

/** @param {Lab} lab */
function networkTools(lab) {
  const weights = async () =>
    (await lazyDialog(() => import("../patterns/weights.js")))?.openWeights(lab);
  const compare = async () =>
    (await lazyDialog(() => import("../patterns/compare.js")))?.openCompare(lab);
  const label = labData.rules[lab.setup.rule].has_weights ? _("See the weights") : _("Look inside");
  return html`<div class="quick">
    <button data-once @click=${compare}>${_("Compare rules")}</button>
    ${lab.hidden.has("inspector") ? nothing : html`<button data-once @click=${weights}>${label}</button>`}
  </div>`;
}
