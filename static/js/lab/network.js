/** The rule, the dynamics and the conventions, behind one disclosure. */

import { html, nothing } from "lit-html";
import { _, number } from "../i18n.js";
import { networkTools } from "../library/tools.js";
import { latestOnly } from "../ui.js";
import { checkField, choiceField, numberField, sliderField } from "./fields.js";
import { labData } from "./lab.js";

/** @import { Lab } from "./lab.js" */

const COOL_DOWN_SWEEPS = 20;
const ENDLESS = 1_000_000_000;

const setHeat = latestOnly((/** @type {Lab} */ lab, /** @type {number} */ temperature) =>
  lab.session.send("heat", { temperature }),
);

/** @param {Lab} lab */
export function networkView(lab) {
  const { setup } = lab;
  const rule = labData.rules[setup.rule];
  const rules = Object.entries(labData.rules).map(([name, { title }]) => [name, title]);
  const orders = {
    random: _("One at a time, at random"),
    sequential: _("One at a time, in reading order"),
    synchronous: _("All at once (synchronous)"),
  };
  const ties = { keep: _("Keeps its value"), plus: _("Becomes +1") };
  /** @param {string} name */
  const setRule = (name) => {
    const allowed = labData.rules[name].allows_self_connections;
    return lab.change({ rule: name, self_connections: setup.self_connections && allowed });
  };
  const degree = numberField(_("Power n"), setup.degree, (degree) => lab.change({ degree }));
  const diagonal = checkField(_("Each neuron feeds itself too"), setup.self_connections, (on) =>
    lab.change({ self_connections: on }),
  );
  const reveal = (/** @type {Event} */ { target }) => {
    if (target instanceof HTMLDetailsElement && target.open)
      target.scrollIntoView({ block: "nearest" });
  };
  return html`<details @toggle=${reveal}>
    <summary><h2>${_("Network")}</h2> <span class="muted small">· ${rule.title}</span></summary>
    <fieldset class="stack" ?disabled=${lab.readOnly}>
      ${choiceField(_("Learning rule"), setup.rule, Object.fromEntries(rules), setRule)}
      <p class="small muted">${rule.summary}</p>
      ${setup.rule === "dense" ? degree : nothing} ${networkTools(lab)}
      ${choiceField(_("Order of updates"), setup.order, orders, (order) => lab.change({ order }))}
      ${heatView(lab)}
      <div class="pair">
        ${numberField(_("Threshold θ"), setup.threshold, (threshold) => lab.change({ threshold }))}
        ${numberField(_("Seed"), setup.seed ?? 0, (seed) => lab.change({ seed }))}
      </div>
      ${limitView(lab)}
      ${choiceField(_("At net = 0 a neuron"), setup.tie, ties, (tie) => lab.change({ tie }))}
      ${rule.allows_self_connections ? diagonal : nothing}
    </fieldset>
  </details>`;
}

/** @param {Lab} lab */
function limitView(lab) {
  const { max_sweeps: sweeps } = lab.setup;
  const set = (/** @type {number} */ most) => lab.change({ max_sweeps: most });
  return html`${sweeps === ENDLESS ? nothing : numberField(_("Sweep limit (it)"), sweeps, set)}
    ${checkField(_("No sweep limit"), sweeps === ENDLESS, (on) => set(on ? ENDLESS : labData.defaults.max_sweeps))}`;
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
