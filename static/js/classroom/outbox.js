/** Finished runs that the server has not yet called saved. They outlast a reload and a crash. */

import "../carry-over.js";
import { page, recall, remember } from "../page.js";
import { request, socket } from "../socket.js";
import { latestOnly } from "../ui.js";

/** @import { LabMember } from "./lab-member.js" */
/** @import { Answer } from "../socket.js" */
/** @import { Recipe } from "../run/types.js" */
/** @typedef {{run: string, at: number, recipe: Recipe}} Unsaved */

const PATIENCE = 5000;
const PASSING_FAILURES = ["offline", "storage", "rate", "busy", "server", "forbidden"];

export class Outbox {
  #member;
  #key = `unsaved ${page.person}`;

  /** @param {LabMember} member */
  constructor(member) {
    this.#member = member;
    socket.on("settled", ({ run, time }) => {
      const { snapshot } = member.lab.own;
      if (!snapshot || snapshot.run !== run) return;
      this.#add(run, { setup: snapshot.setup, edits: snapshot.edits, time });
    });
    // The server saves a run as it ends, but a call of hrec may be replaced before that.
    member.lab.addEventListener("call", () => {
      const { own, setup } = member.lab;
      const recipe = { setup: own.recipe.setup, time: setup.max_sweeps * own.cells.length };
      this.#add(`call ${own.snapshot?.run}`, recipe);
    });
    socket.on("class_saved", (answer) => this.#conclude(answer.run, answer));
    member.addEventListener("joined", () => this.#resend(Date.now()));
    setInterval(() => this.#resend(Date.now() - PATIENCE), PATIENCE);
  }

  /** @returns {Unsaved[]} Another tab may have changed it. */
  get #list() {
    return recall(localStorage, this.#key) ?? [];
  }

  /** @param {string} run @param {Recipe} recipe */
  #add(run, recipe) {
    if (this.#member.gone || this.#member.state?.ended) return;
    remember(localStorage, this.#key, [...this.#list, { run, at: Date.now(), recipe }]);
  }

  #resend = latestOnly(async (/** @type {number} */ before) => {
    const { code, state } = this.#member;
    for (const { run, recipe } of this.#list.filter(
      ({ at }) => state?.ended === false && at <= before,
    )) {
      if (!this.#conclude(run, await request("class_save", { code, recipe }))) return;
    }
  });

  /** Returns whether the run is done with. @param {string} run @param {Answer} answer */
  #conclude(run, { error }) {
    if (error?.code === "offline") return false;
    const done = !PASSING_FAILURES.includes(error?.code ?? "");
    const list = this.#list;
    const index = list.findIndex((each) => each.run === run);
    if (done && index >= 0) {
      list.splice(index, 1);
      remember(localStorage, this.#key, list);
    }
    if (this.#member.problem !== (error?.message ?? "")) {
      this.#member.problem = error?.message ?? "";
      this.#member.changed();
    }
    return done;
  }
}
