/** Changing the set: the server makes the new one, and the lab switches to it as one Undo step. */

import { _ } from "../i18n.js";
import { openDiagnosis, stabilityByName } from "../lab/memories.js";
import { patternSet } from "../run/patterns.js";
import { toast } from "../ui.js";
import { askServer } from "./ask.js";
import { firstFree, keepOwnSet } from "./own-sets.js";

/** @import { Lab } from "../lab/lab.js" */
/** @import { Setup } from "../run/types.js" */

/** What a set that has nothing to do with the last one starts from. */
export const AFRESH = { start: null, cue: null };
const UNDAMAGED = { cue: null, pmax1: 1, pmax2: 1 };

let queue = Promise.resolve(true);
let lessonShown = false;

/**
 * Edits wait their turn, since each begins from the result of the one before.
 * @param {Lab} lab @param {string} event
 * @param {object | (() => object | null)} message a function is asked when its turn comes
 * @returns {Promise<boolean>} whether it was made
 */
export function editSet(lab, event, message) {
  queue = queue.then(async () => {
    const fields = typeof message === "function" ? message() : message;
    if (!fields) return false;
    const { patterns, off, start } = lab.setup;
    const { error, setup } = await askServer(lab, event, { patterns, off, start, ...fields });
    if (error) toast(error.message);
    if (error) return false;
    if (event === "memory_new_set") return adopt(lab, { ...setup, ...AFRESH, ...UNDAMAGED }, null);
    if (event !== "memory_add") return adopt(lab, setup, patterns);
    return adopt(lab, { ...setup, ...UNDAMAGED, start: fields.name }, patterns);
  });
  return queue;
}

/**
 * Show a set that the student has just made.
 * @param {Lab} lab @param {Partial<Setup> & Pick<Setup, "patterns" | "off">} setup
 * @param {string | null} from the set that it replaces, if any @param {string} [title]
 */
export async function adopt(lab, setup, from, title) {
  // With the pictures fetched first, the page never shows a gap.
  await patternSet(setup.patterns);
  const { ok } = await lab.change(setup);
  if (ok) keepOwnSet(setup, from, title);
  await patternSet(lab.setup.patterns);
  lab.changed();
  return ok;
}

/** Add a drawing as a memory, and put it on the grid. @param {Lab} lab @param {string} state */
export function addDrawing(lab, state) {
  return editSet(lab, "memory_add", () => {
    const name = firstFree((number) => `M${number}`, lab.patterns?.names ?? []);
    return { name, state };
  });
}

/** @param {Lab} lab */
export async function storeGrid(lab) {
  await queue;
  const { state } = lab.own;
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
}
