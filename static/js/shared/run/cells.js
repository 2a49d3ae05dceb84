/** Finding cells of a grid by pointer and by key. */

import { _ } from "../i18n.js";

/** @import { Shape } from "../picture.js" */

/** @type {Record<string, [number, number]>} Rows and columns that a key moves by. */
const MOVES = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  Home: [0, -Infinity],
  End: [0, Infinity],
  PageUp: [-Infinity, 0],
  PageDown: [Infinity, 0],
};

/** @param {number} row @param {number} col @param {Shape} shape */
function nearestCell(row, col, { rows, cols }) {
  return Math.min(Math.max(row, 0), rows - 1) * cols + Math.min(Math.max(col, 0), cols - 1);
}

/** Null if the key is not one that moves. @param {number} cell @param {string} key @param {Shape} shape */
export function movedCell(cell, key, shape) {
  if (!(key in MOVES)) return null;
  const [down, across] = MOVES[key];
  return nearestCell(Math.floor(cell / shape.cols) + down, (cell % shape.cols) + across, shape);
}

/** The listening element's cell that is nearest to a pointer. @param {MouseEvent} event @param {Shape} shape */
export function cellUnder({ clientX, clientY, currentTarget }, shape) {
  const box = /** @type {Element} */ (currentTarget).getBoundingClientRect();
  const row = Math.floor(((clientY - box.top) / box.height) * shape.rows);
  return nearestCell(row, Math.floor(((clientX - box.left) / box.width) * shape.cols), shape);
}

/**
 * The line after `from`, up to `to`. A quick hand skips cells between two events.
 * @param {number} from @param {number} to @param {number} cols
 */
function cellsBetween(from, to, cols) {
  const [row, col] = [Math.floor(from / cols), from % cols];
  const [down, across] = [Math.floor(to / cols) - row, (to % cols) - col];
  const steps = Math.max(Math.abs(down), Math.abs(across));
  return Array.from({ length: steps }, (_, step) => {
    const share = (step + 1) / steps;
    return Math.round(row + down * share) * cols + Math.round(col + across * share);
  });
}

/** Pixels that a finger may wander in a tap. */
const SLOP = 16;

/**
 * Turns pointer events into strokes. A mouse draws from the press. A finger may mean to scroll,
 * so it draws only once it is lifted (a tap) or has moved sideways. The element's CSS leaves
 * swipes up and down to the browser, which then cancels the pointer.
 */
export class Strokes {
  /** @type {PointerEvent | null} */
  #press = null;
  #isDrawing = false;
  #last = 0;

  /**
   * @param {() => Shape} shape
   * @param {{begin: (cell: number, press: PointerEvent) => void, add: (cell: number) => void,
   *   end: () => void}} pen
   */
  constructor(shape, pen) {
    this.shape = shape;
    this.pen = pen;
  }

  /** Listen with this object to pointerdown, pointermove, pointerup and lostpointercapture. @param {PointerEvent} event */
  handleEvent(event) {
    if (event.type === "pointerdown" && event.isPrimary) {
      this.#end();
      this.#press = event;
      this.#last = cellUnder(event, this.shape());
      /** @type {Element} */ (event.currentTarget).setPointerCapture(event.pointerId);
    }
    const press = this.#press;
    if (press?.pointerId !== event.pointerId) return;
    if (event.type === "lostpointercapture") return this.#end();
    const across = Math.abs(event.clientX - press.clientX);
    const down = Math.abs(event.clientY - press.clientY);
    const isTap = event.type === "pointerup" && Math.max(across, down) <= SLOP;
    const isSideways = across > Math.max(SLOP, down);
    if (!this.#isDrawing && (event.pointerType !== "touch" || isTap || isSideways)) {
      this.#isDrawing = true;
      this.pen.begin(this.#last, press);
    }
    if (event.type === "pointerup") this.#end();
    else if (this.#isDrawing) this.#drag(event);
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    const cell = cellUnder(event, this.shape());
    for (const passed of cellsBetween(this.#last, cell, this.shape().cols)) this.pen.add(passed);
    this.#last = cell;
  }

  #end() {
    if (this.#isDrawing) this.pen.end();
    this.#isDrawing = false;
    this.#press = null;
  }
}

/** For a screen reader. @param {number} cell @param {number} cols @param {number} value */
export function describeCell(cell, cols, value) {
  const place = { row: Math.floor(cell / cols) + 1, column: (cell % cols) + 1 };
  return `${_("row {row}, column {column}", place)}, ${value ? _("ink") : _("background")}`;
}
