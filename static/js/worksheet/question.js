/** What a task asks and what was answered, as both the live page and the printed one show it. */

import { html, nothing } from "lit-html";
import { _, signed } from "../shared/i18n.js";

/** @import { Task, Values } from "./types.js" */

/** @param {Task} task */
export function question({ text, steps }) {
  return html`${text ? html`<p class="prose">${text}</p>` : nothing}
    ${steps.length ? html`<ul class="instructions">${steps.map((step) => html`<li>${step}</li>`)}</ul>` : nothing}`;
}

/** @param {Task} task */
export function givenTable({ given: { table } }) {
  if (!table) return nothing;
  const stress = (/** @type {number} */ index) =>
    table.stressed?.includes(index) ? "stressed" : "";
  return html`<div class="table-scroll"><table class="given">
    <thead><tr>
      <th scope="row">${_("Neuron i")}</th>
      ${table.rows[0][1].map((_value, index) => html`<th scope="col" class=${stress(index)}>${index + 1}</th>`)}
    </tr></thead>
    <tbody>${table.rows.map(
      ([label, values]) => html`<tr>
        <th scope="row">${label}</th>
        ${values.map((value, index) => html`<td class=${stress(index)}>${signed(value)}</td>`)}
      </tr>`,
    )}</tbody>
  </table></div>`;
}

/** @param {Task} task @param {Values} values */
export function answers({ fields }, values) {
  return fields
    .filter(({ name }) => values[name])
    .map(({ name, label, type, choices }) => {
      const text = new Map(choices).get(values[name]) ?? values[name];
      return type === "text"
        ? html`<blockquote class="prose">${text}</blockquote>`
        : html`<p class="typed"><span class="muted">${label}${label.endsWith("?") ? "" : ":"}</span> <strong>${text}</strong></p>`;
    });
}
