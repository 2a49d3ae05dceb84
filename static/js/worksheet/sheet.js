/** A student's sheet: the open task, its draft, and the lab set up for it. */

import { _ } from "../i18n.js";
import { recall, remember } from "../page.js";
import { request, socket } from "../socket.js";
import { latestOnly } from "../ui.js";

/** @import { Lab } from "../lab/lab.js" */
/** @import { Recipe } from "../run/types.js" */
/** @import { Answer } from "../socket.js" */
/** @import { Overview, Task, Values } from "./types.js" */

const CONTROLS = "memories noise drawing network steps charts inspector exercise".split(" ");
const DRAFT_DELAY = 600;

/** It emits "change" whenever it needs drawing. */
export class Sheet extends EventTarget {
  /** @type {Overview | null} */
  state = null;
  /** @type {Values} What the fields hold. */
  values = {};
  /** Why the last request was refused. Such a refusal costs no points. */
  refusal = "";
  busy = false;
  /** Settles when the first task is known. */
  opened = new Promise((resolve) => this.addEventListener("change", resolve, { once: true }));
  #draftTimer = 0;
  #deadlineTimer = 0;
  #lock = _("Work it out first. The network wakes when you have answered.");

  /** @param {Lab} lab @param {string | null} code the class's, if there is one */
  constructor(lab, code) {
    super();
    this.lab = lab;
    this.code = code;
    const reopen = () => this.open(this.task?.id).then(this.#sendDrafts);
    socket.on("connect", reopen);
    socket.on("sheet_changed", reopen);
    if (socket.connected) reopen();
    lab.addEventListener("change", () => this.#dressLab());
    lab.own.addEventListener("settled", () => {
      const { task } = this;
      const isNews = task?.given.automatic && !task.runs[lab.setup.start ?? ""];
      if (isNews && !this.state?.closed) this.handIn();
    });
    this.#dressLab();
  }

  get task() {
    return this.state?.task ?? null;
  }

  /** @returns {Record<string, Values>} Drafts that the server has yet to confirm, by task. */
  get unsent() {
    return recall(localStorage, `unsent ${this.state?.paper}`) ?? {};
  }

  set unsent(drafts) {
    remember(localStorage, `unsent ${this.state?.paper}`, drafts);
  }

  open = latestOnly(async (/** @type {string | undefined} */ task) => {
    await this.#show(await request("sheet_open", { code: this.code, task }));
  });

  /** @param {string} name @param {string} value */
  type(name, value) {
    if (!this.task) return;
    this.values = { ...this.values, [name]: value };
    this.unsent = { ...this.unsent, [this.task.id]: this.values };
    clearTimeout(this.#draftTimer);
    this.#draftTimer = setTimeout(this.#sendDrafts, DRAFT_DELAY);
    this.changed();
  }

  async handIn() {
    const { task, lab } = this;
    if (task?.takes_run && !lab.own.verdict) {
      this.refusal = _("This task needs a run. Press Run, and let it finish.");
      return this.changed();
    }
    const recipe = task?.takes_run ? lab.own.recipe : null;
    await this.#ask("sheet_answer", { values: this.values, recipe });
    this.#sendDrafts();
  }

  /** @param {string} series @param {number} noise in percent */
  measure(series, noise) {
    return this.#ask("sheet_measure", { series, noise });
  }

  /** Put the lab as the task first had it, or as `recipe` says. @param {Recipe} [recipe] */
  async resetLab(recipe) {
    if (!this.task) return;
    await this.lab.session.deliver("restore", recipe ?? { setup: this.task.setup });
    Object.assign(this.lab, { undoable: [], picked: null, tool: "draw" });
    this.lab.changed();
  }

  changed() {
    this.dispatchEvent(new Event("change"));
  }

  /** @param {string} event @param {object} message */
  async #ask(event, message) {
    const task = this.task?.id;
    this.busy = true;
    this.changed();
    const answer = await request(event, { code: this.code, task, ...message });
    this.busy = false;
    if (task === this.task?.id) await this.#show(answer);
  }

  /** @param {Answer} answer */
  async #show(answer) {
    this.refusal = answer.error?.message ?? "";
    if (!answer.ok) return this.changed();
    const before = this.task;
    const state = /** @type {Overview} */ (/** @type {unknown} */ (answer));
    this.state = state;
    const { task, deadline, now } = state;
    if (task?.id !== before?.id) this.values = task ? (this.unsent[task.id] ?? task.draft) : {};
    clearTimeout(this.#deadlineTimer);
    if (deadline && deadline > now) {
      const wait = Math.min(deadline - now + 1, 86_400);
      this.#deadlineTimer = setTimeout(() => this.open(task?.id), wait * 1000);
    }
    this.#dressLab();
    this.changed();
    if (task) await this.#bringLabTo(task, before);
  }

  /** Each task keeps its own run while the student looks at another. @param {Task} task @param {Task | null} before */
  async #bringLabTo(task, before) {
    const { lab } = this;
    await lab.session.ready;
    if (belongsTo(lab.own.recipe, task)) return;
    const key = (/** @type {Task} */ { id }) => `task run ${id}`;
    if (before) remember(sessionStorage, key(before), lab.own.recipe);
    const left = recall(sessionStorage, key(task));
    await this.resetLab(left && belongsTo(left, task) ? left : undefined);
  }

  /** Hide what the task does not need. A teacher who presents shows whatever they like. */
  #dressLab() {
    const { lab, task } = this;
    const following = lab.store !== lab.own;
    const shown = new Set(following ? ["steps", "charts", "inspector"] : task?.shows);
    if (!following && this.state?.waiting_for.length) shown.delete("inspector");
    const hidden = CONTROLS.filter((name) => !shown.has(name));
    const classLock = lab.lock === this.#lock ? null : lab.lock;
    const lock = classLock ?? (task?.concealed && !following ? this.#lock : null);
    if (lock === lab.lock && hidden.join() === [...lab.hidden].join()) return;
    Object.assign(lab, { hidden: new Set(hidden), lock });
    lab.changed();
  }

  #sendDrafts = latestOnly(async () => {
    for (const [task, values] of Object.entries(this.unsent)) {
      const { error } = await request("sheet_draft", { code: this.code, task, values });
      // After any other refusal the draft stays here, and is sent again later.
      if (error && !["invalid", "missing"].includes(error.code)) continue;
      const { [task]: latest, ...others } = this.unsent;
      if (JSON.stringify(latest) === JSON.stringify(values)) this.unsent = others;
    }
    this.changed();
  });
}

/** @param {Recipe} recipe @param {Task} task */
function belongsTo({ setup }, task) {
  return task.concealed
    ? setup.cue === task.setup.cue && setup.patterns === task.setup.patterns
    : setup.trial === task.setup.trial;
}
