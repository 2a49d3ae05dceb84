/** Trying out a rule changes no set, so this offers to keep it. */

import { html, nothing } from "lit-html";
import { _ } from "../shared/i18n.js";
import { labData } from "../shared/lab.js";
import { lazily } from "../shared/lazy.js";
import { openSet, sameMemories } from "./own-sets.js";

/** @import { Lab } from "../shared/lab.js" */

/** @param {Lab} lab */
export function ruleOffer(lab) {
  const { rule, degree } = lab.setup;
  const set = openSet(lab.setup);
  if (!set?.rule || !sameMemories(set, lab.setup) || lab.hidden.has("network")) return nothing;
  const { title, takes_degree: takesDegree } = labData.rules[rule];
  if (set.rule === rule && (set.degree === degree || !takesDegree)) return nothing;
  const save = async () => (await lazily(() => import("./edits.js")))?.saveRule(lab);
  return html`<p class="small">
    <button class="link" data-once @click=${save}>
      ${_("Save the rule “{rule}” with this set", { rule: title })}
    </button>
  </p>`;
}
