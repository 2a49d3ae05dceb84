/** One neuron's decision, in words and as equations (1) to (3). */

import { html } from "lit-html";
import { _, number, percent, signed } from "../i18n.js";

/** @import { Inspection } from "./types.js" */

/** @param {Inspection} inspection @param {boolean} picked */
export function inWords({ net, before, after, flipped }, picked) {
  if (flipped && net * after < 0) return _("Heat flipped it against the push.");
  if (net === 0 && before === after) return _("The pushes cancel exactly, so it keeps its value.");
  if (before === after) {
    return picked
      ? _("It agrees with the push, so it would stay.")
      : _("It agrees with the push, so it stays.");
  }
  if (!flipped)
    return after > 0
      ? _("It is pushed to ink, so it wants to flip.")
      : _("It is pushed to background, so it wants to flip.");
  return after > 0
    ? _("It was pushed to ink, so it flipped.")
    : _("It was pushed to background, so it flipped.");
}

/** @param {Inspection} inspection @param {boolean} hasWeights */
export function equations({ net, up, down, threshold, before, after, chance }, hasWeights) {
  const digits = net !== 0 && Math.abs(net) < 0.005 ? 5 : 2;
  const sum = hasWeights ? html`Σ w<sub>ij</sub> y<sub>i</sub>` : _("Σ shares");
  const theta = threshold < 0 ? `(${number(threshold)})` : number(threshold);
  const rule =
    chance === null
      ? `net ${net > 0 ? ">" : net < 0 ? "<" : "="} 0 ⇒ f = ${signed(after)}`
      : `P(+1) = 1 / (1 + exp(−2 net / T)) = ${percent(chance)}`;
  return html`<div class="equations figures">
    <span class="muted">(1)</span>
    <span>net = ${sum} − θ<br />= ${number(up, digits)} − ${number(-down, digits)} − ${theta} =
      <strong>${signed(net, digits)}</strong></span>
    <span class="muted">(3)</span><span>${rule}</span>
    <span class="muted">(2)</span><span>y ← f(net): ${signed(before)} → <strong>${signed(after)}</strong></span>
  </div>`;
}
