/** The fields beside the result. An experiment's own come from its parameters on the server. */

import { html, nothing } from "lit-html";
import { _ } from "../i18n.js";
import { checkField, choiceField, numberField } from "../lab/fields.js";
import { page } from "../page.js";
import { picture } from "../picture.js";

/** @import { Bench, Parameter } from "./bench.js" */

const MOST_PICTURES = 15;
const { presets, rules, budget } = page.data;

/** @param {Bench} bench */
export function settingsView(bench) {
  const { parameters, title } = bench.definition;
  const needed = parameters.filter(
    ({ only_if: [name, value] }) => !name || bench.setting(name) === value,
  );
  /** @param {boolean} numeric */
  const fields = (numeric) =>
    needed
      .filter(({ kind }) => ["whole", "number", "share"].includes(kind) === numeric)
      .map((parameter) => parameterField(bench, parameter));
  return html`<section class="card stack tight">${networkView(bench)}</section>
    <section class="card stack tight">
      <h2 class="visually-hidden">${title}</h2>
      <div class="fields">
        ${fields(true)}
        ${numberField(_("Seed"), bench.setup.seed, (seed) => bench.changeSetup({ seed }))}
        ${fields(false)}
      </div>
      <p class="muted small">${_("One experiment may use about {budget} s of computing.", { budget })}</p>
    </section>`;
}

/** @param {Bench} bench */
function networkView(bench) {
  const { setup, set, stored } = bench;
  const { patterns: own, off } = bench.firstSetup;
  const sets = { [own]: _("Your patterns"), ...presets };
  /** @param {string} patterns */
  const setPatterns = (patterns) =>
    bench.changeSetup({ patterns, off: patterns === own ? off : [] });
  const titles = Object.entries(rules).map(([name, { title }]) => [name, title]);
  const orders = {
    random: _("One at a time, at random"),
    sequential: _("One at a time, in reading order"),
    synchronous: _("All at once (synchronous)"),
  };
  const ties = { keep: _("Keeps its value"), plus: _("Becomes +1") };
  const setter = (/** @type {string} */ field) => (/** @type {unknown} */ value) =>
    bench.changeSetup({ [field]: value });
  /** @param {string} rule */
  const setRule = (rule) => {
    const diagonal = setup.self_connections && rules[rule].allows_self_connections;
    return bench.changeSetup({ rule, self_connections: diagonal });
  };
  const pictures = stored
    .slice(0, MOST_PICTURES)
    .map(({ name, bits }) => set && picture(bits, set, { label: name }));
  const diagonal = checkField(
    _("Each neuron feeds itself too"),
    setup.self_connections,
    setter("self_connections"),
  );
  return html`<h2 class="visually-hidden">${_("Network")}</h2>
    ${choiceField(_("Patterns"), setup.patterns, sets, setPatterns)}
    <div class="stored small muted">${pictures}${stored.length > MOST_PICTURES ? `+${stored.length - MOST_PICTURES}` : nothing}</div>
    ${choiceField(_("Learning rule"), setup.rule, Object.fromEntries(titles), setRule)}
    <details>
      <summary class="small">${_("Dynamics")}</summary>
      <div class="fields">
        ${choiceField(_("Order of updates"), setup.order, orders, setter("order"))}
        ${choiceField(_("At net = 0 a neuron"), setup.tie, ties, setter("tie"))}
        ${numberField(_("Threshold θ"), setup.threshold, setter("threshold"))}
        ${numberField(_("Sweep limit (it)"), setup.max_sweeps, setter("max_sweeps"))}
        ${numberField(_("Temperature"), setup.temperature, setter("temperature"))}
        ${numberField(_("Sweeps to cool to 0"), setup.cool_down, setter("cool_down"))}
        ${setup.rule === "dense" ? numberField(_("Power n"), setup.degree, setter("degree")) : nothing}
        ${rules[setup.rule]?.allows_self_connections ? diagonal : nothing}
      </div>
    </details>`;
}

/** @param {Bench} bench @param {Parameter} parameter */
function parameterField(bench, { name, label, kind, choices, unset }) {
  const value = bench.setting(name);
  const set = (/** @type {unknown} */ to) => bench.changeSettings({ [name]: to });
  if (kind === "whole" || kind === "number") return numberField(label, value, set);
  if (kind === "share") {
    return numberField(`${label} (%)`, value * 100, (typed) =>
      set(Number((typed / 100).toFixed(6))),
    );
  }
  if (kind === "choice") return choiceField(label, value, Object.fromEntries(choices), set);
  if (kind === "pattern") {
    // An object would put names such as "3" first, whatever their order in the set.
    const names = bench.stored.map((each) => [`=${each.name}`, each.name]);
    const options = { "=": unset, ...Object.fromEntries(names) };
    return choiceField(label, `=${value}`, options, (key) => set(key.slice(1)));
  }
  /** @type {string[]} */
  const chosen = Array.isArray(value) ? value : value.split(",");
  const others = choices.filter(([key]) => key !== bench.setup.rule);
  const boxes = others.map(([key, title]) =>
    checkField(title, chosen.includes(key), (on) =>
      set(on ? [...chosen, key] : chosen.filter((each) => each !== key)),
    ),
  );
  return html`<fieldset><legend>${label}</legend><div class="boxes">${boxes}</div></fieldset>`;
}
