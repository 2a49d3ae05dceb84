/** Small pictures of states. They are SVG, so they follow the theme and print sharply. */

import { html } from "lit-html";

/** @typedef {{rows: number, cols: number}} Shape */

/**
 * @param {string} bits a "1" for each cell of ink, in reading order
 * @param {Shape} shape
 * @param {{label?: string, marks?: string}} [options] `marks` has a "1" for each cell to cross
 */
export function picture(bits, { rows, cols }, { label, marks = "" } = {}) {
  let ink = "";
  for (let row = 0; row < rows; row++) {
    for (const run of bits.slice(row * cols, (row + 1) * cols).matchAll(/1+/g)) {
      ink += `M${run.index} ${row}h${run[0].length}v1H${run.index}z`;
    }
  }
  let crosses = "";
  for (const { index } of marks.matchAll(/1/g)) {
    crosses += `M${index % cols}.22 ${Math.floor(index / cols)}.22l.56.56m0-.56-.56.56`;
  }
  return html`<svg class="picture" viewBox="0 0 ${cols} ${rows}" role="img"
    aria-label=${label ?? ""} aria-hidden=${!label}>
    <path d=${ink} shape-rendering="crispEdges" /><path class="marks" d=${crosses} />
  </svg>`;
}

/** A "1" wherever two states differ. @param {string} a @param {string} b */
export function differences(a, b) {
  return Array.from(a, (bit, index) => (bit === b[index] ? "0" : "1")).join("");
}

/** @param {string} bits */
export function countOnes(bits) {
  return bits.replaceAll("0", "").length;
}
