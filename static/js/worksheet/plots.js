/** The plots of a student's measurements and of a run's energy. */

import { chart } from "../shared/chart.js";
import { _, number, percent } from "../shared/i18n.js";

/** @import { RunRecord, Task } from "./types.js" */

/** @param {string} series */
export function seriesName(series) {
  return { ink: _("Ink"), background: _("Background") }[series] ?? _("Ink and background");
}

/** One series' measurements, in order of noise. @param {Task} task @param {string} series */
export function measurements({ measured }, series) {
  return Object.entries(measured)
    .filter(([name]) => name.startsWith(`${series} `))
    .map(([name, rate]) => ({ x: Number(name.split(" ")[1]) / 100, y: rate }))
    .sort((a, b) => a.x - b.x);
}

/** @param {Task} task @param {number} width */
export function recallPlot(task, width) {
  const series = (task.given.measure?.series ?? []).map((name) => ({
    name: seriesName(name),
    points: measurements(task, name),
  }));
  const furthest = Math.max(0.6, ...series.flatMap(({ points }) => points.map(({ x }) => x)));
  const format = (/** @type {number} */ share) => percent(share);
  return chart({
    title: _("Recall against noise"),
    x: { label: _("Noise"), min: 0, max: furthest, format },
    y: { label: _("Recall"), min: 0, max: 1, format, ticks: [0, 0.25, 0.5, 0.75, 1] },
    series,
    width,
    height: 190,
  });
}

/** @param {RunRecord} run */
export function energyPlot({ energy }) {
  const values = energy.map(([, value]) => value);
  const flips = energy[energy.length - 1][0];
  return chart({
    title: _("Energy"),
    x: { label: _("Flips"), min: 0, max: Math.max(flips, 5), format: (flip) => number(flip) },
    y: {
      label: _("Energy"),
      min: Math.floor(Math.min(...values) - 0.5),
      max: Math.ceil(Math.max(...values) + 0.5),
    },
    series: [{ name: _("Energy"), look: "line", points: energy.map(([x, y]) => ({ x, y })) }],
    width: 340,
    height: 150,
  });
}
