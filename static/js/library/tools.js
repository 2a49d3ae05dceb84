/** The library's buttons in the lab. What they open is loaded only when they are pressed. */

import { nothing } from "lit-html";

/** @import { Lab } from "../lab/lab.js" */

/** Under the memories. @param {Lab} _lab */
export function memoryTools(_lab) {
  return nothing;
}

/** Under the learning rule. @param {Lab} _lab */
export function networkTools(_lab) {
  return nothing;
}

/** In the Share dialog. @param {Lab} _lab */
export function runTools(_lab) {
  return nothing;
}
