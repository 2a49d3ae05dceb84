/** Figures made of lines. Their CSV is made from the very series that they draw. */

import { chart } from "../shared/chart.js";
import { number } from "../shared/i18n.js";
import { openTrials } from "./trials.js";

/** @import { Fields, Figure, Result } from "./state.js" */
/** @import { Axis } from "../shared/chart-frame.js" */
/** @import { Point, Series } from "../shared/chart.js" */
/** @typedef {Omit<Series, "points"> & {points: (Point & {row: Fields})[]}} Line each point has its row of the CSV */
/** @typedef {Axis & {column: string}} ColumnAxis */

/** @param {number} share */
export const shortPercent = (share) => `${number(Math.round(share * 1000) / 10)}%`;

/** @param {{title: string, notice: string, caption?: string, x: Axis, y: Axis, series: Line[]}} plot @returns {Figure} */
export function lineFigure({ notice, caption, ...plot }) {
  // The axis and its legend must show without scrolling, even in a short window.
  const height = (/** @type {number} */ width) =>
    Math.max(270, Math.round(Math.min(width * 0.46, innerHeight - 340)));
  const rows = rowsOf(plot.series);
  const parts = rows.filter((row) => row.trials && !row.summary);
  return {
    title: plot.title,
    notice,
    caption,
    rows,
    trials: (parts.length ? parts : rows).reduce((sum, row) => sum + (row.trials ?? 0), 0),
    draw: (width) => chart({ ...plot, width, height: height(width) }),
  };
}

/** A row for each point, with its line's name as the legend has it. @param {Line[]} series @returns {Fields[]} */
export function rowsOf(series) {
  return series.flatMap(({ name, points }) => points.map(({ row }) => ({ ...row, series: name })));
}

/**
 * A line for each name that `nameOf` gives the rows.
 * @param {Result} result @param {Fields[]} rows @param {(row: Fields) => string} nameOf
 * @param {ColumnAxis} x @param {string} measure @returns {Line[]}
 */
export function measured(result, rows, nameOf, x, measure) {
  return [...new Set(rows.map(nameOf))].map((name) => ({
    name,
    points: rows
      .filter((row) => nameOf(row) === name)
      .map((row) => {
        const place = `${x.label}: ${(x.format ?? number)(row[x.column])}`;
        return {
          x: row[x.column],
          y: row[measure],
          low: row[`${measure}_low`],
          high: row[`${measure}_high`],
          row,
          pick: () => openTrials(result, row, `${name} · ${place}`),
        };
      }),
  }));
}

/**
 * The line of a curve, or none: the server sends only the curves that hold under the settings.
 * @param {string} name @param {[number, number][] | undefined} curve
 * @param {ColumnAxis} x @param {string} column @param {Series["colour"]} colour @returns {Line[]}
 */
export function theory(name, curve, x, column, colour = "ink") {
  const points = curve?.map(([at, y]) => ({
    x: at,
    y,
    row: { source: "theory", [x.column]: at, [column]: y },
  }));
  return points ? [{ name, colour, look: "dashed", points }] : [];
}
