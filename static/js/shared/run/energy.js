/** A run's energy against its flips. */

import { html, nothing } from "lit-html";
import { _, number } from "../i18n.js";
import { countOnes } from "../picture.js";

/** @import { RunStore } from "./store.js" */
/** @typedef {{flip: number, energy: number, byHand?: boolean}} Point */

const MOST_POINTS = 400;

/** @param {RunStore} store */
export function energyCurve(store) {
  const { snapshot, seq, energy, playing, length } = store;
  if (!snapshot) return nothing;
  const known = playing ? Math.max(seq, snapshot.length) : length;
  const points = pointsOf(store, known);
  const values = [energy, ...points.map((point) => point.energy)];
  const [low, high] = [Math.min(...values), Math.max(...values)];
  // The cells that want to flip foretell the width, so that the axis seldom has to stretch.
  const width = Math.max(known, snapshot.seq + countOnes(snapshot.unstable), 1);
  /** @param {Point} point */
  const place = ({ flip, energy }) =>
    `${(2 + (96 * flip) / width).toFixed(2)} ${(8 + (84 * (high - energy)) / (high - low || 1)).toFixed(2)}`;
  /** The network's own line, which breaks at each change by hand. @param {Point[]} part */
  const line = (part) =>
    part.map((point, at) => (at && !point.byHand ? "L" : "M") + place(point)).join("");
  const now = { flip: seq, energy };
  const jumps = points.flatMap((point, at) =>
    point.byHand ? [`M${place(points[at - 1])}L${place(point)}`] : [],
  );
  const label = _("Energy against flips: from {first} to {last}", {
    first: number(snapshot.first_energy, 2),
    last: number(energy, 2),
  });
  return html`<svg class="energy ${jumps.length ? "with-key" : ""}" viewBox="0 0 100 100" preserveAspectRatio="none" role="img" aria-label=${label}>
      <path class="axis" d="M0 0V100H100" />
      <path class="ahead" d=${line([now, ...points.filter(({ flip }) => flip > seq)])} />
      <path class="past" d=${line([...points.filter(({ flip }) => flip <= seq), now])} />
      <path class="by-hand" d=${jumps.join("")} />
      <path class="now" d="M${place(now)}h0.001" />
    </svg>
    ${jumps.length ? html`<p class="energy-key small muted">${_("changed by hand")}</p>` : nothing}`;
}

/** A long run is thinned out, except where it was edited. @param {RunStore} store @param {number} flips */
function pointsOf({ snapshot, log, editEnergies }, flips) {
  const stride = Math.ceil((flips + 1) / MOST_POINTS);
  /** @type {Point[]} */
  const points = [];
  for (let flip = 0; flip <= flips; flip++) {
    const energy = flip ? log.energies[flip - 1] : snapshot?.first_energy;
    const edited = editEnergies.get(flip);
    if (energy === undefined || (flip % stride && edited === undefined)) continue;
    points.push({ flip, energy });
    if (edited !== undefined) points.push({ flip, energy: edited, byHand: true });
  }
  return points;
}
