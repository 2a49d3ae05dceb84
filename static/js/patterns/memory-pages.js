/** The pages of the look inside that are about memories rather than weights. */

import { html, nothing } from "lit-html";
import { sliderField } from "../shared/fields.js";
import { _, number, percent } from "../shared/i18n.js";
import { picture } from "../shared/picture.js";
import { averagingNote, HeatMap, numberTable } from "./heat-map.js";

/** @import { PatternSet } from "../shared/run/patterns.js" */
/** @import { Matrix } from "./heat-map.js" */
/** @import { Viewer } from "./ask.js" */

/** @param {PatternSet} patterns @param {string} name */
function pictureOf(patterns, name) {
  return picture(patterns.bits[patterns.names.indexOf(name)], patterns);
}

/** @param {Viewer} viewer */
export function overlapsPage({ lab, ask }) {
  const map = new HeatMap();
  return (/** @type {PatternSet} */ patterns) => {
    const answer = ask("weights_overlaps");
    if (!answer) return null;
    const matrix = /** @type {Matrix & typeof answer} */ (answer);
    const label = _("Overlaps between memories");
    const names = lab.stored.map((index) => patterns.names[index]);
    const table = matrix.numbers
      ? numberTable(matrix.numbers, names, label, (value) => number(value, 2))
      : html`${map.view(matrix, label)}
          <p class="small muted">${_("One row and one column for each memory, in the set’s order.")} ${averagingNote(matrix)}</p>`;
    /** @param {{names: string[], overlap: number}} pair */
    const pairView = ({ names: pair, overlap }) => html`<li class="alike">
      ${pair.map((name) => pictureOf(patterns, name))}
      <span>${_("“{first}” and “{second}”", { first: pair[0], second: pair[1] })}<br />
        <span class="figures muted">m = ${number(overlap, 2)}</span></span>
    </li>`;
    // The mean of |m| for two patterns of fair coin tosses.
    const chance = Math.sqrt(2 / (Math.PI * patterns.rows * patterns.cols));
    const sizes = { mean: number(answer.mean, 2), chance: number(chance, 2) };
    return html`<div class="inside">
      <section class="stack tight">${table}</section>
      <section class="stack">
        <p>${_("The overlap m = x·y / N is 1 for equal patterns, −1 for inverses, and near 0 for unrelated ones. Hebb’s rule needs it near 0.")}</p>
        ${
          answer.pairs.length
            ? html`<p class="notice">${_("Here its size is {mean} on average. Random patterns would give about {chance}.", sizes)}</p>
              <h3>${_("The most similar")}</h3><ul class="stack tight plain">${answer.pairs.map(pairView)}</ul>`
            : nothing
        }
      </section>
    </div>`;
  };
}

/** @param {Viewer} viewer */
export function sharesPage({ lab, ask, redraw }) {
  let { seq } = lab.own;
  /** @param {number} to */
  const seek = (to) => {
    seq = to;
    redraw();
  };
  return (/** @type {PatternSet} */ patterns) => {
    const { length } = lab.own;
    const answer = ask("weights_shares", { seq });
    if (!answer) return null;
    /** @param {{name: string, overlap: number, share: number}} memory */
    const line = ({ name, overlap, share }) => html`<tr>
      <td>${pictureOf(patterns, name)}</td><th scope="row">${name}</th>
      <td>${number(overlap, 2)}</td>
      <td class="bar-cell"><i class="bar whole" style="--size: ${share}"></i></td><td>${percent(share, 1)}</td>
    </tr>`;
    const reading = _("Flip {seq} of {total}", { seq, total: length });
    return html`<p>${_("This rule keeps the memories themselves, and no weights. Each pulls the state towards itself, far harder the more they overlap, so the nearest soon wins.")}</p>
      <div class="inside shares">
        <section class="stack tight">
          ${picture(answer.state, patterns, { label: _("The state") })}
          ${
            length
              ? sliderField({ label: _("The state"), reading, value: seq, max: length, set: seek })
              : html`<p class="small muted">${_("Run the network first to follow the shares flip by flip.")}</p>`
          }
        </section>
        <table class="votes shares">
          <thead><tr><td colspan="2"></td><th scope="col">m</th><th scope="col" colspan="2">${_("Share of the pull")}</th></tr></thead>
          <tbody>${answer.shares.map(line)}</tbody>
        </table>
      </div>`;
  };
}
