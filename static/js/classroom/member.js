/** A student's page in a class. It is on the wall, and hears the teacher. */

import { socket } from "../shared/socket.js";
import { Attendance } from "./attendance.js";

/** @import { Answer } from "../shared/socket.js" */
/** @import { RosterEntry } from "./attendance.js" */

export class Member extends Attendance {
  /** @type {RosterEntry | null} */
  student = null;
  personalCode = "";
  /** @type {number | null} The last exercise that this tab has opened. */
  taken = null;
  /** Why saving fails just now, if it does. */
  problem = "";
  /** @type {((event: string, message: object) => unknown) | null} Opens a run in this page's lab. */
  openRun = null;

  /** @param {string} code */
  constructor(code) {
    super(code);
    socket.on("class_seat", (student) => {
      this.student = student;
      this.changed();
    });
  }

  /** @param {() => object | Promise<object>} message @param {(answer: Answer) => void} [welcome] */
  join(message, welcome) {
    this.stayIn("class_join", message, (answer) => {
      this.student = answer.seat;
      this.personalCode = answer.personal_code;
      this.taken ??= answer.taken;
      welcome?.(answer);
    });
    this.changed();
  }

  get hasNewExercise() {
    return this.state?.ended === false && this.state.exercise > (this.taken ?? Infinity);
  }

  /** @returns {{label: string, action: () => Promise<unknown>, look?: string}[]} The bar's buttons. */
  get offers() {
    return [];
  }
}
