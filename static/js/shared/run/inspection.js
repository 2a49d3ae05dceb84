/** One neuron's decision, in words and as equations (1) to (3). */

import { html } from "lit-html";
import { _, number, percent, signed } from "../i18n.js";

/** @import { Inspection } from "./types.js" */

const MOST_DIGITS = 12;

/** @param {Inspection} inspection */
export function inWords({ net, before, after, flipped, stayed, chance }) {
  if (chance !== null) {
    if (!flipped && !stayed) return _("With heat, the push only sets its chances.");
    if (net === 0) return _("The pushes cancel exactly, so chance decided.");
    if (net * after < 0) {
      return flipped
        ? _("Heat flipped it against the push.")
        : _("Heat kept it as it was, against the push.");
    }
  }
  if (net === 0) {
    return before === after
      ? _("The pushes cancel exactly, so it keeps its value.")
      : _("The pushes cancel exactly, and here a tie gives +1.");
  }
  if (before === after) {
    return stayed
      ? _("It agrees with the push, so it stays.")
      : _("It agrees with the push, so it would stay.");
  }
  if (!flipped)
    return after > 0
      ? _("It is pushed towards +1, so it wants to flip.")
      : _("It is pushed towards −1, so it wants to flip.");
  return after > 0
    ? _("It was pushed towards +1, so it flipped.")
    : _("It was pushed towards −1, so it flipped.");
}

/** @param {Inspection} inspection @param {boolean} hasWeights */
export function equations(inspection, hasWeights) {
  const { net, before, after, flipped, stayed, chance, temperature } = inspection;
  const sum = hasWeights ? html`Σ w<sub>ij</sub> y<sub>i</sub>` : _("Σ shares");
  const [terms, result] = arithmetic(inspection);
  const rule =
    chance === null
      ? `net ${net > 0 ? ">" : net < 0 ? "<" : "="} 0 ⇒ f = ${signed(after)}`
      : html`P(+1) = 1/(1 + e<sup>−2 net/${number(temperature)}</sup>) ≈ ${percent(chance)}`;
  const update =
    chance === null || flipped || stayed
      ? html`${signed(before)} → <strong>${signed(after)}</strong>`
      : _("+1 or −1, by chance");
  return html`<div class="equations figures">
    <span class="muted">(1)</span>
    <span>net = ${sum} − θ<br />= ${terms} <strong>${result}</strong></span>
    <span class="muted">(3)</span><span>${rule}</span>
    <span class="muted">(2)</span><span>y ← f(net): ${update}</span>
  </div>`;
}

/**
 * Each number is rounded by itself, so the terms get as many decimals as it takes for their sum
 * to round to the result.
 * @param {Inspection} inspection
 */
function arithmetic({ net, up, down, threshold, chance }) {
  const rounded = (/** @type {number} */ value, /** @type {number} */ digits) =>
    Number(value.toFixed(digits));
  // Its sign decides, so a tiny net input must not show as 0. The chance needs a finer one.
  let digits = chance === null ? 2 : 3;
  while (net && !rounded(net, digits) && digits < MOST_DIGITS) digits++;
  const result = rounded(net, digits);
  for (let places = digits; ; places++) {
    const [plus, minus, theta] = [up, -down, threshold].map((term) => rounded(term, places));
    const error = Math.abs(rounded((plus - minus - theta - result) * 10 ** digits, 6));
    if (error > 0.5 && places < MOST_DIGITS) continue;
    const thetaText = number(theta, theta ? places : 0);
    const terms = [
      number(plus, places),
      number(minus, places),
      theta < 0 ? `(${thetaText})` : thetaText,
    ];
    return [`${terms.join(" − ")} ${error ? "≈" : "="}`, signed(result, digits)];
  }
}
