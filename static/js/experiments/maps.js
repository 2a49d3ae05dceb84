/** The heat maps of the two thresholds and of confusion. */

import { _, number, percent } from "../shared/i18n.js";
import { heatMap } from "./heat-map.js";
import { openTrials } from "./trials.js";

/** @import { Fields, Figure, Result } from "./state.js" */

/** A share with its interval. @param {Fields} row */
export function shareInWords({ share, share_low: low, share_high: high }) {
  return low === high
    ? percent(share, 1)
    : `${percent(share, 1)} (${percent(low, 1)} – ${percent(high, 1)})`;
}

/** @param {Result} result @param {Fields} row @param {string} heading */
function squareOf(result, row, heading) {
  const whole = Math.round(row.share * 100);
  return {
    level: row.share,
    words: shareInWords(row),
    text: whole || !row.share ? number(whole) : "<1",
    pick: () => openTrials(result, row, heading),
  };
}

/** @param {Result} result @returns {Figure[]} */
export function thresholdFigures(result) {
  const last = result.request.settings.steps - 1;
  const names = Array.from({ length: last + 1 }, (_, step) =>
    number(Math.round((100 * step) / last) / 100),
  );
  const title = _("Recall over pmax1 × pmax2");
  const squares = result.rows.map((row) => ({
    ...squareOf(result, row, `pmax1 = ${number(row.pmax1)} · pmax2 = ${number(row.pmax2)}`),
    col: Math.round(row.pmax2 * last),
    row: Math.round((1 - row.pmax1) * last),
  }));
  const map = {
    title,
    x: { label: _("pmax2: the share of background kept"), names },
    y: { label: _("pmax1: the share of ink kept"), names: [...names].reverse() },
    key: { label: _("Recognised exactly"), low: percent(0), high: percent(1) },
    squares,
    numeric: true,
  };
  const notice = _(
    "The top right corner is no noise: if recall fades faster to the left than downwards, stray ink hurts more than lost ink.",
  );
  return [{ title, notice, draw: (width) => heatMap({ ...map, width }) }];
}

/** @param {Result} result @returns {Figure[]} */
export function confusionFigures(result) {
  const { rows } = result;
  /** @type {Record<string, string>} */
  const kinds = {
    recalled: _("Recognised"),
    other: _("Another"),
    inverse: _("Inverse"),
    mixture: _("Mixture"),
    spurious: _("Spurious"),
    cycle: _("Two-cycle"),
    limit: _("Sweep limit"),
  };
  const originals = [...new Set(rows.map((row) => row.pattern))];
  /** A recalled pattern stands under its own name, on the diagonal. @param {Fields} row */
  const columnOf = ({ kind, becomes }) => {
    const group = Object.keys(kinds).indexOf(kind === "recalled" && becomes ? "other" : kind);
    const name = becomes ? `${kind === "inverse" ? "−" : ""}${becomes}` : kinds[kind];
    return { id: `${group} ${becomes}`, name, rank: group * 1000 + originals.indexOf(becomes) };
  };
  const byId = new Map(rows.map(columnOf).map((column) => [column.id, column]));
  const columns = [...byId.values()].sort((a, b) => a.rank - b.rank);
  const names = originals.map((name) => name || _("All patterns"));
  const title = _("What each pattern turns into");
  const squares = rows.map((row) => {
    const { id, name } = columnOf(row);
    const line = originals.indexOf(row.pattern);
    const col = columns.findIndex((column) => column.id === id);
    // Most confusions are rare, and would not show on an even scale.
    return {
      ...squareOf(result, row, `${names[line]} → ${name}`),
      level: Math.sqrt(row.share),
      col,
      row: line,
    };
  });
  const map = {
    title,
    x: { label: _("Result (− marks an inverse)"), names: columns.map((column) => column.name) },
    y: { label: _("Original"), names },
    key: { label: _("Share of the original’s trials"), low: percent(0), high: percent(1) },
    squares,
    smallest: 26,
  };
  const pooled = _(
    "This set is too large to show pattern by pattern: choose one original to see its own row.",
  );
  const notice =
    originals[0] === ""
      ? pooled
      : _(
          "The diagonal is success; off it, look for pairs that resemble each other, and for ends that nobody stored.",
        );
  return [{ title, notice, draw: (width) => heatMap({ ...map, width }) }];
}
