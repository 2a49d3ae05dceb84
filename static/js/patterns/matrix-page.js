/** The weight matrix, one neuron's row of it laid out on the grid, and Hebb's sum term by term. */

import { html, nothing } from "lit-html";
import { diagram } from "../shared/diagram.js";
import { downloadRow } from "../shared/downloads.js";
import { sliderField } from "../shared/fields.js";
import { _, number, signed } from "../shared/i18n.js";
import { picture } from "../shared/picture.js";
import { iconButton } from "../shared/ui.js";
import { averagingNote, HeatMap, numberTable } from "./heat-map.js";

/** @import { PatternSet } from "../shared/run/patterns.js" */
/** @import { Matrix } from "./heat-map.js" */
/** @import { Viewer } from "./ask.js" */

/** @param {Viewer} viewer */
export function matrixPage({ lab, ask, redraw }) {
  const size = lab.own.cells.length;
  const { cols = 1, original } = lab.own.snapshot ?? {};
  const isHebb = lab.setup.rule === "hebb";
  const [matrixMap, neuronMap] = [new HeatMap(), new HeatMap()];
  const first = lab.picked ?? Math.max(original?.indexOf("1", size > 12 ? size / 3 : 0) ?? 0, 0);
  /** The entry w(neuron, other) is the one that is spelt out. */
  const state = {
    neuron: first,
    other: (first + 1) % size,
    upto: lab.stored.length,
    zoomed: false,
  };
  /** @param {Partial<typeof state>} changes */
  const set = (changes) => {
    Object.assign(state, changes);
    redraw();
  };

  /** @param {PatternSet} patterns */
  function buildUp(patterns) {
    const { stored } = lab;
    const { upto } = state;
    const latest = stored[upto - 1];
    const stepTo = (/** @type {number} */ to) => set({ upto: Math.max(to, 1) });
    return html`<div class="build-up">
      ${picture(patterns.bits[latest], patterns)}
      ${sliderField({
        label: _("Patterns added so far"),
        reading: _("{upto} of {total}, last “{name}”", {
          upto,
          total: stored.length,
          name: patterns.names[latest],
        }),
        value: upto,
        max: stored.length,
        set: stepTo,
      })}
      ${iconButton("start", _("Only the first pattern"), () => stepTo(1), upto === 1)}
      ${iconButton("back", _("One pattern fewer"), () => stepTo(upto - 1), upto === 1)}
      ${iconButton("forward", _("Add the next pattern"), () => stepTo(upto + 1), upto === stored.length)}
    </div>`;
  }

  /** @param {Matrix} matrix */
  function matrixFigure(matrix) {
    const { pixel, top = 0, left = 0 } = matrix;
    /** @param {number} neuron @param {number} from @param {number} count */
    const dot = (neuron, from, count) =>
      Math.min(Math.max(Math.floor((neuron - from) / pixel), 0), count - 1);
    const at =
      dot(state.neuron, top, matrix.rows) * matrix.cols + dot(state.other, left, matrix.cols);
    /** @param {number} cell */
    const pick = (cell) =>
      set({
        neuron: top + Math.floor(cell / matrix.cols) * pixel,
        other: left + (cell % matrix.cols) * pixel,
      });
    const span = state.zoomed
      ? _("Rows from {top}, columns from {left}.", { top: top + 1, left: left + 1 })
      : _("One row and one column for each neuron, in reading order.");
    return html`<div class="spread">
        <h3>${_("The matrix")} <span class="small muted">${size}×${size}</span></h3>
        <label class="check" ?hidden=${size <= 64}>
          <input type="checkbox" .checked=${state.zoomed} @change=${() => set({ zoomed: !state.zoomed })} />${_("Zoom in")}
        </label>
      </div>
      ${matrixMap.view(matrix, _("The weight matrix. Arrow keys choose a weight."), { at, pick })}
      <p class="small muted">${span} ${averagingNote(matrix)}</p>`;
  }

  /** @param {PatternSet} patterns @param {number} neuron @param {number[]} weights */
  function neuronFigure({ rows }, neuron, weights) {
    const limit = Math.max(...weights.map(Math.abs));
    const place = { row: Math.floor(neuron / cols) + 1, column: (neuron % cols) + 1 };
    const cursor = {
      at: state.neuron,
      pick: (/** @type {number} */ cell) => set({ neuron: cell }),
    };
    return html`<div class="spread">
        <h3>${_("Neuron {number}", { number: String(neuron + 1) })}
          <span class="small muted">${_("row {row}, column {column}", place)}</span></h3>
      </div>
      ${neuronMap.view({ rows, cols, limit, weights }, _("One neuron’s weights. Arrow keys choose the neuron."), cursor)}
      <p class="small muted">${_("Its row of the matrix, laid out on the grid. It tends to agree with positive cells, and to differ from negative ones. Click another neuron.")}</p>`;
  }

  /** @param {PatternSet} patterns @param {number} neuron @param {number} weight */
  function entry({ bits }, neuron, weight) {
    const { other, upto } = state;
    const name = html`w<sub>${neuron + 1},${other + 1}</sub>`;
    const value = html`<strong>${signed(weight, 4)}</strong>`;
    if (neuron === other && !lab.setup.self_connections) {
      return html`${name} = <strong>0</strong>. ${_("A neuron does not feed itself.")}`;
    }
    if (!isHebb) return html`${name} = ${value}`;
    const agree = lab.stored
      .slice(0, upto)
      .filter((at) => bits[at][neuron] === bits[at][other]).length;
    return html`${name} = (${agree} − ${upto - agree}) / ${size} = ${value}.
      ${_("That is the patterns in which the two cells agree, less those in which they differ, over N.")}`;
  }

  return (/** @type {PatternSet} */ patterns) => {
    const { neuron, other, zoomed } = state;
    const upto = isHebb ? state.upto : null;
    const matrix = /** @type {Matrix | null} */ (
      ask("weights", { upto, around: zoomed ? [neuron, other] : null })
    );
    const row = ask("weights_of", { upto, neuron });
    if (!matrix || !row) return null;
    const numbers = matrix.rows === size && matrix.numbers;
    const figures = numbers
      ? [
          html`<h3>${_("The matrix")}</h3>
            ${numberTable(
              numbers,
              numbers.map((_row, at) => at + 1),
              _("The matrix"),
              (value) => number(value, size > 6 ? 2 : 3),
            )}`,
          html`<h3>${_("Neurons and connections")}</h3>
            ${diagram(numbers, lab.own.cells, (picked) => set({ neuron: picked, other: picked === neuron ? other : neuron }), neuron)}
            <p class="small muted">${_("A solid line pulls two neurons to agree, and a dashed one to differ. Click a neuron to read its weights.")}</p>`,
        ]
      : [matrixFigure(matrix), neuronFigure(patterns, row.neuron, row.weights)];
    // The file holds the matrix on screen, without the patterns that Hebb's sum has yet to add.
    const setup = { ...lab.setup, off: [...lab.setup.off, ...lab.stored.slice(state.upto)] };
    return html`${isHebb ? buildUp(patterns) : nothing}
      <div class="inside">${figures.map((figure) => html`<section class="stack tight">${figure}</section>`)}</div>
      <p class="notice figures" role="status">${entry(patterns, row.neuron, row.weights[other])}</p>
      ${downloadRow(_("Download the weights"), "weights", { csv: "CSV", mat: "MATLAB" }, () => ({ setup }))}`;
  };
}
