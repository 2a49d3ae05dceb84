/** The attractors, most frequent first. It is one SVG, so that it can be saved as one image. */

import { html, nothing, svg } from "lit-html";
import { moveAmongMarks, readerTable } from "../shared/chart-frame.js";
import { _, number, percent } from "../shared/i18n.js";
import { picture } from "../shared/picture.js";
import { shortVerdict } from "../shared/run/verdict.js";
import { shortened } from "./heat-map.js";
import { shareInWords } from "./maps.js";
import { openTrials } from "./trials.js";

/** @import { Fields, Figure, Result } from "./state.js" */

const TILE = { width: 104, picture: 64, words: 56 };
const MOST_EXHAUSTIVE = 16;

/** @param {Fields} row */
function nameOf(row) {
  if (row.kind === "rarer") return _("All rarer states");
  if (row.kind === "other") return _("Memory “{name}”", { name: row.pattern });
  return shortVerdict(/** @type {any} */ (row));
}

/** What fits under a picture. @param {Fields} row */
function shortNameOf(row) {
  /** @type {Record<string, string>} */
  const names = {
    inverse: _("Inverse of “{name}”", { name: row.pattern }),
    mixture: row.mixture?.replaceAll(" ", ""),
    spurious: _("Spurious"),
    cycle: _("Two-cycle"),
    limit: _("Sweep limit"),
  };
  return names[row.kind] ?? nameOf(row);
}

/** @param {Result} result @returns {Figure[]} */
export function attractorFigures(result) {
  const { rows, shape, request } = result;
  const title = _("Where runs end");
  const energyOf = (/** @type {Fields} */ row) => (row.state ? number(row.energy, 2) : "");

  /** @param {number} width */
  const draw = (width) => {
    const abreast = Math.max(1, Math.floor(width / TILE.width));
    const across = width / abreast;
    const cell = TILE.picture / Math.max(shape.rows, shape.cols);
    const [wide, high] = [cell * shape.cols, cell * shape.rows];
    const down = high + TILE.words + 8;
    const tiles = rows.map((row, index) => {
      const [line, col] = [Math.floor(index / abreast), index % abreast];
      const label = `${nameOf(row)}, ${shareInWords(row)}${row.state ? `, E = ${energyOf(row)}` : ""}`;
      const drawing = svg`<svg x=${(across - wide) / 2} y="6" width=${wide} height=${high}>
        <rect class="backdrop" width=${wide} height=${high} />${row.state ? picture(row.state, shape) : nothing}
      </svg>`;
      const content = svg`${drawing}
        <g transform="translate(${across / 2} ${high + 6})" text-anchor="middle">
          ${row.state ? nothing : svg`<text y=${4 - high / 2}>…</text>`}
          <text class="name ${row.kind}" y="16">${shortened(shortNameOf(row), Math.floor(across / 6.2))}</text>
          <text class="label" y="32">${percent(row.share, 1)}</text>
          <text class="energy" y="47">${row.state ? `E = ${energyOf(row)}` : ""}</text>
        </g>`;
      const place = `translate(${col * across} ${line * down})`;
      const shown = svg`<g transform=${place} aria-hidden="true">${content}</g>`;
      if (!row.pick) return shown;
      return svg`${shown}<g class="mark tile" transform=${place} role="button" aria-label=${label} data-row=${line}
        tabindex=${index ? -1 : 0} @click=${() => openTrials(result, row, nameOf(row))}><title>${label}</title>
        <rect class="frame" x="1" y="1" width=${across - 2} height=${down - 2} rx="8" /></g>`;
    });
    const table = rows.map((row) => [nameOf(row), shareInWords(row), energyOf(row)]);
    return html`<div class="chart gallery">
      <svg viewBox="0 0 ${width} ${Math.max(1, Math.ceil(rows.length / abreast)) * down}" role="group"
        aria-label=${title} @keydown=${moveAmongMarks}>${tiles}</svg>
      ${readerTable(title, [_("State"), _("Share of the starts"), _("Energy")], table)}
    </div>`;
  };

  const exhaustive =
    request.settings.starts === "random" && shape.rows * shape.cols <= MOST_EXHAUSTIVE;
  return [
    {
      title,
      notice: _(
        "Under each state are its share of the starts and its energy: see how many starts end in a state that nobody stored.",
      ),
      caption: exhaustive
        ? _("This network is small enough that every possible start was tried.")
        : "",
      draw,
    },
  ];
}
