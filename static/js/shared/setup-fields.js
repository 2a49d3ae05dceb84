/** The fields of a network's setup, for every page that lets one be changed. */

import { nothing } from "lit-html";
import { checkField, choiceField, numberField } from "./fields.js";
import { _ } from "./i18n.js";

/** @import { Rule } from "./run/types.js" */

const FRACTIONAL = ["threshold", "temperature"];

/**
 * A field that does not apply to the chosen rule is `nothing`.
 * @param {Record<string, any>} setup
 * @param {Record<string, Rule>} rules
 * @param {(changes: Record<string, any>) => Promise<{ok: boolean}>} change
 */
export function setupFields(setup, rules, change) {
  const setter = (/** @type {string} */ field) => (/** @type {unknown} */ value) =>
    change({ [field]: value });
  /** @param {string} label @param {string} field */
  const numeric = (label, field) =>
    numberField(label, setup[field] ?? 0, setter(field), { whole: !FRACTIONAL.includes(field) });
  /** @param {string} rule */
  const setRule = (rule) =>
    change({
      rule,
      self_connections: setup.self_connections && rules[rule].allows_self_connections,
    });
  const titles = Object.entries(rules).map(([name, { title }]) => [name, title]);
  const orders = {
    random: _("One at a time, at random"),
    sequential: _("One at a time, in reading order"),
    synchronous: _("All at once (synchronous)"),
  };
  const ties = { keep: _("Keeps its value"), plus: _("Becomes +1") };
  const diagonal = checkField(
    _("Each neuron feeds itself too"),
    setup.self_connections,
    setter("self_connections"),
  );
  return {
    numeric,
    rule: choiceField(_("Learning rule"), setup.rule, Object.fromEntries(titles), setRule),
    degree: rules[setup.rule]?.takes_degree ? numeric(_("Power n"), "degree") : nothing,
    diagonal: rules[setup.rule]?.allows_self_connections ? diagonal : nothing,
    order: choiceField(_("Order of updates"), setup.order, orders, setter("order")),
    tie: choiceField(_("At net = 0 a neuron"), setup.tie, ties, setter("tie")),
    threshold: numeric(_("Threshold θ"), "threshold"),
    seed: numeric(_("Seed"), "seed"),
    limit: numeric(_("Sweep limit (it)"), "max_sweeps"),
  };
}
