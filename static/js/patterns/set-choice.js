/** The menu of presets and own sets, in the lab and in the experiments. */

import { choiceField } from "../shared/fields.js";
import { markOpen, openSet, ownSets, presets, sameMemories, setTitle } from "./own-sets.js";

/** @import { Memories, OwnSet } from "./own-sets.js" */
/** @typedef {{patterns: string, off: number[]} & Partial<OwnSet>} Choice */

/**
 * @param {string} label @param {Memories} setup
 * @param {(choice: Choice) => Promise<{ok: boolean}>} choose
 * @param {{labelHidden?: boolean, also?: Memories}} [options] `also` stays on offer, like `setup`
 */
export function setChoice(label, setup, choose, { labelHidden = false, also } = {}) {
  /** @type {Map<string, Choice & {title: string}>} */
  const choices = new Map();
  for (const [patterns, title] of Object.entries(presets)) {
    choices.set(patterns, { title, patterns, off: [] });
  }
  for (const set of ownSets.list) choices.set(set.id, set);
  for (const other of also ? [also, setup] : [setup]) {
    const { patterns = "lab", off = [] } = other;
    const isListed = keyOf(other) !== patterns || (other !== also && patterns in presets);
    if (!isListed) choices.set(patterns, { title: setTitle(other), patterns, off });
  }
  /** @param {string} key */
  const pick = (key) => {
    const set = ownSets.list.find(({ id }) => id === key);
    if (set) markOpen(set);
    return choose(/** @type {Choice} */ (choices.get(key)));
  };
  const titles = Object.fromEntries([...choices].map(([key, { title }]) => [key, title]));
  return choiceField(label, keyOf(setup), titles, pick, labelHidden);
}

/** @param {Memories} setup */
function keyOf(setup) {
  const open = openSet(setup);
  return open && sameMemories(open, setup) ? open.id : (setup.patterns ?? "lab");
}
