/** What a recipe says of its run. `Recipe.damage` on the server says the same. */

/** @import { Recipe } from "./types.js" */

/**
 * What the network was given to repair. pmax1 and pmax2 describe only the first two.
 * @param {Recipe} recipe @returns {"noise" | "rerun" | "cue" | "hand"}
 */
export function damageOf({ setup, edits = [] }) {
  const { cue, drawn, checkpoint, seed, noise_seed } = setup;
  const isEdited = checkpoint?.by_hand || edits.some(({ cells }) => cells?.length);
  if (isEdited || (cue && drawn)) return "hand";
  if (cue) return "cue";
  return (noise_seed ?? seed) === seed ? "noise" : "rerun";
}
