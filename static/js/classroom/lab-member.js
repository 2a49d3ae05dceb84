/** A page that embeds the lab, in a class: its runs are saved, and it is paused and follows. */

import { _ } from "../shared/i18n.js";
import { page } from "../shared/page.js";
import { RunStore } from "../shared/run/store.js";
import { request, socket } from "../shared/socket.js";
import { tabStorage } from "../shared/storage.js";
import { toast } from "../shared/ui.js";
import { watchForBreaks } from "./breaks.js";
import { Member } from "./member.js";
import { keepRunsUntilSaved } from "./outbox.js";
import { mountStudentBar } from "./student-bar.js";
import { mountVote } from "./vote.js";

/** @import { Lab } from "../shared/lab.js" */

const ASK_AGAIN = 1000;

export class LabMember extends Member {
  /** The presenter's run. */
  presented = new RunStore();
  /** Whether a presentation has left a state to carry on from. */
  canCarryOn = false;
  /** Whether the lab shows something of the teacher's, and whether own work is put aside for it. */
  isOnExercise = true;
  hasOwnWork = false;
  /** @type {string | null | undefined} The presentation of which `presented` has missed nothing. */
  #inStepWith = null;
  #askAgain = 0;
  /** @type {string | null} */
  #lock = null;

  /**
   * @param {Lab} lab @param {string} code
   * @param {{takesExercises?: boolean}} [options] with `takesExercises`, the teacher's exercises load here
   */
  constructor(lab, code, { takesExercises = false } = {}) {
    super(code);
    mountStudentBar(this);
    watchForBreaks(this);
    this.lab = lab;
    this.takesExercises = takesExercises;
    if (takesExercises) {
      this.openRun = this.#open.bind(this);
      lab.replay = (recipe) => this.#open("class_replay", { recipe });
    }
    keepRunsUntilSaved(this, lab);
    socket.on("class_stage", ({ news }) => {
      for (const [event, message] of news) this.presented.apply(event, message);
    });
    this.presented.addEventListener("snapshot", () => {
      this.#inStepWith = this.state?.presenter;
      this.changed();
    });
    this.presented.addEventListener("gap", () => this.#inStepWith && this.#catchUp());
    this.addEventListener("change", () => this.#obey());
    mountVote(this, lab, "student");

    let fresh = !takesExercises || Boolean(page.data.lab.link);
    // The server must have the tab's run, to tell whether there is a newer one.
    const message = () => lab.session.ready.then(() => ({ keep_place: takesExercises, fresh }));
    this.join(message, (answer) => {
      fresh = false;
      this.#learnPlace(answer);
      this.#catchUp();
    });
  }

  get offers() {
    if (!this.takesExercises) return [];
    const { canCarryOn, hasOwnWork, state } = this;
    const carryOn = () => {
      // The last flips may still be waiting to be drawn.
      this.presented.catchUp(performance.now() + 1000);
      return this.#open("class_carry_on", { recipe: this.presented.recipe });
    };
    const offers = [];
    if (canCarryOn) {
      offers.push({
        label: _("Carry on from the teacher’s state"),
        action: carryOn,
        look: "primary",
      });
    }
    if (hasOwnWork) {
      offers.push({ label: _("Back to my own work"), action: () => this.#open("class_return") });
    } else if (state?.exercise) {
      offers.push({ label: _("Open the teacher’s exercise"), action: () => this.#openExercise() });
    }
    return offers;
  }

  /** @param {string} event @param {object} [message] */
  async #open(event, message) {
    const answer = await this.lab.act(event, { code: this.code, ...message });
    if (answer.ok) this.canCarryOn = false;
    if (answer.ok && event === "class_replay") this.lab.session.play();
    this.#learnPlace(answer);
    this.changed();
    return answer;
  }

  /** @param {import("../shared/socket.js").Answer} answer */
  #learnPlace({ on_exercise = this.isOnExercise, has_own_work = this.hasOwnWork }) {
    Object.assign(this, { isOnExercise: on_exercise, hasOwnWork: has_own_work });
  }

  async #openExercise() {
    const before = this.taken;
    this.taken = this.state?.exercise ?? 0;
    const { ok, error } = await this.#open("class_take");
    if (error?.code === "offline") this.taken = before;
    if (ok && before !== this.taken)
      toast(_("Your teacher has sent an exercise. Your own work is kept."));
  }

  #obey() {
    const { lab, state } = this;
    const presenter = state?.presenter;
    const following = lab.store === this.presented;
    if (presenter && presenter === this.#inStepWith && !following) {
      lab.follow(this.presented);
      // On a phone the grid may be out of sight, and a dialog would cover it and any vote.
      scrollTo(0, 0);
      for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    }
    if (!presenter && following) {
      lab.follow(null);
      this.canCarryOn = this.takesExercises;
      queueMicrotask(() => this.changed());
    }
    // A presentation's first message follows the news of it. Only if that is lost is there need to ask.
    if (presenter && presenter !== this.#inStepWith) this.#catchUpLater();
    if (state && !presenter && tabStorage.get("called to watch")) {
      tabStorage.remove("called to watch");
      if (!this.hasNewExercise) history.back();
    }

    const lock = presenter ? _("Following the teacher") : state?.paused ? _("Paused") : null;
    if (lab.lock === null || lab.lock === this.#lock) lab.lock = lock;
    this.#lock = lock;
    if (this.takesExercises && this.hasNewExercise && socket.connected) this.#openExercise();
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
