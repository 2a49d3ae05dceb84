/** The project's chart of lines and points. A page that uses it also loads css/chart.css. */

import { html, nothing, svg } from "lit-html";
import { axes, moveAmongMarks, readerTable, reading, scale } from "./chart-frame.js";
import { _ } from "./i18n.js";

/** @import { Axis } from "./chart-frame.js" */
/**
 * @typedef {object} Point
 * @property {number} x
 * @property {number} y
 * @property {number} [low] with `high`, an interval: a band on a line, or else a bar
 * @property {number} [high]
 * @property {string} [note] more words for its tooltip and its row of the table
 * @property {() => unknown} [pick] makes it a button
 */
/**
 * @typedef {object} Series
 * @property {string} name
 * @property {Point[]} points in order of x
 * @property {"both" | "line" | "dashed" | "dots"} [look] "both" is a line with dots
 * @property {number | "ink"} [colour] its place in the palette; by default, its place in the list
 */

const COLOURS = 8;
// Each series has a shape too, so that colour never carries the meaning alone.
const SHAPES = [
  "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0",
  "m-3-3h6v6h-6z",
  "m0-4.2 4 7h-8z",
  "m0-4.4 4.4 4.4-4.4 4.4-4.4-4.4z",
  "m0 4.2 4-7h-8z",
  "m-1.3-4h2.6v2.7h2.7v2.6h-2.7v2.7h-2.6v-2.7h-2.7v-2.6h2.7z",
  "m4.2 0-7 4v-8z",
];
const LEGEND_LINE = 20;
const REACH = 30;

/**
 * @param {object} plot
 * @param {string} plot.title for screen readers
 * @param {Axis} plot.x
 * @param {Axis} plot.y
 * @param {Series[]} plot.series later ones are drawn on top
 * @param {number} [plot.width] in pixels; the drawing is then scaled to fill its parent
 * @param {number} [plot.height] without the legend
 */
export function chart({
  title,
  x,
  y,
  series,
  width = Math.min(560, innerWidth - 64),
  height = 300,
}) {
  const box = { left: 60, right: width - 18, top: 12, bottom: height - 48 };
  const toX = scale(x, box.left, box.right);
  const toPixels = scale(y, box.bottom, box.top);
  const toY = (/** @type {number} */ value) => toPixels(Math.min(Math.max(value, y.min), y.max));
  const pickable = series.flatMap(({ points }) => points.filter((point) => point.pick));
  const interval = (/** @type {Point} */ { low, high }) =>
    low === undefined || high === undefined ? "" : `${reading(y, low)} – ${reading(y, high)}`;

  /** @param {Series} one @param {number} index */
  const draw = (one, index) => {
    const { name, points, look = "both" } = one;
    const top = points.map((point) => `${toX(point.x)} ${toY(point.high ?? point.y)}`);
    const under = points.map((point) => `${toX(point.x)} ${toY(point.low ?? point.y)}`);
    const middle = points.map((point) => `${toX(point.x)} ${toY(point.y)}`);
    const marks = points.map((point, at) => {
      const range = interval(point) && `(${interval(point)})`;
      const words = `${name}, ${reading(x, point.x)}: ${reading(y, point.y)} ${range} ${point.note ?? ""}`;
      const dot = svg`<title>${words}</title><path class="dot" d="M${middle[at]}${shapeOf(one, index)}" />`;
      if (!point.pick) return svg`<g aria-hidden="true">${dot}</g>`;
      return svg`<g class="mark" role="button" aria-label=${words} data-row=${index}
        tabindex=${point === pickable[0] ? 0 : -1}
        @click=${(/** @type {MouseEvent} */ event) => event.detail || point.pick?.()}>
        ${dot}<circle cx=${toX(point.x)} cy=${toY(point.y)} r="12" /></g>`;
    });
    const lines =
      look === "dots"
        ? svg`<path class="bar" d=${top.map((end, at) => `M${end}L${under[at]}`).join("")} />`
        : svg`<path class="band" d="M${[...top, ...under.reverse()].join("L")}z" />
          <path class="line ${look}" d="M${middle.join("L")}" />`;
    return svg`<g class=${classOf(one, index)}>${lines}${hasDots(one) ? marks : nothing}</g>`;
  };

  /** Marks overlap and fingers are wide, so a click takes the nearest. @param {MouseEvent} event */
  const pickNearest = (event) => {
    const frame = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
    const zoom = width / frame.width;
    const [atX, atY] = [(event.clientX - frame.left) * zoom, (event.clientY - frame.top) * zoom];
    const away = (/** @type {Point} */ point) => Math.hypot(toX(point.x) - atX, toY(point.y) - atY);
    const [nearest] = [...pickable].reverse().sort((a, b) => away(a) - away(b));
    if (event.detail && nearest && away(nearest) < REACH) nearest.pick?.();
  };

  const key = legend(series, width, height);
  const rows = series.flatMap(({ name, points }) =>
    points.map((point) => [
      point.note ? `${name} (${point.note})` : name,
      reading(x, point.x),
      reading(y, point.y),
      interval(point),
    ]),
  );
  return html`<div class="chart">
    <svg viewBox="0 0 ${width} ${key.bottom}" role="group" aria-label=${title}
      @click=${pickNearest} @keydown=${moveAmongMarks}>
      ${axes(x, y, box)} ${series.map((one, at) => (one.points.length ? draw(one, at) : nothing))}
      <g aria-hidden="true">${key.entries}</g>
    </svg>
    ${readerTable(title, [_("Series"), x.label, y.label, _("95% interval")], rows)}
  </div>`;
}

/** @param {Series[]} series @param {number} width @param {number} top */
function legend(series, width, top) {
  let [left, line] = [0, 0];
  const entries = series.map((one, index) => {
    const length = 44 + 6.6 * one.name.length;
    if (left && left + length > width - 14) [left, line] = [0, line + 1];
    const place = `translate(${14 + left} ${top + 10 + line * LEGEND_LINE})`;
    left += length;
    return svg`<g class=${classOf(one, index)} transform=${place}>
      ${one.look === "dots" ? nothing : svg`<path class="line ${one.look ?? ""}" d="M0 0h22" />`}
      ${hasDots(one) ? svg`<path class="dot" d="M11 0${shapeOf(one, index)}" />` : nothing}
      <text x="28" y="4">${one.name}</text>
    </g>`;
  });
  return { entries, bottom: top + (line + 1) * LEGEND_LINE + 2 };
}

/** @param {Series} series */
function hasDots({ look = "both" }) {
  return look === "both" || look === "dots";
}

/** @param {Series} series @param {number} index */
function classOf(series, index) {
  const colour = series.colour ?? index;
  return `series-${colour === "ink" ? colour : colour % COLOURS}`;
}

/** @param {Series} series @param {number} index */
function shapeOf({ colour }, index) {
  return SHAPES[colour === "ink" ? 0 : index % SHAPES.length];
}
