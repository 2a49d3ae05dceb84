/** A small surface on which one memory is drawn, by pointer or keyboard. */

import { html, nothing } from "lit-html";
import { _ } from "../shared/i18n.js";
import { picture } from "../shared/picture.js";
import { describeCell, movedCell, Strokes } from "../shared/run/cells.js";

/** @import { Shape } from "../shared/picture.js" */

export class Pad {
  /** @type {string[] | null} The drawing, while it is ahead of the server's. */
  #draft = null;
  /** @type {string | null} What the stroke under way paints: "0" or "1". */
  #stroke = null;
  #unsaved = 0;
  #cursor = 0;
  #bits = "";
  #shape = { rows: 1, cols: 1 };

  /** @param {() => void} redraw @param {(bits: string) => Promise<unknown>} save */
  constructor(redraw, save) {
    this.redraw = redraw;
    this.save = save;
  }

  /** @param {string} bits @param {Shape} shape @param {string} marks the cells to cross */
  view(bits, shape, marks) {
    const { rows, cols } = shape;
    if (this.#draft?.length !== bits.length) this.#draft = null;
    this.#bits = this.#draft?.join("") ?? bits;
    this.#shape = shape;
    this.#cursor = Math.min(this.#cursor, bits.length - 1);
    const [row, col] = [Math.floor(this.#cursor / cols), this.#cursor % cols];
    const isFine = Math.max(rows, cols) > 32;
    return html`<div class="pad ${isFine ? "fine" : ""}" tabindex="0" role="application"
      style="--rows: ${rows}; --cols: ${cols}; --row: ${row}; --col: ${col}"
      aria-label=${_("This memory’s cells. Arrow keys move, and Space inverts a cell.")}
      @pointerdown=${this.#strokes} @pointermove=${this.#strokes} @pointerup=${this.#strokes}
      @lostpointercapture=${this.#strokes} @keydown=${this.#key}>
      ${picture(this.#bits, shape, { marks: this.#draft ? "" : marks })}
      ${isFine ? nothing : html`<i class="lines"></i>`}<i class="cursor"></i>
      <span class="visually-hidden" aria-live="polite">${describeCell(this.#cursor, cols, Number(this.#bits[this.#cursor]))}</span>
    </div>`;
  }

  #strokes = new Strokes(() => this.#shape, {
    begin: (cell, { button }) => button || this.#begin(cell),
    add: (cell) => {
      if (!this.#stroke || !this.#draft) return;
      this.#draft[cell] = this.#stroke;
      this.redraw();
    },
    end: () => this.#release(),
  });

  #release = async () => {
    if (!this.#stroke || !this.#draft) return;
    this.#stroke = null;
    this.#unsaved++;
    await this.save(this.#draft.join(""));
    if (--this.#unsaved === 0 && !this.#stroke) this.#draft = null;
    this.redraw();
  };

  /** @param {KeyboardEvent} event */
  #key = (event) => {
    const moved = movedCell(this.#cursor, event.key, this.#shape);
    if (moved !== null) this.#cursor = moved;
    else if ([" ", "Enter"].includes(event.key)) {
      this.#begin(this.#cursor);
      this.#release();
    } else return;
    event.preventDefault();
    this.redraw();
  };

  /** @param {number} cell */
  #begin(cell) {
    this.#draft ??= [...this.#bits];
    this.#draft[cell] = this.#draft[cell] === "1" ? "0" : "1";
    this.#stroke = this.#draft[cell];
    this.#cursor = cell;
    this.redraw();
  }
}
