/** The editor's edits. The server works each one out, and changes.js saves and shows the result. */

import { oneAtATime } from "../shared/actions.js";
import { _ } from "../shared/i18n.js";
import { toast } from "../shared/ui.js";
import { askServer } from "./ask.js";
import { changeSet, showNewest } from "./changes.js";
import { firstFree } from "./own-sets.js";
import { openDiagnosis, stabilityByName } from "./stability.js";

/** @import { Lab } from "../shared/lab.js" */
/** @import { Kind } from "./changes.js" */

/** What a set that has nothing to do with the last one starts from. */
export const AFRESH = { start: null, cue: null };
export const UNDAMAGED = { cue: null, pmax1: 1, pmax2: 1 };

/** @satisfies {Record<string, Kind>} */
const KINDS = {
  memory_new_set: "new",
  memory_add: "add",
  memory_type: "add",
  memory_random: "add",
  memory_update: "alter",
  memory_remove: "alter",
};

let lessonShown = false;

/** Like changeSet, but it shows a refusal. @param {Parameters<typeof changeSet>} change */
export async function applyChange(...change) {
  const { ok, error } = await changeSet(...change);
  if (error) toast(error.message);
  return ok;
}

/**
 * @param {Lab} lab @param {keyof typeof KINDS} event
 * @param {object | (() => object)} message a function is asked when its turn comes
 * @returns {Promise<boolean>} whether it was made
 */
export function editSet(lab, event, message) {
  return applyChange(lab, KINDS[event], async () => {
    const fields = typeof message === "function" ? message() : message;
    const { patterns, off, start } = lab.setup;
    const answer = await askServer(lab, event, { patterns, off, start, ...fields });
    const { setup } = answer;
    if (event === "memory_new_set") answer.setup = { ...setup, ...AFRESH, ...UNDAMAGED };
    if (event === "memory_add") answer.setup = { ...setup, ...UNDAMAGED, start: fields.name };
    return answer;
  });
}

/** @param {Lab} lab */
export function saveRule(lab) {
  return applyChange(lab, "alter", () => ({ ok: true, savesRule: true }));
}

/** Add a drawing as a memory, and put it on the grid. @param {Lab} lab @param {string} state */
export function addDrawing(lab, state) {
  return editSet(lab, "memory_add", () => {
    const name = firstFree((number) => `M${number}`, lab.patterns?.names ?? []);
    return { name, state };
  });
}

export const storeGrid = oneAtATime(async (/** @type {Lab} */ lab) => {
  const { state } = lab.own;
  if (!(await showNewest(lab))) return;
  const twin = lab.stored.find((index) => lab.patterns?.bits[index] === state);
  if (twin !== undefined) {
    const name = lab.patterns?.names[twin] ?? "";
    return toast(_("“{name}” is stored already. Press Clear, and draw your own.", { name }));
  }
  const before = stabilityByName(lab);
  if (!(await addDrawing(lab, state))) return;

  const name = lab.setup.start ?? "";
  const after = stabilityByName(lab);
  const lost = [...before].find(([other, held]) => held && after.get(other) === false)?.[0];
  const failing = after.get(name) ? lost : name;
  if (failing === undefined) return toast(_("Stored “{name}”. It is a fixed point.", { name }));
  // The first failure is the lesson. After that, the panel's "Why?" is enough.
  if (!lessonShown) openDiagnosis(lab, failing);
  else if (failing === name) toast(_("Stored “{name}”, but it is not a fixed point.", { name }));
  else toast(_("Stored “{name}”, but now “{lost}” is not a fixed point.", { name, lost: failing }));
  lessonShown = true;
});
