/** A grid of shaded squares, each a button. */

import { html, nothing, svg } from "lit-html";
import { moveAmongMarks, readerTable } from "../shared/chart-frame.js";

/** @typedef {{label: string, names: string[]}} Side */
/**
 * @typedef {object} Square
 * @property {number} col
 * @property {number} row from the top
 * @property {number} level from 0, the palest, to 1
 * @property {string} words its value in full
 * @property {string} [text] written in it, if there is room
 * @property {() => unknown} pick
 */

const LETTER = 6.8;
const KEY_STEPS = 10;
const KEY_WIDTH = 120;

/** @param {number} level */
const shade = (level) =>
  `fill: color-mix(in oklab, var(--accent) ${Math.round(level * 100)}%, var(--sunken))`;

/** @param {string} text @param {number} most */
export function shortened(text, most) {
  return text.length > most ? `${text.slice(0, most - 1)}…` : text;
}

/**
 * @param {object} map
 * @param {string} map.title
 * @param {Side} map.x
 * @param {Side} map.y
 * @param {Square[]} map.squares
 * @param {{label: string, low: string, high: string}} map.key what the shades mean
 * @param {number} map.width the room that there is
 * @param {number} [map.smallest] a square's least side; the map then scrolls sideways
 * @param {boolean} [map.numeric] whether some of the sides' names may be left out
 * @param {(place: (across: number, down: number) => number[]) => unknown} [map.overlay]
 *   `place` takes 0 to 1, from the middle of the first square to that of the last
 */
export function heatMap({
  title,
  x,
  y,
  squares,
  key,
  width,
  smallest = 0,
  numeric = false,
  overlay,
}) {
  const [cols, rows] = [x.names.length, y.names.length];
  const longest = (/** @type {Side} */ { names }) =>
    LETTER * Math.min(14, Math.max(1, ...names.map((name) => name.length)));
  const [left, top] = [30 + longest(y), 8];
  const tallest = Math.max(280, Math.min(400, innerHeight - 360));
  const side = Math.max(
    smallest,
    Math.floor(Math.min((width - left - 8) / cols, Math.max(tallest / rows, 18), 52)),
  );
  // Names are thinned out evenly, so that both ends keep theirs.
  let every = numeric ? Math.min(Math.ceil((longest(x) + 6) / side), cols - 1) : 1;
  while ((cols - 1) % every) every++;
  const upright = !numeric && longest(x) > side - 2;
  const [right, bottom] = [left + cols * side, top + rows * side];
  const foot = bottom + (upright ? longest(x) + 8 : 20);
  const [across, height] = [Math.max(right + 8, 320), foot + 70];

  const ordered = [...squares].sort((a, b) => a.row - b.row || a.col - b.col);
  const marks = ordered.map(({ col, row, level, words, text, pick }, index) => {
    const [atX, atY] = [left + col * side, top + row * side];
    const label = `${y.label}: ${y.names[row]}; ${x.label}: ${x.names[col]}; ${words}`;
    const written = svg`<text class="written ${level > 0.72 ? "on-dark" : ""}" aria-hidden="true" x=${atX + side / 2} y=${atY + side / 2 + 4}
      text-anchor="middle">${text}</text>`;
    return svg`<g class="mark square" role="button" aria-label=${label} data-row=${row}
      tabindex=${index ? -1 : 0} @click=${pick}><title>${label}</title>
      <rect x=${atX} y=${atY} width=${side} height=${side} style=${shade(level)} />
      </g>${text && side >= 24 ? written : nothing}`;
  });
  const xNames = x.names.map((name, col) => {
    const middle = left + (col + 0.5) * side;
    // Words are turned, all alike. A digit on its side could be read as another.
    const turned = upright && name.length > 2;
    const place = turned
      ? `translate(${middle + 4} ${bottom + 6}) rotate(-90)`
      : `translate(${middle} ${bottom + 16})`;
    return col % every
      ? nothing
      : svg`<text transform=${place} text-anchor=${turned ? "end" : "middle"}>${shortened(name, 14)}</text>`;
  });
  const yNames = y.names.map((name, row) =>
    row % every
      ? nothing
      : svg`<text x=${left - 6} y=${top + (row + 0.5) * side + 4} text-anchor="end">${shortened(name, 14)}</text>`,
  );
  const step = KEY_WIDTH / KEY_STEPS;
  const shades = Array.from(
    { length: KEY_STEPS },
    (_, at) =>
      svg`<rect x=${at * step - KEY_WIDTH / 2} y="-10" width=${step} height="12" style=${shade(at / (KEY_STEPS - 1))} />`,
  );
  /** @param {number} along @param {number} down */
  const place = (along, down) => [
    left + side * (0.5 + along * (cols - 1)),
    top + side * (0.5 + down * (rows - 1)),
  ];
  const middle = Math.max(Math.min((left + right) / 2, width / 2 + left / 2), 160);

  return html`<div class="chart map">
    <div class="table-scroll">
      <svg viewBox="0 0 ${across} ${height}" style="width: ${across / 16}rem; max-width: ${smallest ? "none" : "100%"}"
        role="group" aria-label=${title} @keydown=${moveAmongMarks}>
        <g class="axes" aria-hidden="true">
          <rect class="empty" x=${left} y=${top} width=${right - left} height=${bottom - top} />
          ${xNames}${yNames}
          <text class="label" x=${middle} y=${foot + 16} text-anchor="middle">${x.label}</text>
          <text class="label" transform="translate(13 ${(top + bottom) / 2}) rotate(-90)" text-anchor="middle">${y.label}</text>
          <g transform="translate(${middle} ${foot + 44})" shape-rendering="crispEdges">${shades}
            <text x=${-KEY_WIDTH / 2 - 6} text-anchor="end">${key.low}</text>
            <text x=${KEY_WIDTH / 2 + 6}>${key.high}</text>
            <text y="18" text-anchor="middle">${key.label}</text>
          </g>
        </g>
        ${marks}
        <g class="overlay" aria-hidden="true">${overlay?.(place)}</g>
      </svg>
    </div>
    ${readerTable(
      title,
      [y.label, x.label, key.label],
      ordered.map(({ col, row, words }) => [y.names[row], x.names[col], words]),
    )}
  </div>`;
}
