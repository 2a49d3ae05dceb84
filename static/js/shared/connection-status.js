/** Telling the student when the server cannot be heard. */

import { _ } from "./i18n.js";
import { byId } from "./page.js";
import { toast } from "./ui.js";

/** @import { Socket } from "socket.io-client" */

// The server pings every 6 s (webapp/sockets/engine.py), so a live link is never silent for this long.
const LONGEST_SILENCE = 9000;

const status = byId("connection");
const news = new EventTarget();

function isOffline() {
  return status.textContent !== "";
}

/**
 * What `load` gives, or null if the link is down or goes down. A browser would wait for minutes.
 * @template T @param {() => Promise<T>} load @returns {Promise<T | null>}
 */
export async function unlessOffline(load) {
  if (isOffline()) return null;
  /** @type {Promise<null>} */
  const lost = new Promise((resolve) => {
    news.addEventListener("lost", () => resolve(null), { once: true });
  });
  return Promise.race([load(), lost]);
}

/** @param {string} [text] */
export function showOffline(text = _("Offline. Reconnecting… Your work is kept.")) {
  // A dialog covers the status, and may be waiting for an answer.
  if (!isOffline() && document.querySelector("dialog[open]")) toast(text);
  status.textContent = text;
  news.dispatchEvent(new Event("lost"));
}

/** A silent link is reported but not dropped, since it may only be slow. @param {Socket} socket */
export function watchConnection(socket) {
  let timer = 0;
  const heard = () => {
    if (!socket.connected) return;
    if (isOffline()) status.textContent = "";
    clearTimeout(timer);
    timer = setTimeout(() => showOffline(), LONGEST_SILENCE);
  };
  socket.on("connect", heard);
  socket.io.on("open", () => socket.io.engine.on("packet", heard));
  socket.on("disconnect", () => {
    clearTimeout(timer);
    showOffline();
  });
}
