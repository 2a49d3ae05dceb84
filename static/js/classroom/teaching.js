/** The class as its teacher's page knows it, and what the teacher can do to it. */

import { _ } from "../shared/i18n.js";
import { request, socket } from "../shared/socket.js";
import { tabStorage } from "../shared/storage.js";
import { latestOnly } from "../shared/ui.js";
import { Attendance } from "./attendance.js";

/** @import { Lab } from "../shared/lab.js" */
/** @import { Verdict } from "../shared/run/types.js" */
/** @import { RosterEntry } from "./attendance.js" */
/**
 * @typedef {{id: number, at: number, rows: number, cols: number, cells: string, playing: boolean,
 *   begun?: boolean, done?: number, verdict: Verdict | null}} Tile
 * @typedef {RosterEntry & {number: number, tile: Tile | null, heard: number, done: number, page?: string}} Student
 *   `heard` is when a worker last said that they were online, and `page` where, if not in a lab
 * @typedef {{now: number, tiles?: Tile[], here?: number[], reading?: [number, string][], left?: number[]}} WallNews
 */

const OFFLINE_AFTER = 4;
const IDLE_AFTER = 120;

/** Besides what an Attendance emits, it emits "wall" when a tile may have changed. */
export class Teaching extends Attendance {
  /** @type {Map<number, Student>} In order of joining. */
  students = new Map();
  #clockOffset = 0;
  #presentationKey;

  /** @param {Lab} lab @param {string} code */
  constructor(lab, code) {
    super(code);
    this.lab = lab;
    this.#presentationKey = `presentation ${location.pathname}`;
    const enter = this.stayIn(
      "class_watch",
      () => ({}),
      ({ students, here, reading, now }) => {
        this.#setStudents(students);
        this.#hear({
          now,
          here,
          reading,
          tiles: students.flatMap((/** @type {Student} */ s) => s.tile ?? []),
        });
      },
    );
    this.refresh = latestOnly(enter);
    socket.on("connect", () => this.#resumePresenting());
    socket.on("class_wall", (news) => this.#hear(news));
    socket.on("class_seat", (entry) => {
      const known = this.students.has(entry.id);
      const entries = [...this.students.values()].filter(({ id }) => id !== entry.id);
      this.#setStudents([...entries, entry]);
      if (!known) this.#hear({ now: this.now, here: [entry.id] });
      this.changed();
    });
    const forget = (/** @type {number[]} */ ids) => {
      this.#setStudents([...this.students.values()].filter(({ id }) => !ids.includes(id)));
      this.changed();
    };
    socket.on("class_removed", ({ id }) => forget([id]));
    socket.on("class_removed_idle", ({ ids }) => forget(ids));
    socket.on("class_latecomers", () => this.isPresenting && request("class_greet"));
  }

  /** The server's time, in seconds. */
  get now() {
    return performance.now() / 1000 + this.#clockOffset;
  }

  /** Whether the class is following this very tab. */
  get isPresenting() {
    const presenter = this.state?.presenter;
    return Boolean(presenter) && presenter === tabStorage.get(this.#presentationKey);
  }

  /** The name, unless names are hidden. @param {Student} student */
  nameOf({ name, number }) {
    return this.state?.anonymous ? _("Student {number}", { number: String(number) }) : name;
  }

  /** @param {Student} student */
  status({ heard, tile, page }, now = this.now) {
    if (now - heard > OFFLINE_AFTER) return "offline";
    if (page) return "reading";
    if (tile?.playing) return "running";
    return tile && now - tile.at > IDLE_AFTER ? "idle" : "active";
  }

  /** Whether they have finished a run of the last exercise. @param {Student} student */
  hasDone({ done }) {
    return done > 0 && done === this.state?.exercise;
  }

  /** @param {object} settings */
  set(settings) {
    return this.ask("class_set", settings);
  }

  /** @param {boolean} on @param {string} [resume] */
  async present(on, resume) {
    await this.lab.session.ready;
    const { ok, state } = await this.ask("class_present", { on, resume });
    if (ok) tabStorage.set(this.#presentationKey, state.presenter);
    this.changed();
    return ok;
  }

  #resumePresenting() {
    const name = tabStorage.get(this.#presentationKey);
    if (name) this.present(true, name);
  }

  /** @param {(RosterEntry & {done?: number})[]} entries */
  #setStudents(entries) {
    const before = this.students;
    this.students = new Map();
    for (const entry of [...entries].sort((a, b) => a.id - b.id)) {
      const { id, name, group, partner, joined_after, done = 0 } = entry;
      const student = before.get(id) ?? { tile: null, heard: 0, done };
      const facts = { id, name, group, partner, joined_after, number: this.students.size + 1 };
      this.students.set(id, Object.assign(student, facts, { done: Math.max(student.done, done) }));
    }
  }

  /** @param {WallNews} news */
  #hear({ now, tiles = [], here = [], reading = [], left = [] }) {
    this.#clockOffset = now - performance.now() / 1000;
    for (const tile of tiles) {
      const student = this.students.get(tile.id);
      if (student && tile.at >= (student.tile?.at ?? 0)) student.tile = tile;
      if (student) student.done = Math.max(student.done, tile.done ?? 0);
    }
    const pages = new Map(reading);
    for (const id of [...here, ...left]) {
      const student = this.students.get(id);
      if (student) Object.assign(student, { heard: left.length ? 0 : now, page: pages.get(id) });
      // The news of their joining was lost between workers.
      else if (this.state && !left.length) this.refresh();
    }
    this.dispatchEvent(new Event("wall"));
  }
}
