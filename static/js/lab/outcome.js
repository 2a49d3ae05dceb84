/** What is going on or what came of it, in words and in three pictures. */

import { html, nothing } from "lit-html";
import { openDiagnosis, stabilityByName } from "../patterns/stability.js";
import { _, ngettext } from "../shared/i18n.js";
import { countOnes, differences, picture } from "../shared/picture.js";
import { explanation, headline, resultCaption, succeeded } from "../shared/run/verdict.js";

/** @import { Lab } from "../shared/lab.js" */
/** @import { Snapshot } from "../shared/run/types.js" */

/** @param {Lab} lab */
export function outcomeView(lab) {
  const { store, setup } = lab;
  const { snapshot, verdict } = store;
  if (!snapshot) return nothing;
  const hot = snapshot.temperature > 0 && !snapshot.cool_down;
  const [title, sentence] = verdict
    ? [headline(verdict), explanation(verdict, hot)]
    : progress(lab, snapshot);
  const name = setup.start ?? "";
  // The button keeps its place, and so the keyboard's focus, through the run that it starts.
  const showsSeed = verdict?.flips || document.activeElement?.id === "reorder";
  const warning = html`<p class="notice problem">
    ${_("“{name}” is not a fixed point, so no run can end on it.", { name })}
    <button class="link" ?hidden=${lab.readOnly} @click=${() => openDiagnosis(lab, name)}>${_("Why?")}</button>
  </p>`;
  return html`<div class="stack tight">
    <div class="verdict" role="status" data-verdict=${verdict?.kind ?? nothing}>
      <h2 class=${verdict ? (succeeded(verdict) ? "good" : "bad") : ""}>${title}</h2>
      <p class="small muted">${sentence}</p>
    </div>
    ${verdict && stabilityByName(lab).get(name) === false ? warning : nothing}
    ${pictures(lab, snapshot)} ${showsSeed ? seedLine(lab) : nothing}
  </div>`;
}

/** @param {Lab} lab @param {Snapshot} snapshot */
function progress(lab, { original, cue }) {
  const { store, setup, readOnly } = lab;
  if (store.playing) {
    const how =
      setup.order === "synchronous"
        ? _("All the neurons weigh each other at once, and change together.")
        : _("One neuron at a time weighs all the others, and sides with them.");
    return [_("Running…"), how];
  }
  const advice = (/** @type {string} */ words) => (readOnly ? "" : words);
  if (store.time > setup.since || setup.checkpoint)
    return [_("Paused"), advice(_("Press Run to go on."))];
  const invitation = advice(_("Press Run, and the network will try to repair it from memory."));
  const name = setup.start ?? "";
  if (!original) {
    const title = name ? _("“{name}” is a cue: it is not stored", { name }) : _("Ready");
    return [title, advice(_("Press Run to see which memory it leads to."))];
  }
  const wrong = countOnes(differences(original, cue));
  if (!wrong) return [_("“{name}”, undamaged", { name }), advice(howToDamage(lab))];
  return [
    ngettext("“{name}” with {n} wrong cell", "“{name}” with {n} wrong cells", wrong, { name }),
    invitation,
  ];
}

/** @param {Lab} lab */
function howToDamage({ hidden }) {
  const [canDraw, hasNoise] = [!hidden.has("drawing"), !hidden.has("noise")];
  if (canDraw && hasNoise) return _("Change some cells or add noise, then press Run.");
  if (canDraw) return _("Change some cells, then press Run.");
  return hasNoise ? _("Add some noise, then press Run.") : _("Press Run to see whether it stays.");
}

/** @param {Lab} lab @param {Snapshot} snapshot */
function pictures({ store }, snapshot) {
  const { original, cue } = snapshot;
  const { verdict } = store;
  /** @param {string} label @param {string} bits */
  const figure = (label, bits) => {
    const marks = original && bits ? differences(original, bits) : "";
    const count = countOnes(marks);
    return html`<figure>
      ${picture(bits, snapshot, { marks })}
      <figcaption>
        ${label}${count ? html`<br /><span class="bad">× ${ngettext("{n} differs", "{n} differ", count)}</span>` : nothing}
      </figcaption>
    </figure>`;
  };
  const results = verdict?.other_state
    ? [figure(_("State A"), store.state), figure(_("State B"), verdict.other_state)]
    : figure(verdict ? resultCaption(verdict) : _("Result"), verdict ? store.state : "");
  return html`<div class="triptych">
    ${original ? [figure(_("Original"), original), figure(_("Perturbed"), cue)] : figure(_("Cue"), cue)}
    ${results}
  </div>`;
}

/** Why the same input may end elsewhere. @param {Lab} lab */
function seedLine(lab) {
  const { seed, noise_seed, order } = lab.setup;
  if (order !== "random") return nothing;
  const reorder = async () => {
    const { ok } = await lab.change({
      noise_seed: noise_seed ?? seed,
      seed: ((seed ?? 0) + 1) % 2 ** 32,
    });
    if (ok) lab.session.play();
  };
  return html`<p class="small muted spread">
    ${_("Seed {seed} set the order.", { seed: String(seed) })}
    <button class="link" id="reorder" ?hidden=${lab.readOnly || lab.hidden.has("network")} @click=${reorder}>
      ${_("Same input, another order")}
    </button>
  </p>`;
}
