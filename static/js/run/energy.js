/** A run's energy against its flips. */

import { html, nothing } from "lit-html";
import { _, number } from "../i18n.js";
import { countOnes } from "../picture.js";

/** @import { RunStore } from "./store.js" */

const MOST_POINTS = 400;

/** @param {RunStore} store */
export function energyCurve({ snapshot, log, seq, energy, playing, length }) {
  if (!snapshot) return nothing;
  const known = playing ? Math.max(seq, snapshot.length) : length;
  const stride = Math.ceil((known + 1) / MOST_POINTS);
  /** @type {[number, number][]} */
  const points = [[0, snapshot.first_energy]];
  for (let flip = stride; flip <= known; flip += stride) {
    if (log.energies[flip - 1] !== undefined) points.push([flip, log.energies[flip - 1]]);
  }
  const values = [energy, ...points.map(([, value]) => value)];
  const [low, high] = [Math.min(...values), Math.max(...values)];
  // The cells that want to flip foretell the width, so that the axis seldom has to stretch.
  const width = Math.max(known, snapshot.seq + countOnes(snapshot.unstable), 1);
  /** @param {[number, number]} point */
  const place = ([flip, value]) =>
    `${(2 + (96 * flip) / width).toFixed(2)} ${(8 + (84 * (high - value)) / (high - low || 1)).toFixed(2)}`;
  const now = place([seq, energy]);
  const past = [...points.filter(([flip]) => flip <= seq).map(place), now];
  const ahead = [now, ...points.filter(([flip]) => flip > seq).map(place)];
  const label = _("Energy against flips: from {first} to {last}", {
    first: number(snapshot.first_energy, 2),
    last: number(energy, 2),
  });
  return html`<svg class="energy" viewBox="0 0 100 100" preserveAspectRatio="none" role="img" aria-label=${label}>
    <path class="axis" d="M0 0V100H100" />
    <path class="ahead" d="M${ahead.join("L")}" />
    <path d="M${past.join("L")}" />
    <path class="now" d="M${now}h0.001" />
  </svg>`;
}
