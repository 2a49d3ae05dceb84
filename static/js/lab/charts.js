/** The energy curve and the overlap with each memory. */

import { html, nothing } from "lit-html";
import { _, number } from "../shared/i18n.js";
import { labData } from "../shared/lab.js";
import { energyCurve } from "../shared/run/energy.js";
import { overlaps } from "../shared/run/patterns.js";

/** @import { Lab } from "../shared/lab.js" */

const MOST_BARS = 9;

/** @param {Lab} lab */
export function chartsView(lab) {
  const { store } = lab;
  return html`<div class="stack tight">
    <div class="spread">
      <h2>${_("Energy")} <span class="figures" id="energy">${number(store.energy, 2)}</span></h2>
      <span class="small muted">${formula(lab)}</span>
    </div>
    ${energyCurve(store)}
    <p class="small muted">${trend(lab, store.temperature)}</p>
    ${overlapBars(lab)}
  </div>`;
}

/** @param {Lab} lab @param {number} heat */
function trend({ setup }, heat) {
  if (heat) return _("At T = {heat}, heat can push it uphill.", { heat: number(heat, 2) });
  return setup.order === "synchronous"
    ? _("With all neurons updated at once, it can rise too.")
    : _("No flip raises it. Mind the sign: −9 is below −5.");
}

/** @param {Lab} lab */
function formula({ setup }) {
  const threshold = setup.threshold ? " + Σ θ·y" : "";
  const rule = labData.rules[setup.rule];
  if (rule.has_weights) {
    return html`E = −½ Σ w<sub>ij</sub> y<sub>i</sub> y<sub>j</sub>${threshold}`;
  }
  return rule.takes_degree
    ? html`E ∝ −Σ max(x·y, 0)<sup>${setup.degree}</sup>${threshold}`
    : rule.energy + threshold;
}

/** @param {Lab} lab */
function overlapBars({ patterns, store, stored }) {
  if (!patterns || patterns.rows * patterns.cols !== store.cells.length) return nothing;
  const shares = overlaps(patterns, store.cells);
  const ranked = stored.sort((a, b) => Math.abs(shares[b]) - Math.abs(shares[a]));
  const shown = ranked.slice(0, MOST_BARS).sort((a, b) => a - b);
  // The lower half of the axis is spent only when a bar needs it.
  const depth = shown.some((index) => shares[index] < -0.4) ? 1 : 0.4;
  /** @param {number} index */
  const bar = (index) => {
    const share = shares[index];
    return html`<li class=${index === ranked[0] ? "leading" : ""}>
      <svg viewBox="0 -1 1 ${1 + depth}" preserveAspectRatio="none" aria-hidden="true">
        <line x2="1" /><rect x="0.2" width="0.6" y=${Math.min(-share, 0)} height=${Math.abs(share)} />
      </svg>
      <span class="name">${patterns.names[index]}</span><span class="figures">${number(share, 2)}</span>
    </li>`;
  };
  return html`<div class="spread">
      <h2>${stored.length > MOST_BARS ? _("Overlap with the nearest memories") : _("Overlap with each memory")}</h2>
      <span class="small muted">m = x·y / N</span>
    </div>
    <ul class="overlaps">${shown.map(bar)}</ul>`;
}
