/** Why Hebb's rule loses a memory, in that memory's own numbers: its weakest cell is outvoted. */

import { html, nothing } from "lit-html";
import { _, signed } from "../shared/i18n.js";
import { picture } from "../shared/picture.js";
import { askServer } from "./ask.js";

/** @import { Lab } from "../shared/lab.js" */

/** Nothing, unless the rule is Hebb's and the weights may be seen. @param {Lab} lab @param {string} name */
export async function votesView(lab, name) {
  const { patterns, setup } = lab;
  if (!patterns || setup.rule !== "hebb" || lab.hidden.has("inspector")) return nothing;
  const { ok, neuron, votes, rest, threshold } = await askServer(lab, "weights_votes", { name });
  if (!ok) return nothing;

  /** @type {{name?: string, label: string, vote: number}[]} */
  const lines = votes.map((/** @type {{name: string, vote: number}} */ each) => ({
    ...each,
    label: each.name === name ? _("“{name}” itself", { name }) : each.name,
  }));
  if (votes.length < lab.stored.length) lines.push({ label: _("All the others"), vote: rest });
  if (threshold) lines.push({ label: _("Threshold θ"), vote: threshold });
  const total = lines.reduce((sum, { vote }) => sum + vote, 0);
  lines.push({ label: _("Total"), vote: total });

  const widest = Math.max(...lines.map(({ vote }) => Math.abs(vote)));
  const marks = "1".padStart(neuron + 1, "0");
  const rows = lines.map(({ name: voter, label, vote }) => {
    const bits = voter && patterns.bits[patterns.names.indexOf(voter)];
    return html`<tr>
      <td>${bits ? picture(bits, patterns, { marks }) : nothing}</td>
      <th scope="row">${label}</th>
      <td class="bar-cell"><i class="bar ${vote < 0 ? "against" : "for"}" style="--size: ${Math.abs(vote) / widest}"></i></td>
      <td>${signed(vote, 2)}</td>
    </tr>`;
  });
  const place = {
    row: Math.floor(neuron / patterns.cols) + 1,
    column: (neuron % patterns.cols) + 1,
  };
  return html`<section class="stack tight">
    <h3>${_("The vote on row {row}, column {column}", place)}</h3>
    <p class="small muted">
      ${_("Under Hebb’s rule each memory votes for its own value of a cell, as loudly as it overlaps with the grid. Shared background counts as overlap too, which is why letters drown each other out.")}
    </p>
    <table class="votes">
      <thead><tr><td colspan="2"></td>
        <th scope="col" colspan="2">${_("− to flip it, + to keep it")}</th></tr></thead>
      <tbody>${rows}</tbody>
    </table>
  </section>`;
}
