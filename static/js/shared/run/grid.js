/** Draws a run on a canvas, as large as the canvas's parent allows. */

import { colour } from "../palette.js";

/** @import { RunStore } from "./store.js" */

/**
 * @typedef {object} Overlay
 * @property {Map<number, number>} [painted] cells drawn by hand that the server has yet to confirm
 * @property {number | null} [inspected]
 * @property {number | null} [cursor] the keyboard's cell
 * @property {boolean} [marks] whether to mark the cells that want to flip
 */

const GLOW = 650;
const LARGEST_CELL = 120;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

export class Grid {
  #rows = 1;
  #cols = 1;
  /** A cell's side in device pixels. It is a whole number, which keeps edges sharp. */
  #side = 1;
  #room = { width: 0, height: 0 };
  #pen;

  /** @param {HTMLCanvasElement} canvas @param {() => void} redraw called when it must be drawn anew */
  constructor(canvas, redraw) {
    this.canvas = canvas;
    this.#pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    new ResizeObserver(([{ contentRect }]) => {
      this.#room = contentRect;
      redraw();
    }).observe(/** @type {Element} */ (canvas.parentElement));
    addEventListener("themechange", redraw);
  }

  /**
   * Returns whether a glow is still fading, and so needs another frame.
   * @param {RunStore} store @param {number} now @param {Overlay} [overlay]
   */
  draw(store, now, { painted, inspected, cursor, marks = true } = {}) {
    if (!store.snapshot) return false;
    this.#fit(store.snapshot);
    const pen = this.#pen;
    const { cells, unstable, flippedAt } = store;
    const valueAt = (/** @type {number} */ cell) => painted?.get(cell) ?? cells[cell];
    pen.clearRect(0, 0, this.canvas.width, this.canvas.height);

    if (this.#isFine) this.#fillFine(valueAt);
    else {
      for (let cell = 0; cell < cells.length; cell++) {
        pen.fillStyle = colour(valueAt(cell) ? "ink" : "empty-cell");
        this.#fillCell(cell);
      }
    }

    pen.fillStyle = colour("accent");
    const glow = reducedMotion.matches ? 0 : GLOW / (cells.length > 1024 ? 4 : 1);
    for (const [cell, at] of flippedAt) {
      if (now - at >= glow) flippedAt.delete(cell);
      else {
        pen.globalAlpha = 0.9 * (1 - Math.max(now - at, 0) / glow);
        this.#fillCell(cell);
      }
    }
    pen.globalAlpha = 1;

    // The dot has the colour that its cell wants to become.
    for (const value of marks ? [0, 1] : []) {
      pen.fillStyle = colour(value ? "accent-soft" : "accent");
      for (let cell = 0; cell < cells.length; cell++) {
        if (unstable[cell] && cells[cell] === value && !painted?.has(cell)) this.#fillDot(cell);
      }
    }
    if (inspected != null) this.#outline(inspected, "accent");
    if (cursor != null) this.#outline(cursor, "bad");
    return flippedAt.size > 0;
  }

  /** @param {{rows: number, cols: number}} shape */
  #fit({ rows, cols }) {
    const { width, height } = this.#room;
    const side = Math.min(width / cols, height / rows, LARGEST_CELL) * devicePixelRatio;
    this.#side = Math.max(1, Math.floor(side));
    this.#rows = rows;
    this.#cols = cols;
    const { canvas } = this;
    if (canvas.width === cols * this.#side && canvas.height === rows * this.#side) return;
    canvas.width = cols * this.#side;
    canvas.height = rows * this.#side;
    canvas.style.width = `${canvas.width / devicePixelRatio}px`;
    canvas.style.height = `${canvas.height / devicePixelRatio}px`;
  }

  /** @param {number} cell */
  #corner(cell) {
    return [(cell % this.#cols) * this.#side, Math.floor(cell / this.#cols) * this.#side];
  }

  /** Rounded shapes are slow to draw, and too small to see on a fine grid. */
  get #isFine() {
    return this.#rows * this.#cols > 600;
  }

  /** One rectangle for each run of ink, on the background. @param {(cell: number) => number} valueAt */
  #fillFine(valueAt) {
    const [pen, side, cols] = [this.#pen, this.#side, this.#cols];
    const { width, height } = this.canvas;
    pen.fillStyle = colour("empty-cell");
    pen.fillRect(0, 0, width, height);
    pen.fillStyle = colour("ink");
    for (let row = 0; row < this.#rows; row++) {
      for (let col = 0; col < cols; col++) {
        const first = col;
        while (col < cols && valueAt(row * cols + col)) col++;
        if (col > first) pen.fillRect(first * side, row * side, (col - first) * side, side);
      }
    }
    if (side <= 10) return;
    for (let x = side - 1; x < width; x += side) pen.clearRect(x, 0, 1, height);
    for (let y = side - 1; y < height; y += side) pen.clearRect(0, y, width, 1);
  }

  /** @param {number} cell */
  #fillCell(cell) {
    const [x, y] = this.#corner(cell);
    const side = this.#side;
    if (this.#isFine) {
      const inner = side > 10 ? side - 1 : side;
      return this.#pen.fillRect(x, y, inner, inner);
    }
    const gap = Math.max(1, Math.round(side / 32));
    this.#traceSquare(x + gap, y + gap, side - 2 * gap, side / 9);
    this.#pen.fill();
  }

  /**
   * A path round a square with round corners. Safari 15 has no roundRect.
   * @param {number} left @param {number} top @param {number} side @param {number} radius
   */
  #traceSquare(left, top, side, radius) {
    const [pen, right, bottom] = [this.#pen, left + side, top + side];
    pen.beginPath();
    pen.moveTo(left + radius, top);
    pen.arcTo(right, top, right, bottom, radius);
    pen.arcTo(right, bottom, left, bottom, radius);
    pen.arcTo(left, bottom, left, top, radius);
    pen.arcTo(left, top, right, top, radius);
    pen.closePath();
  }

  /** @param {number} cell */
  #fillDot(cell) {
    const [x, y] = this.#corner(cell);
    const side = this.#side;
    if (this.#isFine) return this.#pen.fillRect(x + side / 3, y + side / 3, side / 3, side / 3);
    this.#pen.beginPath();
    this.#pen.arc(x + side / 2, y + side / 2, side / 9, 0, 2 * Math.PI);
    this.#pen.fill();
  }

  /** A ring with a pale lining, to show on ink and on background. @param {number} cell @param {string} name */
  #outline(cell, name) {
    const [x, y] = this.#corner(cell);
    const width = Math.max(1.5, this.#side / 12);
    this.#pen.lineWidth = width;
    for (const [ring, stroke] of [name, "surface"].entries()) {
      const inset = width * (ring + 0.5);
      const side = this.#side - 2 * inset;
      this.#pen.strokeStyle = colour(stroke);
      this.#traceSquare(x + inset, y + inset, side, this.#side / (8 + 8 * ring));
      this.#pen.stroke();
    }
  }
}
