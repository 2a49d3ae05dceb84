/** A student's sheet: the open task, its draft, and handing it in. */

import { _ } from "../shared/i18n.js";
import { request, socket } from "../shared/socket.js";
import { latestOnly, workQueue } from "../shared/ui.js";
import { Drafts } from "./drafts.js";
import { TaskLab } from "./task-lab.js";

/** @import { Lab } from "../shared/lab.js" */
/** @import { Answer } from "../shared/socket.js" */
/** @import { Overview, Values } from "./types.js" */

const DRAFT_DELAY = 600;
const RETRY_DELAY = 5000;

/** It emits "change" whenever it needs drawing. */
export class Sheet extends EventTarget {
  /** @type {Overview | null} */
  state = null;
  /** Why the last request was refused. Such a refusal costs no points. */
  refusal = "";
  /** Why the draft could not be saved, if it could not. */
  draftProblem = "";
  busy = false;
  /** Settles when the first task is known. */
  opened = new Promise((resolve) => this.addEventListener("change", resolve, { once: true }));
  /** @type {Drafts | null} */
  #drafts = null;
  /** @type {string | undefined} The task that the student has asked for, until it is shown. */
  #wanted;
  /** Drafts and answers go in turn, since each replaces the last. */
  #inTurn = workQueue();
  #draftTimer = 0;
  #deadlineTimer = 0;

  /** @param {Lab} lab @param {string | null} code the class's, if there is one */
  constructor(lab, code) {
    super();
    this.lab = lab;
    this.code = code;
    this.taskLab = new TaskLab(lab, this);
    for (const event of ["connect", "sheet_changed"]) socket.on(event, () => this.refresh());
    if (socket.connected) this.refresh();
    addEventListener("pagehide", () => this.#sendDrafts());
    lab.own.addEventListener("settled", () => {
      const { task } = this;
      const isNews = task?.given.automatic && !task.runs[lab.setup.start ?? ""];
      if (isNews && !this.state?.closed) this.handIn();
    });
    this.taskLab.showControls();
  }

  get task() {
    return this.state?.task ?? null;
  }

  /** Whether the open task takes no more answers. */
  get isLocked() {
    return Boolean(this.task?.final || this.state?.closed);
  }

  /** What was typed for the open task that the server does not have. */
  get unsent() {
    return this.#drafts?.unsent.get(this.task?.id ?? "") ?? null;
  }

  /** Whether it was typed over an older version than the server's. */
  get hasConflict() {
    return this.unsent !== null && this.unsent.replaces !== this.task?.versions.draft;
  }

  /** @returns {Values} What the fields hold. */
  get values() {
    return (this.isLocked ? null : this.unsent?.values) ?? this.task?.draft ?? {};
  }

  /** @param {string | undefined} task */
  open(task) {
    this.#wanted = task;
    return this.refresh();
  }

  refresh = latestOnly(async () => {
    const wanted = this.#wanted;
    const message = { code: this.code, task: wanted ?? this.task?.id, turn: Boolean(wanted) };
    const answer = await request("sheet_open", message);
    if (wanted === this.#wanted) this.#wanted = undefined;
    await this.#show(answer);
    this.#sendDrafts();
  });

  /** @param {string} name @param {string} value */
  type(name, value) {
    const { task } = this;
    if (!task) return;
    const values = { ...this.values, [name]: value };
    this.#drafts?.set(task.id, { replaces: task.versions.draft, ...this.unsent, values });
    this.#sendDraftsIn(DRAFT_DELAY);
    this.changed();
  }

  /** Settle a conflict: keep these values, or with null the server's. @param {Values | null} values */
  resolve(values) {
    const { task } = this;
    if (task) this.#drafts?.set(task.id, values && { values, replaces: task.versions.draft });
    this.refusal = "";
    this.#sendDrafts();
    this.changed();
  }

  async handIn() {
    const { task, lab } = this;
    if (!task) return;
    if (task.takes_run && !lab.own.verdict) {
      this.refusal = _("This task needs a run. Press Run, and let it finish.");
      return this.changed();
    }
    const recipe = task.takes_run ? lab.own.recipe : null;
    const { values } = this;
    await this.#ask(task.id, "sheet_answer", () => {
      const draft = this.#markSent(task.id, values);
      return { values, recipe, replaces: draft?.replaces ?? this.task?.versions.draft };
    });
    this.#sendDrafts();
  }

  /** @param {string} series @param {number} noise in percent */
  measure(series, noise) {
    return this.#ask(this.task?.id, "sheet_measure", () => ({ series, noise }));
  }

  changed() {
    this.dispatchEvent(new Event("change"));
  }

  /** @param {string | undefined} task @param {string} event @param {() => object} message */
  async #ask(task, event, message) {
    this.busy = true;
    this.changed();
    const answer = await this.#inTurn(() =>
      request(event, { code: this.code, task, ...message() }),
    );
    this.busy = false;
    if (answer.error?.code === "stale") await this.refresh();
    else if (task === this.task?.id) await this.#show(answer);
  }

  /** @param {Answer} answer */
  async #show(answer) {
    this.refusal = answer.error?.message ?? "";
    if (!answer.ok) return this.changed();
    const state = /** @type {Overview} */ (/** @type {unknown} */ (answer));
    if (state.paper_name !== this.state?.paper_name) this.#drafts = new Drafts(state);
    this.state = state;
    const { task, deadline, now } = state;
    if (task) this.#drafts?.compare(task);
    clearTimeout(this.#deadlineTimer);
    if (deadline && deadline > now) {
      const wait = Math.min(deadline - now + 1, 86_400);
      this.#deadlineTimer = setTimeout(this.refresh, wait * 1000);
    }
    this.taskLab.showControls();
    this.changed();
    await this.taskLab.show();
  }

  /** @param {string} task @param {Values} sent */
  #markSent(task, sent) {
    const draft = this.#drafts?.unsent.get(task);
    if (draft) this.#drafts?.set(task, { ...draft, sent });
    return draft;
  }

  /** @param {number} delay */
  #sendDraftsIn(delay) {
    clearTimeout(this.#draftTimer);
    this.#draftTimer = setTimeout(this.#sendDrafts, delay);
  }

  #sendDrafts = latestOnly(async () => {
    for (const task of [...(this.#drafts?.unsent.keys() ?? [])]) {
      await this.#inTurn(() => this.#sendDraft(task));
    }
    this.changed();
  });

  /** A draft that is refused stays here. @param {string} task */
  async #sendDraft(task) {
    const drafts = this.#drafts;
    const draft = drafts?.unsent.get(task);
    if (!drafts || !draft || (task === this.task?.id && (this.hasConflict || this.isLocked)))
      return;
    const { values, replaces } = draft;
    this.#markSent(task, values);
    const message = { code: this.code, task, values, replaces };
    const { ok, error, versions } = await request("sheet_draft", message);
    const open = task === this.task?.id ? this.task : null;
    if (open) this.draftProblem = error && error.code !== "stale" ? error.message : "";
    if (open && error?.code === "stale") this.refresh();
    if (["storage", "rate", "server"].includes(error?.code ?? "")) this.#sendDraftsIn(RETRY_DELAY);
    if (!ok) return;
    if (open) Object.assign(open, { draft: values, versions: { ...open.versions, ...versions } });
    const latest = drafts.unsent.get(task)?.values ?? values;
    drafts.set(task, latest === values ? null : { values: latest, replaces: versions.draft });
  }
}
