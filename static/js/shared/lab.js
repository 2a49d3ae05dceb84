/** The lab's state and what a student can do to it. lab/panels.js draws it. */

import { page } from "./page.js";
import { patternSet } from "./run/patterns.js";
import { keepSaving, savedRun } from "./run/saved-run.js";
import { Session } from "./run/session.js";
import { latestOnly, toast } from "./ui.js";

/** @import { PatternSet } from "./run/patterns.js" */
/** @import { Place } from "./run/session.js" */
/** @import { RunStore } from "./run/store.js" */
/** @import { Recipe, Rule, Setup } from "./run/types.js" */

/**
 * @type {{defaults: Setup, presets: Record<string, string>, rules: Record<string, Rule>,
 *   hidden?: string[], link?: Recipe, link_error?: string}}
 */
export const labData = page.data.lab;

const OPENING = { setup: { start: "3", pmax1: 0.75, pmax2: 0.75 } };
const MOST_UNDO = 100;

/** It emits "change" whenever it needs drawing, and "call" when hrec is about to play. */
export class Lab extends EventTarget {
  /** @type {PatternSet | null} The shown run's set, once it has been fetched. */
  patterns = null;
  /** The controls that a link, a teacher or a task has hidden. */
  hidden = new Set(labData.hidden);
  /** @type {string | null} Why the student may only watch, if so. */
  lock = null;
  /** @type {Map<number, number>} Cells drawn by hand that the server has yet to confirm. */
  painted = new Map();
  /** @type {number | null} The neuron chosen for the inspector, which else follows the run. */
  picked = null;
  /** @type {"draw" | "inspect"} What a click on the grid does. */
  tool = "draw";
  /** @type {RunStore | null} */
  #followed = null;
  #patternsName = "";

  /**
   * @param {object} [options]
   * @param {() => Place[] | Promise<Place[]>} [options.firstPlaces] where to begin, if this tab
   *   has no run of its own to resume
   * @param {boolean} [options.editsStart]
   * @param {boolean} [options.showsTasks] whether its runs are a worksheet's, not the student's own
   */
  constructor({ firstPlaces = () => [], editsStart = false, showsTasks = false } = {}) {
    super();
    this.showsTasks = showsTasks;
    /** Whether drawing on a run that has begun goes back to its start, and changes that. */
    this.editsStart = editsStart;
    const saved = savedRun(Boolean(labData.link));
    /** @type {Recipe[]} */
    this.undoable = saved?.undoable ?? [];
    const linked = labData.link ? [{ recipe: labData.link }] : [];
    this.session = new Session(async () => [
      ...(saved ? [saved] : [...linked, ...(await firstPlaces())]),
      { recipe: OPENING },
    ]);
    this.session.speed = saved?.speed ?? this.session.speed;
    /** The student's own run. */
    this.own = this.session.store;
    this.own.addEventListener("change", this.changed);
    if (labData.link_error) toast(labData.link_error);
    keepSaving(this);
  }

  /** The run on screen: the student's own, or one that they are following. */
  get store() {
    return this.#followed ?? this.own;
  }

  /** @returns {Setup} The shown run's setup, with its defaults filled in. */
  get setup() {
    return { ...labData.defaults, ...this.store.snapshot?.setup };
  }

  get readOnly() {
    return this.lock !== null || this.#followed !== null;
  }

  /** The indices in the set of the patterns that are stored, in the network's order. */
  get stored() {
    const off = new Set(this.setup.off);
    return [...(this.patterns?.names.keys() ?? [])].filter((index) => !off.has(index));
  }

  /** Have the lab drawn again. Call it after setting `hidden`, `lock`, `picked` or `tool`. */
  changed = () => {
    this.#fetchPatterns();
    this.dispatchEvent(new Event("change"));
  };

  /** Show another run, or with null the student's own again. @param {RunStore | null} store */
  follow(store) {
    this.#followed?.removeEventListener("change", this.changed);
    store?.addEventListener("change", this.changed);
    this.#followed = store;
    this.picked = null;
    this.changed();
  }

  /** What the grid shows in a cell: 1 for ink, 0 for background. @param {number} cell */
  valueAt(cell) {
    return this.painted.get(cell) ?? this.store.cells[cell];
  }

  /**
   * Make a request that Undo can take back. With "deliver" it waits out a lost connection.
   * @param {string} event @param {object} message @param {"send" | "deliver"} [how]
   */
  async act(event, message, how = "send") {
    const before = this.own.recipe;
    const answer = await this.session[how](event, message);
    if (answer.ok) this.#keepForUndo(before);
    return answer;
  }

  /** Replace the run. @param {Recipe} recipe */
  load(recipe) {
    return this.act("restore", recipe);
  }

  /** Play an earlier run again. A class has its own way. @type {(recipe: Recipe) => unknown} */
  replay = async (recipe) => (await this.load(recipe)).ok && this.session.play();

  /** Change part of the setup, which starts the run afresh. @param {Partial<Setup>} setup */
  change(setup) {
    return this.act("change", { setup });
  }

  async undo() {
    const recipe = this.undoable.at(-1);
    if (recipe && (await this.session.send("restore", recipe)).ok) this.undoable.pop();
    this.changed();
  }

  /** @param {number} seq */
  seek(seq) {
    this.own.preview(seq);
    this.#sendSeek(seq);
  }

  #sendSeek = latestOnly((/** @type {number} */ seq) => this.session.send("seek", { seq }));

  /**
   * Begin drawing by hand, with the opposite of what `first` holds. Cells show at once, and are
   * sent together when the stroke ends.
   * @param {number} first a cell
   */
  beginStroke(first) {
    const finish = this.#beginDrawing();
    const value = 1 - this.valueAt(first);
    /** @type {Set<number>} */
    const cells = new Set();
    return {
      /** @param {number} cell */
      add: (cell) => {
        cells.add(cell);
        this.painted.set(cell, value);
        this.changed();
      },
      end: async () => {
        await finish("edit", { cells: [...cells], value: value ? 1 : -1 });
        for (const cell of cells) if (this.painted.get(cell) === value) this.painted.delete(cell);
        this.changed();
      },
    };
  }

  /** Set every cell by a rule. @param {(value: number, cell: number) => number} valueFor */
  redraw(valueFor) {
    const finish = this.#beginDrawing();
    return finish("draw", { state: this.own.cells.map(valueFor).join("") });
  }

  /** A playing run waits. The function returned sends the drawing, and the run goes on from it. */
  #beginDrawing() {
    const { own, session, editsStart } = this;
    const before = own.recipe;
    if (editsStart) own.preview(0);
    const finish = session.beginEdit();
    return async (/** @type {string} */ event, /** @type {object} */ drawing) => {
      const { ok } = await finish(event, { ...drawing, at_start: editsStart });
      if (ok) this.#keepForUndo(before);
      else if (editsStart) session.send("snapshot");
    };
  }

  /** @param {Recipe} recipe */
  #keepForUndo(recipe) {
    this.undoable = [...this.undoable.slice(1 - MOST_UNDO), recipe];
    this.changed();
  }

  async #fetchPatterns() {
    const name = this.store.snapshot && this.setup.patterns;
    if (!name || name === this.#patternsName) return;
    this.#patternsName = name;
    this.patterns = this.picked = null;
    const patterns = await patternSet(name);
    if (name !== this.#patternsName) return;
    this.patterns = patterns;
    if (patterns) this.changed();
    else {
      setTimeout(() => {
        this.#patternsName = "";
        this.changed();
      }, 2000);
    }
  }
}
