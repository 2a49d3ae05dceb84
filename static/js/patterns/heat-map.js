/** Signed numbers as colours: one hue for positive, another for negative, and none for 0. */

import { html, nothing } from "lit-html";
import { _, signed } from "../shared/i18n.js";
import { colour } from "../shared/palette.js";
import { cellUnder, movedCell } from "../shared/run/cells.js";

/**
 * A matrix as the server sends it. A pixel is the mean of `pixel` × `pixel` entries.
 * @typedef {{rows: number, cols: number, pixel: number, limit: number, levels: string,
 *   numbers: number[][] | null, top?: number, left?: number}} Matrix
 */

const FULL = 127;

export class HeatMap {
  #canvas = document.createElement("canvas");
  /** @type {unknown[]} */
  #drawn = [];

  /**
   * @param {{rows: number, cols: number, limit: number} & ({levels: string} | {weights: number[]})} data
   * @param {string} label
   * @param {{at: number, pick: (cell: number) => void}} [cursor] a cell that the user can move
   */
  view(data, label, cursor) {
    const { rows, cols, limit } = data;
    const values = "levels" in data ? data.levels : data.weights;
    const look = [values, colour("accent")];
    if (look.some((value, at) => value !== this.#drawn[at])) {
      const levels =
        typeof values === "string"
          ? Int8Array.from(atob(values), (byte) => byte.charCodeAt(0))
          : values.map((value) => (FULL * value) / (limit || 1));
      this.#paint(levels, rows, cols);
    }
    this.#drawn = look;

    const { at = 0, pick } = cursor ?? {};
    /** @param {KeyboardEvent} event */
    const key = (event) => {
      const moved = movedCell(at, event.key, data);
      if (moved === null || !pick) return;
      event.preventDefault();
      pick(moved);
    };
    const digits = limit && limit < 0.1 ? 1 - Math.floor(Math.log10(limit)) : 2;
    return html`<div class="pad heat ${pick ? "pointed" : ""}" role=${pick ? "application" : "img"} aria-label=${label}
        tabindex=${pick ? 0 : nothing} @keydown=${key}
        @click=${(/** @type {MouseEvent} */ event) => pick?.(cellUnder(event, data))}
        style="--rows: ${rows}; --cols: ${cols}; --row: ${Math.floor(at / cols)}; --col: ${at % cols}">
        ${this.#canvas}<i class="cursor"></i>
      </div>
      <p class="scale small muted figures">${signed(-limit, digits)}<i></i>${signed(limit, digits)}</p>`;
  }

  /** @param {ArrayLike<number>} levels @param {number} rows @param {number} cols */
  #paint(levels, rows, cols) {
    const [none, plus, minus] = ["surface", "accent", "bad"].map((name) =>
      (colour(name).match(/[\d.]+/g) ?? []).map(Number),
    );
    const image = new ImageData(cols, rows);
    for (let cell = 0; cell < levels.length; cell++) {
      const [full, share] = [levels[cell] > 0 ? plus : minus, Math.abs(levels[cell]) / FULL];
      for (let part = 0; part < 3; part++) {
        image.data[4 * cell + part] = none[part] + share * (full[part] - none[part]);
      }
      image.data[4 * cell + 3] = 255;
    }
    Object.assign(this.#canvas, { width: cols, height: rows });
    this.#canvas.getContext("2d")?.putImageData(image, 0, 0);
  }
}

/**
 * A small matrix, in figures.
 * @param {number[][]} numbers @param {unknown[]} headings @param {string} caption
 * @param {(value: number) => string} spell
 */
export function numberTable(numbers, headings, caption, spell) {
  const limit = Math.max(...numbers.flat().map(Math.abs)) || 1;
  /** @param {number} value */
  const cell = (value) =>
    html`<td class=${value < 0 ? "minus" : ""} style="--size: ${Math.abs(value) / limit}">${spell(value)}</td>`;
  return html`<div class="table-scroll" tabindex="0" role="group" aria-label=${caption}>
    <table class="numbers">
      <thead><tr><td></td>${headings.map((heading) => html`<th scope="col">${heading}</th>`)}</tr></thead>
      <tbody>
        ${numbers.map((row, at) => html`<tr><th scope="row">${headings[at]}</th>${row.map(cell)}</tr>`)}
      </tbody>
    </table>
  </div>`;
}

/** @param {Matrix} matrix */
export function averagingNote({ pixel }) {
  return pixel > 1 ? _("Each dot is the mean of {side}×{side} entries.", { side: pixel }) : "";
}
