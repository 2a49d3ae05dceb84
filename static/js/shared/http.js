/** JSON over HTTP, for what is too large for the socket. */

import { _, language } from "./i18n.js";
import { page, url, withProgress } from "./page.js";

/** @typedef {{code: string, message: string}} Refusal */
/** @typedef {{ok: boolean, error?: Refusal} & Record<string, any>} Answer */

/**
 * GET, or POST if there is a body. Like a socket request, this never rejects.
 * @param {string} path @param {object | FormData} [body]
 * @returns {Promise<Answer>}
 */
export async function fetchJson(path, body) {
  const headers = new Headers({
    Accept: "application/json",
    "Accept-Language": language,
    "X-Person": page.person,
  });
  /** @type {RequestInit} */
  const options = { headers, method: body ? "POST" : "GET" };
  if (body instanceof FormData) options.body = body;
  else if (body) {
    options.body = JSON.stringify(body);
    headers.set("Content-Type", "application/json");
  }
  try {
    const response = await withProgress(fetch(url(path), options));
    return { ok: response.ok, ...(await response.json()) };
  } catch {
    return offline();
  }
}

/** @returns {Answer} */
export function offline() {
  return { ok: false, error: { code: "offline", message: _("The server cannot be reached.") } };
}
