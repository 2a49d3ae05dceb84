/** What a recipe says of its run. `Recipe.damage` on the server says the same. */

/** @import { Recipe } from "./types.js" */

/**
 * What the network was given to repair. With "hand", pmax1 and pmax2 do not describe it.
 * @param {Recipe} recipe @returns {"noise" | "rerun" | "hand"}
 */
export function damageOf({ setup, edits = [] }) {
  const { cue, checkpoint, seed, noise_seed } = setup;
  if (cue || checkpoint?.by_hand || edits.some(({ cells }) => cells?.length)) return "hand";
  return (noise_seed ?? seed) === seed ? "noise" : "rerun";
}
