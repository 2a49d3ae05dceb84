/** What the teacher knows of the class's work, kept up to date. */

import { _ } from "../shared/i18n.js";
import { request, socket } from "../shared/socket.js";
import { latestOnly, toast } from "../shared/ui.js";

/** @import { Heading, Row } from "./types.js" */
/** @typedef {Heading & {guide: string}} GuidedTask */
/** @typedef {{students: number, hint: string, typed: [string, number][]}} Mistake */

const STUCK_AFTER_WRONG = 3;
/** Times a task's estimate. */
const STUCK_AFTER_TIME = 2;
/** Whoever turned to a task this long ago has gone home, and is not stuck. */
const GONE_SECONDS = 2 * 3600;
const MISTAKES_INTERVAL = 1500;

/** It emits "change" whenever it needs drawing. */
export class ClassProgress extends EventTarget {
  /**
   * @type {{title: string, built_in: boolean, tasks: GuidedTask[], left_out: string[],
   *   open_up_to: number | null, deadline: number | null, ended: boolean, anonymous: boolean} | null}
   */
  assigned = null;
  /** @type {Map<number, Row>} In the order of joining. */
  students = new Map();
  /** @type {Mistake[]} Those of the chosen task. */
  mistakes = [];
  #chosen = "";
  #clockOffset = 0;
  #deadlineTimer = 0;
  /** @type {Row[]} Rows heard while the whole table is being read, which may be older than they. */
  #meanwhile = [];

  /** @param {string} code */
  constructor(code) {
    super();
    this.code = code;
    for (const event of ["connect", "sheet_changed"]) socket.on(event, () => this.refresh());
    socket.on("class_state", ({ anonymous, ended }) => {
      if (this.assigned) this.assigned.anonymous = anonymous;
      if (ended !== this.assigned?.ended) this.refresh();
      this.#changed();
    });
    socket.on("class_seat", ({ id, name, joined_after }) => {
      const row = { task: null, since: null, cells: {}, ...this.students.get(id) };
      this.students.set(id, { ...row, id, name, joined_after });
      this.#changed();
    });
    const forget = (/** @type {number[]} */ ids) => {
      for (const id of ids) this.students.delete(id);
      this.#changed();
    };
    socket.on("class_removed", ({ id }) => forget([id]));
    socket.on("class_removed_idle", ({ ids }) => forget(ids));
    socket.on("sheet_row", (/** @type {Row} */ row) => {
      this.#meanwhile.push(row);
      this.students.set(row.id, row);
      this.#changed();
      this.#fetchMistakes();
    });
    if (socket.connected) this.refresh();
  }

  /** The assigned tasks. */
  get tasks() {
    return this.assigned?.tasks.filter(({ id }) => !this.assigned?.left_out.includes(id)) ?? [];
  }

  /** @returns {GuidedTask | undefined} */
  get chosen() {
    return this.tasks.find(({ id }) => id === this.#chosen) ?? this.tasks[0];
  }

  /** @param {string} id */
  choose(id) {
    this.#chosen = id;
    this.mistakes = [];
    this.#changed();
    this.#askMistakes();
  }

  /** @param {Row} row */
  nameOf({ id, name }) {
    if (!this.assigned?.anonymous) return name;
    const earlier = [...this.students.keys()].filter((other) => other < id);
    return _("Student {number}", { number: earlier.length + 1 });
  }

  /** The server's time, in seconds. */
  get now() {
    return Date.now() / 1000 + this.#clockOffset;
  }

  /** Those who have been wrong often, or slow, on the task that they have open. */
  get stuck() {
    const { now } = this;
    const tasks = new Map(this.tasks.map((task) => [task.id, task]));
    return [...this.students.values()].flatMap((row) => {
      const task = tasks.get(row.task ?? "");
      const { status = "new", wrong = 0 } = row.cells[row.task ?? ""] ?? {};
      const seconds = now - (row.since ?? now);
      if (!task || status === "done" || status === "unmarked" || seconds > GONE_SECONDS) return [];
      const minutes = Math.max(Math.floor(seconds / 60), 0);
      const isStuck = wrong >= STUCK_AFTER_WRONG || minutes >= STUCK_AFTER_TIME * task.minutes;
      return isStuck ? [{ row, task, wrong, minutes }] : [];
    });
  }

  /** The written answers that wait for a mark. */
  get unmarked() {
    return this.tasks.flatMap((task) =>
      [...this.students.values()]
        .filter((row) => row.cells[task.id]?.status === "unmarked")
        .map((row) => ({ row, task })),
    );
  }

  /** Ask the server, and show its refusal if it refuses. @param {string} event @param {object} [message] */
  async ask(event, message) {
    const answer = await request(event, { code: this.code, ...message });
    if (answer.error) toast(answer.error.message);
    return answer;
  }

  refresh = latestOnly(async () => {
    this.#meanwhile = [];
    const { ok, rows, now, ...assigned } = await this.ask("sheet_watch");
    if (!ok) return;
    this.assigned = /** @type {any} */ (assigned);
    this.students = new Map([...rows, ...this.#meanwhile].map((row) => [row.id, row]));
    this.#clockOffset = now - Date.now() / 1000;
    // At the deadline, saved drafts come up for marking.
    clearTimeout(this.#deadlineTimer);
    const wait = Math.min((this.assigned?.deadline ?? 0) - now, 86_400);
    if (wait >= 0) this.#deadlineTimer = setTimeout(this.refresh, (wait + 1) * 1000);
    this.#changed();
    this.#askMistakes();
  });

  async #askMistakes() {
    const task = this.chosen?.id;
    if (!task) return;
    const answer = await request("sheet_mistakes", { code: this.code, task });
    if (!answer.ok || task !== this.chosen?.id) return;
    this.mistakes = answer.mistakes;
    this.#changed();
  }

  #fetchMistakes = latestOnly(async () => {
    await this.#askMistakes();
    await new Promise((resolve) => setTimeout(resolve, MISTAKES_INTERVAL));
  });

  #changed() {
    this.dispatchEvent(new Event("change"));
  }
}
