/** Equations (1) to (3) with one neuron's numbers, and a map of who pushes it. */

import { html, nothing } from "lit-html";
import { _, number, percent, signed } from "../i18n.js";
import { colour } from "../palette.js";
import { request } from "../socket.js";
import { latestOnly } from "../ui.js";
import { labData } from "./lab.js";

/** @import { Lab } from "./lab.js" */
/** @import { Inspection } from "../run/types.js" */

// Nobody reads the numbers faster than this, and each reading costs the server a message.
const PLAYING_INTERVAL = 400;
const map = document.createElement("canvas");

/** Keep asking about the picked neuron, or else the one that was updated last. @param {Lab} lab */
export function keepInspecting(lab) {
  const { own } = lab;
  let asked = "";
  const ask = latestOnly(async () => {
    const { seq, snapshot } = own;
    const justFlipped =
      seq > 0 && (own.verdict || own.time === (own.log.times[seq - 1] ?? own.time));
    const neuron = lab.picked ?? (justFlipped ? null : own.neuron);
    const question = JSON.stringify([snapshot?.run, snapshot?.edits.length, seq, neuron]);
    if (question === asked || lab.hidden.has("inspector") || lab.readOnly) return;
    asked = question;
    if (neuron === null && !justFlipped) {
      own.inspection = null;
      return lab.changed();
    }
    await request("inspect", { neuron, seq }, (answer) => own.apply("inspection", answer));
    if (own.playing) await new Promise((resolve) => setTimeout(resolve, PLAYING_INTERVAL));
  });
  lab.addEventListener("change", () => ask());
  own.addEventListener("settled", () => ask());
}

/** @param {Lab} lab */
export function inspectorView(lab) {
  const { inspection, snapshot } = lab.store;
  if (!inspection || !snapshot) {
    return html`<div class="stack tight">
      <h2>${_("Inside a neuron")}</h2>
      <p class="small muted">${_("Run or step to see why each neuron flips. To pick one yourself, choose Inspect and click it.")}</p>
    </div>`;
  }
  const { neuron } = inspection;
  const place = {
    row: Math.floor(neuron / snapshot.cols) + 1,
    column: (neuron % snapshot.cols) + 1,
  };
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
      <p>${inWords(inspection, lab.picked !== null)}
        ${lab.picked === null ? nothing : html`<button class="link" @click=${release}>${_("Follow the run")}</button>`}
      </p>
      ${equations(inspection, hasWeights)}
    </div>
    ${hasWeights ? pushMap(inspection, snapshot) : memoryShares(lab, inspection)}
  </div>`;
}

/** @param {Inspection} inspection @param {boolean} picked */
function inWords({ net, before, after, flipped }, picked) {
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
function equations({ net, up, down, threshold, before, after, chance }, hasWeights) {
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

/** Squares push towards ink and bars towards background. @param {Inspection} inspection @param {{rows: number, cols: number}} shape */
function pushMap({ pushes, neuron }, { rows, cols }) {
  const side = Math.ceil(240 / Math.max(rows, cols));
  map.width = cols * side;
  map.height = rows * side;
  map.role = "img";
  map.ariaLabel = _("Which neurons push it which way");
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

/** With no weights, it is the memories that push. @param {Lab} lab @param {Inspection} inspection */
function memoryShares({ patterns, stored }, { pushes }) {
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
