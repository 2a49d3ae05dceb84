/** What every plot has: scales, labelled axes, a table for screen readers, and arrow keys. */

import { html, svg } from "lit-html";
import { number } from "./i18n.js";

/**
 * @typedef {object} Axis
 * @property {string} label
 * @property {number} min
 * @property {number} max
 * @property {(value: number) => string} [format]
 * @property {number[]} [ticks]
 */
/** @typedef {{left: number, right: number, top: number, bottom: number}} Box */

/** The place of a value on an axis that runs from one pixel to another. @param {Axis} axis @param {number} from @param {number} to */
export function scale({ min, max }, from, to) {
  return (/** @type {number} */ value) =>
    Math.round(10 * (from + ((value - min) / (max - min || 1)) * (to - from))) / 10;
}

/** @param {Axis} axis @param {number} value */
export function reading(axis, value) {
  return (axis.format ?? number)(value);
}

/** Round values, about `count` of them. @param {Axis} axis @param {number} count */
function ticksOf({ min, max, ticks }, count) {
  if (ticks) return ticks;
  const rough = (max - min || 1) / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.ceil(min / step - 1e-9);
  const length = Math.floor(max / step + 1e-9) - first + 1;
  return Array.from({ length }, (_, index) => (first + index) * step);
}

/** @param {Axis} x @param {Axis} y @param {Box} box */
export function axes(x, y, { left, right, top, bottom }) {
  const [toX, toY] = [scale(x, left, right), scale(y, bottom, top)];
  const across = ticksOf(x, (right - left) / 50).map(
    (tick) => svg`<path class="tick" d="M${toX(tick)} ${bottom}v5" />
      <text x=${toX(tick)} y=${bottom + 19} text-anchor="middle">${reading(x, tick)}</text>`,
  );
  const up = ticksOf(y, (bottom - top) / 26).map(
    (tick) => svg`<path class="rule" d="M${left} ${toY(tick)}H${right}" />
      <text x=${left - 8} y=${toY(tick) + 4} text-anchor="end">${reading(y, tick)}</text>`,
  );
  return svg`<g class="axes" aria-hidden="true">${up}${across}
    <path class="tick" d="M${left} ${bottom}H${right}" />
    <text class="label" x=${(left + right) / 2} y=${bottom + 39} text-anchor="middle">${x.label}</text>
    <text class="label" transform="translate(${left - 46} ${(top + bottom) / 2}) rotate(-90)"
      text-anchor="middle">${y.label}</text>
  </g>`;
}

/** @param {string} caption @param {string[]} head @param {string[][]} rows */
export function readerTable(caption, head, rows) {
  return html`<div class="visually-hidden"><table>
    <caption>${caption}</caption>
    <thead><tr>${head.map((text) => html`<th scope="col">${text}</th>`)}</tr></thead>
    <tbody>${rows.map((row) => html`<tr>${row.map((text) => html`<td>${text}</td>`)}</tr>`)}</tbody>
  </table></div>`;
}

/**
 * A plot is one stop for Tab. Arrows move among its [data-row] marks, and Enter clicks one.
 * @param {KeyboardEvent} event
 */
export function moveAmongMarks(event) {
  const here = /** @type {SVGElement} */ (event.target);
  const plot = /** @type {SVGElement} */ (event.currentTarget);
  const marks = /** @type {SVGElement[]} */ ([...plot.querySelectorAll("[data-row]")]);
  const rows = [...new Set(marks.map((mark) => mark.dataset.row))].map((row) =>
    marks.filter((mark) => mark.dataset.row === row),
  );
  const row = rows.findIndex((each) => each.includes(here));
  const place = rows[row]?.indexOf(here);
  /** @type {Record<string, number[]>} */
  const moves = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
  if (event.key === "Enter" || event.key === " ") {
    here.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  } else if (event.key in moves) {
    const [down, right] = moves[event.key];
    const line = rows[row + down] ?? [];
    const next = line[Math.min(place + right, line.length - 1)];
    if (next) {
      for (const mark of marks) mark.tabIndex = mark === next ? 0 : -1;
      next.focus();
    }
  } else return;
  event.preventDefault();
}
