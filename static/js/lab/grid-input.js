/** Drawing on the grid and picking neurons, by mouse, finger, keyboard and screen reader. */

import { html, nothing } from "lit-html";
import { _ } from "../i18n.js";
import { byId } from "../page.js";
import { cellsBetween, cellUnder, describeCell, movedCell } from "../run/cells.js";
import { icon, iconButton } from "../ui.js";

/** @import { Lab } from "./lab.js" */

export class GridInput {
  #cursor = 0;
  #byKeyboard = false;
  /** @type {(ReturnType<Lab["beginStroke"]> & {last: number}) | null} */
  #stroke = null;

  /** @param {Lab} lab @param {HTMLCanvasElement} canvas */
  constructor(lab, canvas) {
    this.lab = lab;
    this.canvas = canvas;
    canvas.addEventListener("pointerdown", (event) => this.#press(event));
    canvas.addEventListener("pointermove", (event) => this.#drag(event));
    canvas.addEventListener("lostpointercapture", () => this.#release());
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("keydown", (event) => this.#key(event));
    canvas.addEventListener("focus", () => this.#showCursor(canvas.matches(":focus-visible")));
    canvas.addEventListener("blur", () => this.#showCursor(false));
    addEventListener("keydown", (event) => {
      const typing = /** @type {Element} */ (event.target).matches("input, textarea, dialog *");
      const isUndo = (event.ctrlKey || event.metaKey) && event.key === "z";
      if (isUndo && !typing && !lab.readOnly) lab.undo();
    });
  }

  get visibleCursor() {
    return this.#byKeyboard ? this.#cursor : null;
  }

  get #shape() {
    return this.lab.store.snapshot ?? { rows: 1, cols: 1 };
  }

  /** @param {number} cell */
  #valueAt(cell) {
    return this.lab.painted.get(cell) ?? this.lab.store.cells[cell];
  }

  /** @param {PointerEvent} event */
  #press(event) {
    if (this.#stroke) return;
    const cell = cellUnder(event, this.#shape);
    this.#cursor = cell;
    this.#byKeyboard = false;
    this.#use(cell, event.button === 2 || event.altKey);
    if (this.#stroke) this.canvas.setPointerCapture(event.pointerId);
  }

  /** Inspect a cell, or begin a stroke on it. @param {number} cell @param {boolean} inspect */
  #use(cell, inspect) {
    const { lab } = this;
    if (lab.readOnly || !lab.store.snapshot) return;
    if (inspect || lab.tool === "inspect" || lab.hidden.has("drawing")) {
      lab.picked = lab.picked === cell ? null : cell;
      lab.changed();
    } else {
      this.#stroke = { ...lab.beginStroke(1 - this.#valueAt(cell)), last: cell };
      this.#stroke.add(cell);
    }
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    const stroke = this.#stroke;
    if (!stroke || !event.isPrimary) return;
    const cell = cellUnder(event, this.#shape);
    for (const passed of cellsBetween(stroke.last, cell, this.#shape.cols)) stroke.add(passed);
    stroke.last = cell;
  }

  #release() {
    this.#stroke?.end();
    this.#stroke = null;
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const moved = movedCell(this.#cursor, event.key, this.#shape);
    if (moved !== null) this.#cursor = moved;
    else if ([" ", "Enter", "i", "I"].includes(event.key)) {
      this.#use(this.#cursor, event.key.toLowerCase() === "i");
      this.#release();
    } else return;
    event.preventDefault();
    this.#showCursor(true);
  }

  /** @param {boolean} shown */
  #showCursor(shown) {
    const { rows, cols } = this.#shape;
    const { lab } = this;
    this.#cursor = Math.min(this.#cursor, rows * cols - 1);
    const cell = this.#cursor;
    this.#byKeyboard = shown;
    lab.changed();
    if (!shown) return;
    const wants =
      lab.store.unstable[cell] && !lab.painted.has(cell) && !lab.hidden.has("inspector");
    const words = describeCell(cell, cols, this.#valueAt(cell));
    byId("grid-voice").textContent = wants ? `${words}, ${_("wants to flip")}` : words;
  }
}

/** The line above the grid. @param {Lab} lab */
export function gridToolsView(lab) {
  const [canDraw, canInspect] = ["drawing", "inspector"].map((name) => !lab.hidden.has(name));
  /** @param {"draw" | "inspect"} tool @param {string} label */
  const toolButton = (tool, label) => {
    const choose = () => {
      lab.tool = tool;
      lab.changed();
    };
    return html`<button aria-pressed=${lab.tool === tool} aria-label=${label} @click=${choose}>
      ${icon(tool)}<span class="phone-hidden">${label}</span></button>`;
  };
  const hint = lab.tool === "draw" && canDraw ? _("Click cells to damage it") : _("Click a neuron");
  return html`<div class="spread">
    <p class="legend">
      ${lab.readOnly ? html`<strong>${lab.lock}</strong>` : canDraw || canInspect ? html`<span>${hint}</span>` : nothing}
      ${canInspect ? html`<span><i></i>${_("wants to flip")}</span>` : nothing}
    </p>
    <div class="tools" ?hidden=${lab.readOnly || !canDraw}>
      ${canInspect ? [toolButton("draw", _("Draw")), toolButton("inspect", _("Inspect"))] : nothing}
      ${iconButton("undo", _("Undo"), () => lab.undo(), !lab.undoable.length)}
    </div>
  </div>`;
}
