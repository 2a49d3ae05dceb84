/** Drawing on the grid and picking neurons, by mouse, finger, keyboard and screen reader. */

import { html, nothing } from "lit-html";
import { _ } from "../shared/i18n.js";
import { byId } from "../shared/page.js";
import { describeCell, movedCell, Strokes } from "../shared/run/cells.js";
import { icon, iconButton } from "../shared/ui.js";

/** @import { Lab } from "../shared/lab.js" */

const TEXT_FIELD = "input:not([type=range], [type=checkbox], [type=radio]), textarea";
const hasFingers = matchMedia("(pointer: coarse)");

/** What a plain click on the grid does, of the tools that are not hidden. @param {Lab} lab */
export function activeTool({ tool, hidden, readOnly }) {
  const [canDraw, canInspect] = [!hidden.has("drawing"), !hidden.has("inspector")];
  if (readOnly || !(canDraw || canInspect)) return null;
  return canDraw && canInspect ? tool : canDraw ? "draw" : "inspect";
}

export class GridInput {
  #cursor = 0;
  #byKeyboard = false;
  /** @type {ReturnType<Lab["beginStroke"]> | null} */
  #stroke = null;

  /** @param {Lab} lab @param {HTMLCanvasElement} canvas */
  constructor(lab, canvas) {
    this.lab = lab;
    this.canvas = canvas;
    const strokes = new Strokes(() => this.#shape, {
      begin: (cell, press) => this.#press(cell, press),
      add: (cell) => this.#stroke?.add(cell),
      end: () => this.#release(),
    });
    for (const type of ["pointerdown", "pointermove", "pointerup", "lostpointercapture"]) {
      canvas.addEventListener(type, strokes);
    }
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("keydown", (event) => this.#key(event));
    canvas.addEventListener("focus", () => this.#showCursor(canvas.matches(":focus-visible")));
    canvas.addEventListener("blur", () => this.#showCursor(false));
    addEventListener("keydown", (event) => {
      const typing = /** @type {Element} */ (event.target).matches(`${TEXT_FIELD}, dialog *`);
      const isUndo =
        (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "z" && !event.shiftKey;
      if (isUndo && !typing && !lab.readOnly) lab.undo();
    });
    // A phone's keyboard leaves no room to keep the grid in view.
    for (const type of ["focusin", "focusout"]) {
      addEventListener(type, ({ target }) => {
        const typing = type === "focusin" && /** @type {Element} */ (target).matches(TEXT_FIELD);
        byId("lab").classList.toggle("typing", typing);
      });
    }
  }

  get visibleCursor() {
    return this.#byKeyboard ? this.#cursor : null;
  }

  get #shape() {
    return this.lab.store.snapshot ?? { rows: 1, cols: 1 };
  }

  /** @param {number} cell @param {PointerEvent} event */
  #press(cell, event) {
    this.#cursor = cell;
    this.#byKeyboard = false;
    this.#use(cell, event.button === 2 || event.altKey);
  }

  /** Inspect a cell, or begin a stroke on it. @param {number} cell @param {boolean} inspect */
  #use(cell, inspect) {
    const { lab } = this;
    const tool = activeTool(lab);
    if (!tool || !lab.store.snapshot) return;
    if (inspect || tool === "inspect") {
      lab.picked = lab.picked === cell ? null : cell;
      lab.changed();
    } else {
      this.#release();
      this.#stroke = lab.beginStroke(cell);
      this.#stroke.add(cell);
    }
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
    const words = describeCell(cell, cols, lab.valueAt(cell));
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
      ${icon(tool)}<span>${label}</span></button>`;
  };
  const tool = activeTool(lab);
  const [drawHint, inspectHint] = hasFingers.matches
    ? [_("Tap, or drag sideways"), _("Tap a neuron")]
    : [_("Click cells to damage it"), _("Click a neuron")];
  const hint = tool === "draw" ? drawHint : inspectHint;
  const keys = [
    _("Arrow keys move between cells."),
    tool === "draw" ? _("Space inverts a cell.") : "",
    tool && canInspect ? _("The I key inspects it.") : "",
  ];
  return html`<div class="spread">
    <p class="visually-hidden" id="grid-help">${keys.join(" ")}</p>
    <p class="legend">
      ${lab.readOnly ? html`<strong>${lab.lock}</strong>` : tool ? html`<span>${hint}</span>` : nothing}
      ${canInspect ? html`<span><i></i>${_("wants to flip")}</span>` : nothing}
    </p>
    <div class="tools" ?hidden=${lab.readOnly || !canDraw}>
      ${canInspect ? [toolButton("draw", _("Draw")), toolButton("inspect", _("Inspect"))] : nothing}
      ${iconButton("undo", _("Undo"), () => lab.undo(), !lab.undoable.length)}
    </div>
  </div>`;
}
