/** The page's one connection to the server. */

import { io } from "socket.io-client";
import { showOffline, unlessOffline, watchConnection } from "./connection-status.js";
import { fetchJson, offline } from "./http.js";
import { language } from "./i18n.js";
import { page, url, withProgress } from "./page.js";

/** @typedef {import("./http.js").Answer} Answer */

const ANSWER_TIMEOUT = 120_000;
const FULL_RETRY = 4000;

export const socket = io({
  path: url("/socket.io"),
  // A proxy keeps each tab with one worker by `tab`: a whole class may share an address.
  query: { lang: language, person: page.person, tab: Math.random().toString(36).slice(2) },
  transports: ["websocket", "polling"],
  tryAllTransports: true,
  reconnectionDelay: 300,
  reconnectionDelayMax: 3000,
  timeout: 6000,
});

watchConnection(socket);
socket.on("connect_error", (error) => {
  if (!socket.active) {
    setTimeout(() => socket.connect(), FULL_RETRY * (1 + Math.random()));
    return showOffline(error.message);
  }
  showOffline();
  // Some proxies swallow a WebSocket without refusing it, so let the other transport lead.
  if (error.message === "timeout") socket.io.opts.transports?.reverse();
});

// A phone that wakes should not sit out the rest of a reconnection delay.
for (const event of ["online", "visibilitychange"]) {
  addEventListener(event, () => {
    if (!document.hidden && socket.disconnected) socket.disconnect().connect();
  });
}

/**
 * Ask the server. This never rejects: a lost connection answers with the code "offline".
 * `onAnswer` runs before any later message is handled, which a promise cannot ensure.
 * @param {string} event @param {object} [message] @param {(answer: Answer) => void} [onAnswer]
 * @returns {Promise<Answer>}
 */
export function request(event, message = {}, onAnswer) {
  if (!socket.connected) return Promise.resolve(offline());
  const answered = new Promise((resolve) => {
    /** @param {Error | null} lost @param {Answer} answer */
    const receive = (lost, answer) => {
      if (!lost) onAnswer?.(answer);
      resolve(lost ? offline() : answer);
    };
    socket.timeout(ANSWER_TIMEOUT).emit(event, message, receive);
  });
  return withProgress(answered);
}

/**
 * A POST that changes nothing on the server, and so may be given up when the link goes silent.
 * @param {string} path @param {object} body @returns {Promise<Answer>}
 */
export async function lookUp(path, body) {
  return (await unlessOffline(() => fetchJson(path, body))) ?? offline();
}
