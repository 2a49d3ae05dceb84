/** Makes a page that embeds the lab a member of a class: on the wall, paused, and following. */

import { render } from "lit-html";
import { _ } from "../i18n.js";
import { byId } from "../page.js";
import { RunStore } from "../run/store.js";
import { request, socket } from "../socket.js";
import { Attendance } from "./attendance.js";
import { Outbox } from "./outbox.js";
import { studentBar } from "./student-bar.js";
import { voteSlot } from "./vote-slot.js";

/** @import { Lab } from "../lab/lab.js" */
/** @import { Seat } from "./attendance.js" */

const ASK_AGAIN = 1000;

/**
 * The page needs an element #class-bar, and css/classroom.css.
 * @param {Lab} lab @param {string} code
 * @param {{steered?: boolean}} [options] with `steered`, the teacher's exercises load here
 */
export function joinClass(lab, code, { steered = false } = {}) {
  const member = new Member(lab, code, steered);
  const bar = byId("class-bar");
  const draw = () => render(studentBar(member), bar);
  member.addEventListener("change", draw);
  draw();
  voteSlot(member, lab, "student", () => Boolean(member.state?.presenter));
  return member;
}

export class Member extends Attendance {
  /** @type {Seat | null} */
  seat = null;
  /** The presenter's run. */
  stage = new RunStore();
  /** Whether a presentation has left a state to carry on from. */
  canCarryOn = false;
  hasOwnWork = false;
  /** @type {number | null} The last exercise that this tab has opened. */
  taken = null;
  /** @type {string | null | undefined} The presentation of which `stage` has missed nothing. */
  #inStepWith = null;
  #askAgain = 0;
  /** @type {string | null} */
  #lock = null;

  /** @param {Lab} lab @param {string} code @param {boolean} steered */
  constructor(lab, code, steered) {
    super(code);
    this.lab = lab;
    this.steered = steered;
    this.outbox = new Outbox(this);
    socket.on("class_seat", (seat) => {
      this.seat = seat;
      this.changed();
    });
    socket.on("class_stage", ({ news }) => {
      for (const [event, message] of news) this.stage.apply(event, message);
    });
    this.stage.addEventListener("snapshot", () => {
      this.#inStepWith = this.state?.presenter;
      this.changed();
    });
    this.stage.addEventListener("gap", () => this.#inStepWith && this.#catchUp());
    this.addEventListener("change", () => this.#obey());
    this.stayIn("class_join", { keep_place: steered }, (answer) => {
      this.seat = answer.seat;
      this.hasOwnWork = answer.has_own_work;
      this.taken ??= answer.taken;
      this.#catchUp();
    });
  }

  get hasNewExercise() {
    return this.state?.ended === false && this.state.exercise > (this.taken ?? Infinity);
  }

  async openExercise() {
    const before = this.taken;
    this.taken = this.state?.exercise ?? 0;
    const answer = await this.lab.act("class_take", { code: this.code });
    if (answer.error?.code === "offline") this.taken = before;
    if (!answer.ok) return;
    Object.assign(this, { hasOwnWork: true, canCarryOn: false });
    this.changed();
  }

  async openOwnWork() {
    const { error } = await this.lab.act("class_return", { code: this.code });
    if (!error || error.code === "missing") this.hasOwnWork = false;
    this.changed();
  }

  async carryOn() {
    // The last flips may still be waiting to be drawn.
    this.stage.catchUp(performance.now() + 1000);
    if ((await this.lab.load(this.stage.recipe)).ok) this.canCarryOn = false;
    this.changed();
  }

  #obey() {
    const { lab, state } = this;
    const presenter = state?.presenter;
    const following = lab.store === this.stage;
    if (presenter && presenter === this.#inStepWith && !following) {
      lab.follow(this.stage);
      // On a phone the grid may be out of sight.
      scrollTo(0, 0);
    }
    if (!presenter && following) {
      lab.follow(null);
      this.canCarryOn = this.steered;
    }
    // The stage's first message follows the news of it. Only if that is lost is there need to ask.
    if (presenter && presenter !== this.#inStepWith) this.#catchUpLater();

    const lock = presenter ? _("Following the teacher") : state?.paused ? _("Paused") : null;
    if (lab.lock === null || lab.lock === this.#lock) lab.lock = lock;
    this.#lock = lock;
    if (this.steered && this.hasNewExercise && socket.connected) this.openExercise();
    lab.changed();
  }

  #catchUp() {
    this.#inStepWith = null;
    if (!this.state?.presenter) return;
    request("class_follow");
    this.#catchUpLater();
  }

  #catchUpLater() {
    this.#askAgain ||= setTimeout(() => {
      this.#askAgain = 0;
      if (this.state?.presenter !== this.#inStepWith) this.#catchUp();
    }, ASK_AGAIN);
  }
}
