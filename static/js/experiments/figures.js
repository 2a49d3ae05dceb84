/** Which figures each experiment has, and those that are made of lines. */

import { html } from "lit-html";
import { chart } from "../chart.js";
import { _, number } from "../i18n.js";
import { page } from "../page.js";
import { attractorFigures } from "./gallery.js";
import { landscapeFigures } from "./landscape.js";
import { confusionFigures, thresholdFigures } from "./maps.js";
import { openTrials } from "./trials.js";

/** @import { Fields, Result } from "./bench.js" */
/** @import { Axis } from "../chart-frame.js" */
/** @import { Series } from "../chart.js" */
/** @typedef {{title: string, notice: string, caption?: string, draw: (width: number) => unknown}} Figure */

/** @type {Record<string, (result: Result) => Figure[]>} */
const FIGURES = {
  noise: noiseFigures,
  thresholds: thresholdFigures,
  confusion: confusionFigures,
  capacity: capacityFigures,
  attractors: attractorFigures,
  temperature: temperatureFigures,
  landscape: landscapeFigures,
};

/** An experiment with no entry above is shown as its table. @param {Result} result */
export function figuresOf(result) {
  return (FIGURES[result.order.name] ?? tableFigures)(result);
}

/** @param {Result} result @returns {Figure[]} */
function tableFigures({ order, columns, rows }) {
  const draw = () => html`<div class="table-scroll"><table>
    <tr>${columns.map((column) => html`<th>${column}</th>`)}</tr>
    ${rows.map((row) => html`<tr>${columns.map((column) => html`<td>${row[column]}</td>`)}</tr>`)}
  </table></div>`;
  return [{ title: order.name, notice: "", draw }];
}

/** @param {number} share */
const shortPercent = (share) => `${number(Math.round(share * 1000) / 10)}%`;

/** @param {string} title @param {string} notice @param {Axis} x @param {Axis} y @param {Series[]} series @returns {Figure} */
function lineFigure(title, notice, x, y, series) {
  // The axis and its legend must show without scrolling, even in a short window.
  const height = (/** @type {number} */ width) =>
    Math.max(270, Math.round(Math.min(width * 0.46, innerHeight - 340)));
  return {
    title,
    notice,
    draw: (width) => chart({ title, x, y, series, width, height: height(width) }),
  };
}

/**
 * A series for each name that `nameOf` gives the rows.
 * @param {Result} result @param {Fields[]} rows @param {(row: Fields) => string} nameOf
 * @param {{column: string, axis: Axis}} x @param {string} measure @returns {Series[]}
 */
function seriesOf(result, rows, nameOf, x, measure) {
  return [...new Set(rows.map(nameOf))].map((name) => ({
    name,
    points: rows
      .filter((row) => nameOf(row) === name)
      .map((row) => {
        const place = `${x.axis.label}: ${(x.axis.format ?? number)(row[x.column])}`;
        return {
          x: row[x.column],
          y: row[measure],
          low: row[`${measure}_low`],
          high: row[`${measure}_high`],
          pick: () => openTrials(result, row, `${name} · ${place}`),
        };
      }),
  }));
}

/** @param {string} name @param {[number, number][]} curve @param {Series["colour"]} colour @returns {Series} */
function theory(name, curve, colour = "ink") {
  return { name, colour, look: "dashed", points: curve.map(([x, y]) => ({ x, y })) };
}

/** @param {Fields} row */
function sourceOf({ source, neurons }) {
  return source === "own"
    ? _("Your set, N = {neurons}", { neurons })
    : _("Random, N = {neurons}", { neurons });
}

/** Why a curve may start at 0. @param {Fields[]} rows */
function unstableWarning(rows) {
  if (!rows.some((row) => row.noise === 0 && row.recalled < row.trials)) return "";
  return _(
    "Some patterns fail with no noise at all: here they are not fixed points. The projection rule holds patterns however alike they are.",
  );
}

/** @param {Result} result */
function noiseFigures(result) {
  const { order, rows } = result;
  const axis = {
    label: _("Noise (1 − pmax)"),
    min: 0,
    max: order.settings.max_noise,
    format: shortPercent,
  };
  const x = { column: "noise", axis };
  const y = { label: _("Recognised exactly"), min: 0, max: 1, format: shortPercent };
  const { rule = "hebb" } = order.setup;
  const patternOf = (/** @type {Fields} */ { pattern: name }) =>
    name ? _("“{name}”", { name }) : _("All patterns");
  const apart = rows.filter((row) => row.rule === rule && !row.summary);
  const summaries = rows.filter((row) => row.summary);
  const together = summaries.filter((row) => row.rule === rule);
  const figures = [
    lineFigure(
      _("Recall against noise"),
      _(
        "Look for the noise at which recall collapses, and for the pattern that gives way first; the bands are 95% intervals.",
      ),
      axis,
      y,
      [
        ...seriesOf(result, apart, patternOf, x, "share"),
        ...seriesOf(result, together, patternOf, x, "share").map((all) => ({
          ...all,
          colour: /** @type {const} */ ("ink"),
        })),
      ],
    ),
  ];
  if (!order.setup.temperature) figures[0].caption = unstableWarning(apart);
  if (order.settings.compare.every((/** @type {string} */ other) => other === rule)) return figures;
  const ruleOf = (/** @type {Fields} */ row) => page.data.rules[row.rule].title;
  const overlaid = lineFigure(
    _("The rules compared"),
    _(
      "Every rule gets the same damaged patterns, so a gap between two bands is the rules’ own doing.",
    ),
    axis,
    y,
    seriesOf(result, summaries.length ? summaries : rows, ruleOf, x, "share"),
  );
  return [overlaid, ...figures];
}

/** @param {Result} result */
function capacityFigures(result) {
  const { rows, curves, order } = result;
  const max = Math.max(curves.error.at(-1)?.[0] ?? 0, ...rows.map((row) => row.load));
  const axis = { label: _("Load (patterns for each neuron, P/N)"), min: 0, max };
  const series = (/** @type {string} */ measure) =>
    seriesOf(result, rows, sourceOf, { column: "load", axis }, measure);
  const share = { min: 0, max: 1, format: shortPercent };
  const hebb = _("Theory for Hebb’s rule");
  const stableTheory = order.settings.sizes.map(
    (/** @type {string} */ size, /** @type {number} */ at) =>
      theory(
        _("Hebb’s theory, N = {neurons}", { neurons: Number(size) }),
        curves[`stable ${size}`],
        at + 1,
      ),
  );
  const worst = Math.max(
    0.001,
    curves.error.at(-1)?.[1] ?? 0,
    ...rows.map((row) => row.error_high),
  );
  const lowest = Math.min(0, ...rows.map((row) => row.overlap));
  return [
    lineFigure(
      _("Stability"),
      _(
        "One wrong cell spoils a fixed point, so under Hebb’s rule a larger network loses them at a lower load.",
      ),
      axis,
      { ...share, label: _("Patterns that are fixed points") },
      [...series("stable"), ...stableTheory],
    ),
    lineFigure(
      _("Overlap after recall"),
      _(
        "Theory has Hebb’s memory fail all at once at P/N = 0.138; small networks blur that cliff into a slope.",
      ),
      axis,
      { label: _("Overlap with the original"), min: lowest, max: 1 },
      [...series("overlap"), theory(hebb, curves.overlap)],
    ),
    lineFigure(
      _("Exact recall"),
      _(
        "A pattern that is not a fixed point cannot come back exactly, however little noise it is given.",
      ),
      axis,
      { ...share, label: _("Recognised exactly") },
      series("share"),
    ),
    lineFigure(
      _("One-step error"),
      _(
        "Under Hebb’s rule random patterns follow ½ erfc √(N/2P) at every size; patterns that look alike can do far worse.",
      ),
      axis,
      {
        label: _("Stored cells that want to flip"),
        min: 0,
        max: worst,
        format: (value) => `${number(value * 100)}%`,
      },
      [...series("error"), theory(hebb, curves.error)],
    ),
  ];
}

/** @param {Result} result */
function temperatureFigures(result) {
  const { rows, curves, order } = result;
  const axis = { label: _("Temperature T"), min: 0, max: order.settings.max_temperature };
  /** @param {string} start */
  const series = (start) =>
    seriesOf(
      result,
      rows.filter((row) => row.start === start),
      sourceOf,
      { column: "temperature", axis },
      "overlap",
    );
  const min = Math.min(-0.2, ...rows.map((row) => row.overlap));
  return [
    lineFigure(
      _("A memory melts"),
      _(
        "Theory is for Hebb’s rule, a few patterns and a huge N; in a small network chance shakes a run out of its valley well before T = 1.",
      ),
      axis,
      { label: _("Overlap with the original"), min, max: 1 },
      [...series("pattern"), theory("m = tanh(m/T)", curves.pattern)],
    ),
    lineFigure(
      _("A mixture melts first"),
      _(
        "A mixture of three memories gives way by T = 0.46, and sooner in a small network, which is why a little heat clears false memories.",
      ),
      axis,
      { label: _("Weakest of the three overlaps"), min, max: 1 },
      [...series("mixture"), theory(_("Theory for Hebb’s rule"), curves.mixture)],
    ),
  ];
}
