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
export function cellsBetween(from, to, cols) {
  const [row, col] = [Math.floor(from / cols), from % cols];
  const [down, across] = [Math.floor(to / cols) - row, (to % cols) - col];
  const steps = Math.max(Math.abs(down), Math.abs(across));
  return Array.from({ length: steps }, (_, step) => {
    const share = (step + 1) / steps;
    return Math.round(row + down * share) * cols + Math.round(col + across * share);
  });
}

/** For a screen reader. @param {number} cell @param {number} cols @param {number} value */
export function describeCell(cell, cols, value) {
  const place = { row: Math.floor(cell / cols) + 1, column: (cell % cols) + 1 };
  return `${_("row {row}, column {column}", place)}, ${value ? _("ink") : _("background")}`;
}
