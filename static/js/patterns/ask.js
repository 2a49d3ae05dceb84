/** Requests that change no run, and so are safe to repeat. */

import { request } from "../shared/socket.js";

/** @import { Lab } from "../shared/lab.js" */
/** @import { Answer } from "../shared/socket.js" */
/**
 * A page of the weights dialog names what it wants to know with `ask`,
 * and gets the latest answer, if there is one yet.
 * @typedef {{lab: Lab, redraw: () => void, ask: (event: string, message?: object) => Answer | null}} Viewer
 */

/**
 * Wait out a lost connection, and ask only once the server has this tab's run again.
 * @param {Lab} lab @param {string} event @param {object} message
 */
export async function askServer(lab, event, message) {
  for (;;) {
    await lab.session.ready;
    const answer = await request(event, message);
    if (answer.error?.code !== "offline") return answer;
  }
}
