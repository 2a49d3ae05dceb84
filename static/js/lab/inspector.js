/** Equations (1) to (3) with one neuron's numbers, and a map of who pushes it. */

import { html, nothing } from "lit-html";
import { _, signed } from "../shared/i18n.js";
import { labData } from "../shared/lab.js";
import { colour } from "../shared/palette.js";
import { equations, inWords } from "../shared/run/inspection.js";
import { activeTool } from "./grid-input.js";

/** @import { Lab } from "../shared/lab.js" */
/** @import { Inspection } from "../shared/run/types.js" */

const map = document.createElement("canvas");

/** @param {Lab} lab */
export function inspectorView(lab) {
  const { inspection, snapshot } = lab.store;
  if (!inspection || !snapshot) {
    return html`<div class="stack tight">
      <h2>${_("Inside a neuron")}</h2>
      <p class="small muted">${_("During a run, this shows why each neuron flips.")} ${howToPick(lab)}</p>
    </div>`;
  }
  const { neuron } = inspection;
  const place = {
    row: Math.floor(neuron / snapshot.cols) + 1,
    column: (neuron % snapshot.cols) + 1,
  };
  const pushes = unpacked(inspection.pushes);
  const hasWeights = labData.rules[lab.setup.rule].has_weights;
  const release = () => {
    lab.picked = null;
    lab.changed();
  };
  return html`<div class="inspection">
    <div class="stack tight">
      <h2>
        ${_("Neuron {number}", { number: String(neuron + 1) })}
        <span class="muted small">${_("row {row}, column {column}", place)}</span>
      </h2>
      <p>${inWords(inspection)}
        ${lab.picked === null ? nothing : html`<button class="link" @click=${release}>${_("Follow the run")}</button>`}
      </p>
      ${equations(inspection, hasWeights)}
    </div>
    ${hasWeights ? pushMap(pushes, neuron, snapshot) : memoryShares(lab, pushes)}
  </div>`;
}

/** @param {Lab} lab */
function howToPick(lab) {
  const tool = activeTool(lab);
  if (tool === "draw") return _("To pick one yourself, choose Inspect and click it.");
  return tool ? _("To pick one yourself, click it.") : "";
}

/** @param {Inspection["pushes"]} pushes */
function unpacked(pushes) {
  if (typeof pushes !== "string") return pushes;
  return [...Int8Array.from(atob(pushes), (byte) => byte.charCodeAt(0))];
}

/**
 * Squares push towards ink and bars towards background.
 * @param {number[]} pushes @param {number} neuron @param {{rows: number, cols: number}} shape
 */
function pushMap(pushes, neuron, { rows, cols }) {
  const side = Math.ceil(240 / Math.max(rows, cols));
  map.width = cols * side;
  map.height = rows * side;
  map.setAttribute("role", "img");
  map.setAttribute("aria-label", _("Which neurons push it which way"));
  const pen = /** @type {CanvasRenderingContext2D} */ (map.getContext("2d"));
  const strongest = Math.max(...pushes.map(Math.abs)) || 1;
  pen.fillStyle = colour("sunken");
  pen.fillRect(0, 0, map.width, map.height);
  pushes.forEach((push, cell) => {
    const width = side * 0.9 * Math.sqrt(Math.abs(push) / strongest);
    const height = push > 0 ? width : width / 2.5;
    const [x, y] = [((cell % cols) + 0.5) * side, (Math.floor(cell / cols) + 0.5) * side];
    pen.fillStyle = colour(push > 0 ? "accent" : "bad");
    pen.fillRect(x - width / 2, y - height / 2, width, height);
  });
  pen.strokeStyle = colour("text");
  pen.lineWidth = 3;
  pen.beginPath();
  const [x, y] = [((neuron % cols) + 0.5) * side, (Math.floor(neuron / cols) + 0.5) * side];
  pen.arc(x, y, Math.max(side * 0.35, 6), 0, 2 * Math.PI);
  pen.stroke();
  return html`<figure>${map}
    <figcaption class="muted spread">
      <span><b style="color: var(--accent)">■</b> +1</span><span><b class="bad">▬</b> −1</span>
    </figcaption>
  </figure>`;
}

/** With no weights, it is the memories that push. @param {Lab} lab @param {number[]} pushes */
function memoryShares({ patterns, stored }, pushes) {
  const strongest = [...pushes.keys()].sort((a, b) => Math.abs(pushes[b]) - Math.abs(pushes[a]));
  return html`<div class="figures">
    <p class="muted">${_("Largest shares")}</p>
    ${strongest
      .slice(0, 5)
      .map(
        (place) =>
          html`<p class="spread"><strong>${patterns?.names[stored[place]]}</strong>${signed(pushes[place], 3)}</p>`,
      )}
  </div>`;
}
