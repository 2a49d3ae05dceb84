/** Telling one run from another, whatever its cursor and however its setup is spelt. */

import { page } from "../page.js";

/** @param {import("./types.js").Recipe} recipe */
export function runName({ setup, edits = [] }) {
  return JSON.stringify([{ ...page.data.lab.defaults, ...setup }, edits]);
}
