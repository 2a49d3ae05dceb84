/** The energy landscape between two memories, with the other memories and a run on it. */

import { html, svg } from "lit-html";
import { chart } from "../shared/chart.js";
import { readerTable } from "../shared/chart-frame.js";
import { _, number } from "../shared/i18n.js";
import { heatMap, shortened } from "./heat-map.js";
import { rowsOf } from "./lines.js";
import { openTrials } from "./trials.js";

/** @import { Fields, Figure, Result } from "./state.js" */

/** @param {Result} result @returns {Figure[]} */
export function landscapeFigures(result) {
  const { rows, request, hasRun, shape } = result;
  const ground = rows.filter((row) => row.kind === "ground");
  const path = rows.filter((row) => row.kind === "path");
  const memories = rows.filter((row) => row.name);
  const [a = "A", b = a] = rows.filter((row) => row.kind === "corner").map((row) => row.name);
  const last = request.settings.steps - 1;
  const step = (/** @type {number} */ overlap) => Math.round(((overlap + 1) / 2) * last);
  const energies = ground.length ? ground.map((row) => row.energy) : [0];
  const [lowest, highest] = [Math.min(...energies), Math.max(...energies)];
  const nameOf = (/** @type {Fields} */ row) =>
    row.kind === "inverse" ? `−${row.name}` : row.name;

  /** @param {(across: number, down: number) => number[]} place */
  const overlay = (place) => {
    const at = (/** @type {Fields} */ row) => place((row.x + 1) / 2, (1 - row.y) / 2);
    const line = path.length ? `M${path.map(at).join("L")}` : "";
    const badges = memories.map((row) => {
      const text = shortened(nameOf(row), 8);
      const half = 5 + 3.4 * text.length;
      const [x, y] = at(row);
      return svg`<g class="badge" transform="translate(${x - row.x * (half - 8)} ${y})">
        <rect x=${-half} y="-8" width=${2 * half} height="16" rx="8" />
        <text y="4" text-anchor="middle">${text}</text></g>`;
    });
    const ends = [...path.slice(0, 1), ...path.slice(-1)].map(
      (row, end) =>
        svg`<circle class=${end ? "end" : "start"} cx=${at(row)[0]} cy=${at(row)[1]} r=${end ? 11 : 4.5} />`,
    );
    return svg`<path class="halo" d=${line} /><path class="path" d=${line} />${badges}${ends}`;
  };

  const title = _("The energy landscape");
  const names = Array.from({ length: last + 1 }, (_, at) =>
    number(Math.round((200 * at) / last - 100) / 100),
  );
  const map = {
    title,
    x: { label: _("Overlap where “{a}” and “{b}” agree", { a, b }), names },
    y: { label: _("Overlap with “{a}” where they differ", { a }), names: [...names].reverse() },
    key: { label: _("Mean energy"), low: number(highest, 1), high: number(lowest, 1) },
    squares: ground.map((row) => ({
      col: step(row.x),
      row: last - step(row.y),
      level: (highest - row.energy) / (highest - lowest || 1),
      words: number(row.energy, 2),
      pick: () =>
        openTrials(result, row, _("Runs that start at ({x}; {y})", { x: row.x, y: row.y })),
    })),
    numeric: true,
    overlay,
  };
  const places = memories.map((row) => [
    nameOf(row),
    ...[row.x, row.y, row.energy].map((value) => number(value, 2)),
  ]);
  const table = readerTable(
    _("Memories"),
    [_("Memories"), map.x.label, map.y.label, _("Energy")],
    places,
  );

  const heightAt = new Map(ground.map((row) => [`${step(row.x)} ${step(row.y)}`, row.energy]));
  /** The map's height, blended from the four nearest squares. @param {Fields} state */
  const under = (state) => {
    const [x, y] = [state.x, state.y].map((overlap) => ((overlap + 1) / 2) * last);
    let height = 0;
    for (const col of [Math.floor(x), Math.floor(x) + 1]) {
      for (const row of [Math.floor(y), Math.floor(y) + 1]) {
        const weight = (1 - Math.abs(x - col)) * (1 - Math.abs(y - row));
        height += weight * (heightAt.get(`${col} ${row}`) ?? state.energy);
      }
    }
    return height;
  };
  const heights = [lowest, highest, ...path.map((row) => row.energy)];
  const flips = Math.max(path.at(-1)?.flips ?? 0, 5);
  const below = (/** @type {Fields} */ row) => ({ ...row, kind: "map", energy: under(row) });
  const pointOf = (/** @type {Fields} */ row) => ({ x: row.flips, y: row.energy, row });
  const descent = {
    title: _("The run’s true energy"),
    x: { label: _("Flips"), min: 0, max: flips },
    y: { label: _("Energy"), min: Math.min(...heights), max: Math.max(...heights) },
    series: /** @type {import("./lines.js").Line[]} */ ([
      { name: _("The map under it"), look: "dashed", points: path.map(below).map(pointOf) },
      { name: _("The run"), look: "line", points: path.map(pointOf) },
    ]),
  };
  return [
    {
      title,
      notice: hasRun
        ? _("The line is your run from the lab: it starts at the dot and rolls down to the ring.")
        : _(
            "The line is a run from “{a}” at 25% noise: it starts at the dot and rolls down to the ring.",
            { a },
          ),
      caption: _(
        "This map flattens {size} dimensions into two. A square stands for all the states with those two overlaps, and shows the mean energy of a sample of them. So the other memories and the spurious states, which are narrow pits, leave no dent in it, and two states that are close here may be far apart.",
        { size: shape.rows * shape.cols },
      ),
      draw: (width) => html`${heatMap({ ...map, width })}${table}`,
    },
    {
      title: descent.title,
      notice: _("Where the two lines part, the run is in a valley that the map cannot show."),
      rows: rowsOf(descent.series),
      trials: 1,
      draw: (width) => chart({ ...descent, width, height: 360 }),
    },
  ];
}
