/** Finished runs that the class has not yet called saved. They outlast a reload and a crash. */

import { request, socket } from "../shared/socket.js";
import { latestOnly } from "../shared/ui.js";
import { isWorthRepeating, Unsent } from "../shared/unsent.js";

/** @import { Member } from "./member.js" */
/** @import { Lab } from "../shared/lab.js" */
/** @import { Answer } from "../shared/socket.js" */
/** @import { Recipe } from "../shared/run/types.js" */
/** @typedef {{run: string, at: number, recipe: Recipe}} Unsaved */

const PATIENCE = 5000;
/** Updates. A hot run goes on to its limit, and the server would give up on a longer one. */
const LONGEST_CALL = 40_000;

/** @param {Member} member @param {Lab} lab */
export function keepRunsUntilSaved(member, lab) {
  const { code } = member;
  /** @type {Unsent<Unsaved>} */
  const unsaved = new Unsent("unsaved");

  /** @param {string} run @param {Recipe} recipe */
  const add = (run, recipe) =>
    member.gone || member.state?.ended || unsaved.add({ run, at: Date.now(), recipe });
  /** Returns whether it is done with. @param {Unsaved | undefined} item @param {Answer} answer */
  const conclude = (item, answer) => {
    const problem =
      answer.error?.code === "offline" ? member.problem : (answer.error?.message ?? "");
    if (item && !isWorthRepeating(answer)) unsaved.remove(item);
    if (problem !== member.problem) {
      member.problem = problem;
      member.changed();
    }
    return !isWorthRepeating(answer);
  };
  const resend = latestOnly(async (/** @type {number} */ before) => {
    if (member.state?.ended !== false) return;
    for (const item of unsaved.items.filter(({ at }) => at <= before)) {
      if (!conclude(item, await request("class_save", { code, recipe: item.recipe }))) return;
    }
  });

  socket.on("settled", ({ run, time }) => {
    const { snapshot } = lab.own;
    if (snapshot && snapshot.run === run)
      add(run, { setup: snapshot.setup, edits: snapshot.edits, time });
  });
  // The server saves a run as it ends, but a call of hrec may be replaced before that.
  lab.addEventListener("call", () => {
    const { snapshot, recipe, cells } = lab.own;
    const time = lab.setup.max_sweeps * cells.length;
    if (time > LONGEST_CALL && lab.setup.temperature) return;
    add(`call ${snapshot?.run}`, { setup: recipe.setup, time });
  });
  socket.on("class_saved", (answer) =>
    conclude(
      unsaved.items.find(({ run }) => run === answer.run),
      answer,
    ),
  );
  member.addEventListener("joined", () => resend(Date.now()));
  setInterval(() => resend(Date.now() - PATIENCE), PATIENCE);
}
