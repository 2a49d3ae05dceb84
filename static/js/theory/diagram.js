/** A tiny network as neurons on a circle, joined by its weights. */

import { html, svg } from "lit-html";
import { _ } from "../i18n.js";

/** @param {Uint8Array} cells @param {number[][]} weights @param {(neuron: number) => void} toggle */
export function diagram(cells, weights, toggle) {
  /** @param {number} neuron @param {number} radius */
  const place = (neuron, radius = 33) => {
    const angle = (2 * Math.PI * neuron) / cells.length;
    return { x: radius * Math.sin(angle), y: -radius * Math.cos(angle) };
  };
  const links = weights.flatMap((row, i) =>
    row.slice(0, i).map((weight, j) => {
      const [from, to] = [place(i), place(j)];
      const kind = weight > 0 ? "positive" : weight < 0 ? "negative" : "";
      return svg`<line class=${kind} x1=${from.x} y1=${from.y} x2=${to.x} y2=${to.y} />`;
    }),
  );
  const neurons = Array.from(cells, (value, neuron) => {
    const [{ x, y }, outside] = [place(neuron), place(neuron, 48)];
    const press = (/** @type {KeyboardEvent} */ event) => {
      if (event.key !== " " && event.key !== "Enter") return;
      event.preventDefault();
      toggle(neuron);
    };
    return svg`<g role="button" tabindex="0" aria-pressed=${value === 1}
        aria-label="${_("Neuron {number}", { number: neuron + 1 })}: ${value ? "+1" : "−1"}" @click=${() => toggle(neuron)} @keydown=${press}>
        <circle cx=${x} cy=${y} r="9.5" /><text x=${x} y=${y}>${value ? "+1" : "−1"}</text>
      </g>
      <text class="number" aria-hidden="true" x=${outside.x} y=${outside.y}>${neuron + 1}</text>`;
  });
  return html`<svg class="diagram-of-five" viewBox="-51 -54 102 102">${links}${neurons}</svg>`;
}
