/** Which figures each experiment has, and those of noise, capacity and temperature. */

import { html } from "lit-html";
import { _, number } from "../shared/i18n.js";
import { page } from "../shared/page.js";
import { attractorFigures } from "./gallery.js";
import { landscapeFigures } from "./landscape.js";
import { lineFigure, measured, shortPercent, theory } from "./lines.js";
import { confusionFigures, thresholdFigures } from "./maps.js";

/** @import { Fields, Figure, Result } from "./state.js" */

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
  return (FIGURES[result.request.name] ?? tableFigures)(result);
}

/** @param {Result} result @returns {Figure[]} */
function tableFigures({ request, columns, rows }) {
  const draw = () => html`<div class="table-scroll"><table>
    <tr>${columns.map((column) => html`<th>${column}</th>`)}</tr>
    ${rows.map((row) => html`<tr>${columns.map((column) => html`<td>${row[column]}</td>`)}</tr>`)}
  </table></div>`;
  return [{ title: request.name, notice: "", draw }];
}

/** @param {Fields} row */
function sourceOf({ source, neurons }) {
  if (source === "own") return _("Your set, N = {neurons}", { neurons });
  return source === "random"
    ? _("Random, N = {neurons}", { neurons })
    : _("Orthogonal, N = {neurons}", { neurons });
}

/** Why a curve may start at 0. @param {Fields[]} rows */
function unstableWarning(rows) {
  if (!rows.some((row) => row.noise === 0 && row.recalled < row.trials)) return "";
  return _(
    "Some patterns fail with no noise at all: here they are not fixed points. The projection rule holds patterns however similar they are.",
  );
}

/** @param {Result} result */
function noiseFigures(result) {
  const { request, rows } = result;
  const x = {
    column: "noise",
    label: _("Noise (1 − pmax)"),
    min: 0,
    max: request.settings.max_noise,
    format: shortPercent,
  };
  const y = { label: _("Recognised exactly"), min: 0, max: 1, format: shortPercent };
  const { rule = "hebb" } = request.setup;
  const patternOf = (/** @type {Fields} */ { pattern: name }) =>
    name ? _("“{name}”", { name }) : _("All patterns");
  const apart = rows.filter((row) => row.rule === rule && !row.summary);
  const summaries = rows.filter((row) => row.summary);
  const together = summaries.filter((row) => row.rule === rule);
  const byPattern = lineFigure({
    title: _("Recall against noise"),
    notice: _(
      "Look for the noise at which recall collapses, and for the pattern that gives way first; the bands are 95% intervals.",
    ),
    caption: request.setup.temperature ? "" : unstableWarning(apart),
    x,
    y,
    series: [
      ...measured(result, apart, patternOf, x, "share"),
      ...measured(result, together, patternOf, x, "share").map((all) => ({
        ...all,
        colour: /** @type {const} */ ("ink"),
      })),
    ],
  });
  if (request.settings.compare.every((/** @type {string} */ other) => other === rule)) {
    return [byPattern];
  }
  const ruleOf = (/** @type {Fields} */ row) => page.data.rules[row.rule].title;
  const byRule = lineFigure({
    title: _("The rules compared"),
    notice: _(
      "Every rule gets the same damaged patterns, so a gap between two bands is the rules’ own doing.",
    ),
    x,
    y,
    series: measured(result, summaries.length ? summaries : rows, ruleOf, x, "share"),
  });
  return [byRule, byPattern];
}

/** @param {Result} result */
function capacityFigures(result) {
  const { rows, curves, request } = result;
  const max = Math.max(request.settings.max_load, ...rows.map((row) => row.load));
  const x = { column: "load", label: _("Load (patterns for each neuron, P/N)"), min: 0, max };
  const series = (/** @type {string} */ measure) => measured(result, rows, sourceOf, x, measure);
  const share = { min: 0, max: 1, format: shortPercent };
  const hebb = _("Theory for Hebb’s rule");
  const noTheory = _("No theory is drawn: it holds only for Hebb’s rule.");
  const stableTheory = request.settings.sizes.flatMap(
    (/** @type {string} */ size, /** @type {number} */ at) => {
      const name = _("Hebb’s theory, N = {neurons}", { neurons: Number(size) });
      return theory(name, curves[`stable ${size}`], x, "theory_stable", at + 1);
    },
  );
  const errors = [...(curves.error ?? []).map(([, y]) => y), ...rows.map((row) => row.error_high)];
  const lowest = Math.min(0, ...rows.map((row) => row.overlap));
  return [
    lineFigure({
      title: _("Stability"),
      notice: _(
        "One wrong cell spoils a fixed point, so under Hebb’s rule a larger network loses them at a lower load.",
      ),
      caption: curves.error
        ? _("The theory takes the cells to be independent, so it is only approximate.")
        : noTheory,
      x,
      y: { ...share, label: _("Patterns that are fixed points") },
      series: [...series("stable"), ...stableTheory],
    }),
    lineFigure({
      title: _("Overlap after recall"),
      notice: curves.overlap
        ? _(
            "Theory has Hebb’s memory fail all at once at P/N = 0.138; small networks blur that cliff into a slope.",
          )
        : _("Look for the load at which runs stop ending near their original."),
      caption: curves.overlap
        ? _("A run that fails keeps an overlap of about 0.3, which the theory leaves out.")
        : _(
            "No theory is drawn: it holds only for Hebb’s rule with no threshold, self-connections or heat, up to 20% noise, and with 25 sweeps or more.",
          ),
      x,
      y: { label: _("Overlap with the original"), min: lowest, max: 1 },
      series: [...series("overlap"), ...theory(hebb, curves.overlap, x, "theory_overlap")],
    }),
    lineFigure({
      title: _("Exact recall"),
      notice: _(
        "A pattern that is not a fixed point cannot come back exactly, however little noise it is given.",
      ),
      x,
      y: { ...share, label: _("Recognised exactly") },
      series: series("share"),
    }),
    lineFigure({
      title: _("One-step error"),
      notice: _(
        "Under Hebb’s rule random patterns follow one curve at every size; similar patterns can do far worse.",
      ),
      caption: curves.error
        ? _(
            "The theory is ½ erfc(s √(N/2P)). The signal s is 1, plus P/N with self-connections, and ± θ with a threshold.",
          )
        : noTheory,
      x,
      y: {
        label: _("Stored cells that want to flip"),
        min: 0,
        max: Math.max(0.001, ...errors),
        format: (value) => `${number(value * 100)}%`,
      },
      series: [...series("error"), ...theory(hebb, curves.error, x, "theory_error")],
    }),
  ];
}

/** @param {Result} result */
function temperatureFigures(result) {
  const { rows, curves, request } = result;
  const max = request.settings.max_temperature;
  const x = { column: "temperature", label: _("Temperature T"), min: 0, max };
  /** @param {string} start @param {string} theoryName */
  const series = (start, theoryName) => {
    const started = rows.filter((row) => row.start === start);
    const expected = theory(theoryName, curves[start], x, "theory");
    return [...measured(result, started, sourceOf, x, "overlap"), ...expected];
  };
  const min = Math.min(-0.2, ...rows.map((row) => row.overlap));
  return [
    lineFigure({
      title: _("A memory melts"),
      notice: _(
        "Under Hebb’s rule a huge network holds a memory up to T = 1; in a small one, chance shakes a run out of its valley well before that.",
      ),
      caption: curves.pattern
        ? ""
        : _(
            "No theory is drawn: it holds only for Hebb’s rule with no threshold, and with 10 sweeps or more.",
          ),
      x,
      y: { label: _("Overlap with the original"), min, max: 1 },
      series: series("pattern", "m = tanh(m/T)"),
    }),
    lineFigure({
      title: _("A mixture melts first"),
      notice: _(
        "A mixture of three memories gives way long before they do, which is why a little heat clears false memories.",
      ),
      caption: curves.mixture
        ? _(
            "Theory’s T = 0.46 is for a huge network and patterns that do not overlap. The orthogonal set comes close to that; other sets melt sooner.",
          )
        : _(
            "No theory is drawn: its T = 0.46 is met only by the orthogonal set, under Hebb’s rule with no threshold, in 10 to 25 asynchronous sweeps.",
          ),
      x,
      y: { label: _("Weakest of the three overlaps"), min, max: 1 },
      series: series("mixture", _("Theory for Hebb’s rule")),
    }),
  ];
}
