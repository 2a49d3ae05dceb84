/** A tiny network as textbooks draw it: neurons on a circle, and a line for each weight. */

import { html, nothing, svg } from "lit-html";
import { _, signed } from "../i18n.js";

const RADIUS = 100;

/**
 * The picked neuron's lines carry their numbers; all of them at once could not be read.
 * @param {number[][]} weights @param {Uint8Array} cells
 * @param {number} picked @param {(neuron: number) => void} pick
 */
export function diagram(weights, cells, picked, pick) {
  const limit = Math.max(...weights.flat().map(Math.abs)) || 1;
  const places = weights.map((_row, neuron) => {
    const angle = (2 * Math.PI * neuron) / weights.length;
    return [RADIUS * Math.sin(angle), -RADIUS * Math.cos(angle)];
  });
  const lines = weights.flatMap((row, i) =>
    row.slice(0, i).map((weight, j) => {
      const kind = `${weight < 0 ? "minus" : "plus"} ${i === picked || j === picked ? "" : "faint"}`;
      return weight
        ? svg`<path class=${kind} d="M${places[i]}L${places[j]}" stroke-width=${(4 * Math.abs(weight)) / limit} />`
        : nothing;
    }),
  );
  const labels = weights[picked].map((weight, other) => {
    const [x, y] = places[other].map((end, axis) => 0.62 * end + 0.38 * places[picked][axis]);
    return weight && other !== picked
      ? svg`<text class="weight" x=${x} y=${y}>${signed(weight, 2)}</text>`
      : nothing;
  });
  const neurons = places.map(([x, y], neuron) => {
    /** @param {KeyboardEvent} event */
    const key = (event) => {
      if (![" ", "Enter"].includes(event.key)) return;
      event.preventDefault();
      pick(neuron);
    };
    return svg`<g class=${cells[neuron] ? "ink" : ""} role="button" tabindex="0" aria-pressed=${neuron === picked}
      aria-label=${_("Neuron {number}", { number: neuron + 1 })} @click=${() => pick(neuron)} @keydown=${key}>
      <circle cx=${x} cy=${y} r="14" /><text x=${x} y=${y}>${neuron + 1}</text>
    </g>`;
  });
  return html`<svg class="diagram" viewBox="-120 -120 240 240" role="group" aria-label=${_("Neurons and connections")}>
      ${lines}${labels}${neurons}
    </svg>
    <p class="small muted">${_("A solid line pulls two neurons to agree, and a dashed one to differ. Click a neuron to read its weights.")}</p>`;
}
