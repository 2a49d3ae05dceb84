/** Finished runs that the server has not yet called saved. They outlast a reload and a crash. */

import { recall, remember, url } from "../page.js";
import { request, socket } from "../socket.js";
import { latestOnly } from "../ui.js";

/** @import { Member } from "./member.js" */
/** @import { Answer } from "../socket.js" */
/** @import { Recipe } from "../run/types.js" */
/** @typedef {{run: string, at: number, recipe: Recipe}} Unsaved */

const PATIENCE = 5000;
const PASSING_FAILURES = ["offline", "storage", "rate", "busy", "server"];

export class Outbox {
  /** Why saving fails just now, if it does. */
  problem = "";
  #member;
  #key;

  /** @param {Member} member */
  constructor(member) {
    this.#member = member;
    this.#key = `unsaved ${url(`/c/${member.code}`)}`;
    socket.on("settled", ({ run, time }) => {
      const { snapshot } = member.lab.own;
      if (member.gone || member.state?.ended || !snapshot || snapshot.run !== run) return;
      const recipe = { setup: snapshot.setup, edits: snapshot.edits, time };
      remember(localStorage, this.#key, [...this.#list, { run, at: Date.now(), recipe }]);
    });
    socket.on("class_saved", (answer) => this.#conclude(answer.run, answer));
    member.addEventListener("joined", () => this.#resend(Date.now()));
    setInterval(() => this.#resend(Date.now() - PATIENCE), PATIENCE);
  }

  /** @returns {Unsaved[]} Another tab may have changed it. */
  get #list() {
    return recall(localStorage, this.#key) ?? [];
  }

  #resend = latestOnly(async (/** @type {number} */ before) => {
    const { code, state } = this.#member;
    for (const { run, recipe } of this.#list.filter(({ at }) => state && at <= before)) {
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
    if (this.problem !== (error?.message ?? "")) {
      this.problem = error?.message ?? "";
      this.#member.changed();
    }
    return done;
  }
}
