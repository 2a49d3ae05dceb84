/** The lab beside a task. Each task keeps its own run, in the tab and, if drawn on, on the server. */

import { _ } from "../shared/i18n.js";
import { runName } from "../shared/run/recipe.js";
import { request } from "../shared/socket.js";
import { tabStorage } from "../shared/storage.js";
import { latestOnly, toast, workQueue } from "../shared/ui.js";

/** @import { Recipe } from "../shared/run/types.js" */
/** @import { Lab } from "../shared/lab.js" */
/** @import { Overview, Task } from "./types.js" */
/** @typedef {{code: string | null, task: Task | null, state: Overview | null, refresh: () => unknown}} Sheet */
/**
 * `version` is the server's that `recipe` grew from, and `saved` the run that the server has.
 * @typedef {{recipe: Recipe, version: string, saved: string}} Kept
 */

const CONTROLS = "memories noise drawing network steps charts inspector exercise".split(" ");
const SAVE_DELAY = 1000;

export class TaskLab {
  /** @type {Task | null} The task whose run is in the lab. */
  #task = null;
  /** @type {Map<string, Kept>} */
  #kept = new Map();
  #timer = 0;
  #inTurn = workQueue();
  #lock = _("Work it out first. The network wakes when you have answered.");

  /** @param {Lab} lab @param {Sheet} sheet */
  constructor(lab, sheet) {
    this.sheet = sheet;
    this.lab = lab;
    this.lab.addEventListener("change", () => this.showControls());
    for (const event of ["snapshot", "settled"]) {
      this.lab.own.addEventListener(event, () => this.#note());
    }
    addEventListener("visibilitychange", () => document.hidden && this.#save());
    addEventListener("pagehide", () => this.#save());
  }

  /** Give the lab the task's latest run, unless it has it already. */
  show = latestOnly(async () => {
    const { lab } = this;
    await lab.session.ready;
    await this.#save();
    const { task } = this.sheet;
    if (!task) return;
    const kept = this.#latest(task);
    this.#task = null;
    this.#keep(task, kept);
    if (runName(lab.own.recipe) !== runName(kept.recipe)) await this.load(kept.recipe);
    if (kept.saved === "") this.#keep(task, { ...kept, saved: runName(lab.own.recipe) });
    this.#task = task;
    this.#note();
  });

  /** @param {Recipe} recipe */
  async load(recipe) {
    await this.lab.session.deliver("restore", recipe);
    Object.assign(this.lab, { undoable: [], picked: null, tool: "draw" });
    this.lab.changed();
  }

  /** Hide what the task does not need. A teacher who presents shows whatever they like. */
  showControls() {
    const { lab } = this;
    const { task, state } = this.sheet;
    const following = lab.store !== lab.own;
    const shown = new Set(following ? ["steps", "charts", "inspector"] : task?.shows);
    if (!following && state?.waiting_for.length) shown.delete("inspector");
    const hidden = CONTROLS.filter((name) => !shown.has(name));
    const classLock = lab.lock === this.#lock ? null : lab.lock;
    const lock = classLock ?? (task?.concealed && !following ? this.#lock : null);
    // Where clicks are counted, they must add up on one start.
    lab.editsStart = Boolean(task?.given.target);
    if (lock === lab.lock && hidden.join() === [...lab.hidden].join()) return;
    Object.assign(lab, { hidden: new Set(hidden), lock });
    lab.changed();
  }

  /** The tab's own run of the task, unless the server's is newer. @param {Task} task @returns {Kept} */
  #latest(task) {
    const version = task.versions.run;
    const stored = task.recipe && belongsTo(task.recipe, task) ? task.recipe : null;
    const left = this.#kept.get(task.id) ?? tabStorage.get(`task run ${task.id}`);
    // Release 0.1 kept the recipe alone.
    const own = left?.setup ? { recipe: left, version, saved: "none" } : left;
    if (own && belongsTo(own.recipe, task)) {
      if (own.version === version) return own;
      const isOurs = stored && [own.saved, runName(own.recipe)].includes(runName(stored));
      if (isOurs) return { ...own, version, saved: runName(stored) };
      if (stored) toast(_("This task has gone further in another tab or on another device."));
    }
    return { recipe: stored ?? { setup: task.setup }, version, saved: "" };
  }

  /** @param {Task} task @param {Kept} kept */
  #keep(task, kept) {
    this.#kept.set(task.id, kept);
    tabStorage.set(`task run ${task.id}`, kept);
  }

  #note() {
    const task = this.#task;
    const kept = task && this.#kept.get(task.id);
    if (!task || !kept) return;
    this.#keep(task, { ...kept, recipe: this.lab.own.recipe });
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#save(), SAVE_DELAY);
  }

  #save() {
    return this.#inTurn(async () => {
      const { sheet } = this;
      const task = this.#task;
      const kept = task && this.#kept.get(task.id);
      // Without drawing, a run is a few settings, and not worth a write from a whole class.
      if (!task?.shows.includes("drawing") || !kept || sheet.state?.closed) return;
      const { recipe, version: replaces, saved } = kept;
      if (runName(recipe) === saved) return;
      const message = { code: sheet.code, task: task.id, recipe, replaces };
      const { ok, error, versions } = await request("sheet_keep_run", message);
      const now = this.#kept.get(task.id) ?? kept;
      if (ok) this.#keep(task, { ...now, version: versions.run, saved: runName(recipe) });
      if (ok && sheet.task?.id === task.id) {
        Object.assign(sheet.task, { recipe, versions: { ...sheet.task.versions, ...versions } });
      }
      if (error?.code === "stale" && sheet.task?.versions.run === replaces) sheet.refresh();
    });
  }
}

/** @param {Recipe} recipe @param {Task} task */
function belongsTo({ setup }, task) {
  return task.concealed
    ? setup.cue === task.setup.cue && setup.patterns === task.setup.patterns
    : setup.trial === task.setup.trial;
}
