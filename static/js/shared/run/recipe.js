/** What a recipe says of its run. */

import { page } from "../page.js";

/** @import { Recipe } from "./types.js" */

/**
 * What the network was given to repair. pmax1 and pmax2 describe only the first two.
 * `Recipe.damage` on the server says the same.
 * @param {Recipe} recipe @returns {"noise" | "rerun" | "cue" | "hand"}
 */
export function damageOf({ setup, edits = [] }) {
  const { cue, drawn, checkpoint, seed, noise_seed } = setup;
  const isEdited = checkpoint?.by_hand || edits.some(({ cells }) => cells?.length);
  if (isEdited || (cue && drawn)) return "hand";
  if (cue) return "cue";
  return (noise_seed ?? seed) === seed ? "noise" : "rerun";
}

/** Tells one run from another, whatever its cursor or its setup's spelling. @param {Recipe} recipe */
export function runName({ setup, edits = [] }) {
  return JSON.stringify([{ ...page.data.lab.defaults, ...setup }, edits]);
}
