/** What a student's page and a teacher's have in common: the class's state, kept up to date. */

import { _ } from "../shared/i18n.js";
import { byId, url } from "../shared/page.js";
import { request, socket } from "../shared/socket.js";
import { toast } from "../shared/ui.js";

/** @import { Answer } from "../shared/socket.js" */
/**
 * @typedef {object} State
 * @property {string} code
 * @property {string} name
 * @property {number} version
 * @property {boolean} paused
 * @property {boolean} locked
 * @property {boolean} anonymous
 * @property {boolean} ended
 * @property {string[]} hidden
 * @property {string | null} presenter names the presentation under way
 * @property {number} exercise the number of the last one sent, or 0
 */
/** @typedef {{id: number, name: string, group: string, partner: string, joined_after: number | null}} RosterEntry */

const RETRY = 2000;

/** It emits "change", and "joined" whenever a new connection has entered the class's rooms. */
export class Attendance extends EventTarget {
  /** @type {State | null} */
  state = null;
  /** Whether this browser has lost its right to be here. */
  gone = false;

  /** @param {string} code */
  constructor(code) {
    super();
    this.code = code;
    socket.on("class_state", (state) => this.learn(state));
    socket.on("class_gone", () => this.#leave());
  }

  changed() {
    byId("main").hidden = this.gone && location.pathname.startsWith(url("/c/"));
    this.dispatchEvent(new Event("change"));
  }

  /** News can come twice, or late, by way of another worker. @param {State} state */
  learn(state) {
    if (state.version <= (this.state?.version ?? -1)) return;
    this.state = state;
    this.changed();
  }

  /** Ask about this class, and show why if it is refused. @param {string} event @param {object} [message] */
  async ask(event, message) {
    const answer = await request(event, { code: this.code, ...message });
    if (answer.error && answer.error.code !== "stale") toast(answer.error.message);
    if (answer.state) this.learn(answer.state);
    return answer;
  }

  /**
   * Enter the class on this connection and on each later one. Returns a way to enter again.
   * @param {string} event @param {() => object | Promise<object>} message
   * @param {(answer: Answer) => void} [welcome]
   */
  stayIn(event, message, welcome) {
    const enter = async () =>
      request(event, { code: this.code, ...(await message()) }, (answer) => {
        if (answer.error?.code === "forbidden") return this.#leave();
        if (answer.error) return void setTimeout(enter, RETRY);
        // A database restored from a backup may be at an earlier version.
        Object.assign(this, { state: answer.state, gone: false });
        welcome?.(answer);
        this.changed();
        this.dispatchEvent(new Event("joined"));
      });
    socket.on("connect", enter);
    if (socket.connected) enter();
    return enter;
  }

  #leave() {
    Object.assign(this, { state: null, gone: true });
    // The next person must not read what is on the screen, and the class itself may be no more.
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    for (const link of document.querySelectorAll("a")) {
      if (link.dataset.outside) link.href = url(link.dataset.outside);
    }
    this.changed();
  }
}

/**
 * A warning that a student may have joined twice, or "".
 * @template {{joined_after: number | null}} Student
 * @param {{students: Map<number, Student>, nameOf: (student: Student) => string}} roster
 * @param {Student} student
 */
export function rejoinNote(roster, { joined_after }) {
  const other = roster.students.get(joined_after ?? 0);
  return other
    ? _("Joined on the browser that {name} had used", { name: roster.nameOf(other) })
    : "";
}
