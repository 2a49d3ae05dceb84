/** Requests that change no run, and so are safe to repeat. */

import { request } from "../shared/socket.js";

/**
 * Wait out a lost connection, and ask only once the server has this tab's run again.
 * @param {import("../lab/lab.js").Lab} lab @param {string} event @param {object} message
 */
export async function askServer(lab, event, message) {
  for (;;) {
    await lab.session.ready;
    const answer = await request(event, message);
    if (answer.error?.code !== "offline") return answer;
  }
}
