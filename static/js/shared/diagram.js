/** A tiny network as textbooks draw it: neurons on a circle, and a line for each weight. */

import { html, nothing, svg } from "lit-html";
import { _, signed } from "./i18n.js";

const RING = 100;

/**
 * A page that uses it also loads css/run.css.
 * @param {number[][]} weights @param {Uint8Array} cells
 * @param {(neuron: number) => void} press
 * @param {number} [picked] the neuron whose lines carry their numbers: all at once could not be read
 */
export function diagram(weights, cells, press, picked) {
  const picking = picked !== undefined;
  const limit = Math.max(...weights.flat().map(Math.abs)) || 1;
  const radius = Math.min(picking ? 18 : 28, 200 / weights.length);
  const places = weights.map((_row, neuron) => {
    const angle = (2 * Math.PI * neuron) / weights.length;
    return [RING * Math.sin(angle), -RING * Math.cos(angle)];
  });
  const lines = weights.flatMap((row, i) =>
    row.slice(0, i).map((weight, j) => {
      const faint = picking && i !== picked && j !== picked;
      const kind = `${weight < 0 ? "minus" : weight ? "" : "zero"} ${faint ? "faint" : ""}`;
      const width = weight ? (4 * Math.abs(weight)) / limit : 2;
      return svg`<path class=${kind} d="M${places[i]}L${places[j]}" stroke-width=${width} />`;
    }),
  );
  const labels = picking
    ? weights[picked].map((weight, other) => {
        const [x, y] = places[other].map((end, axis) => 0.62 * end + 0.38 * places[picked][axis]);
        return weight && other !== picked
          ? svg`<text class="weight" x=${x} y=${y}>${signed(weight, 2)}</text>`
          : nothing;
      })
    : nothing;
  const outside = 1 + (1.5 * radius) / RING;
  const neurons = places.map(([x, y], neuron) => {
    const value = cells[neuron] ? "+1" : "−1";
    /** @param {KeyboardEvent} event */
    const key = (event) => {
      if (![" ", "Enter"].includes(event.key)) return;
      event.preventDefault();
      press(neuron);
    };
    return svg`<g class="${cells[neuron] ? "ink" : ""} ${neuron === picked ? "picked" : ""}" role="button" tabindex="0"
        aria-pressed=${picking ? neuron === picked : cells[neuron] === 1}
        aria-label="${_("Neuron {number}", { number: neuron + 1 })}: ${value}" @click=${() => press(neuron)} @keydown=${key}>
        <circle cx=${x} cy=${y} r=${radius} /><text x=${x} y=${y}>${value}</text>
      </g>
      <text class="number" aria-hidden="true" x=${x * outside} y=${y * outside}>${neuron + 1}</text>`;
  });
  const edge = RING + 2 * radius;
  return html`<svg class="diagram" viewBox="${-edge} ${-edge} ${2 * edge} ${2 * edge}" font-size=${0.75 * radius}
    role="group" aria-label=${_("Neurons and connections")}>${lines}${labels}${neurons}</svg>`;
}
