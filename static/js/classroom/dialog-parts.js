/** What the teacher's dialogs share. They are open on a projector, in front of the class. */

import { html } from "lit-html";
import { copyText } from "../shared/actions.js";
import { fetchJson } from "../shared/http.js";
import { _ } from "../shared/i18n.js";
import { openDialog } from "../shared/ui.js";

/**
 * Make a one-time link. It is copied unseen, and shown only if the teacher asks.
 * @param {string} code @param {number | null} student null for the teacher's own
 * @param {string} title @param {string} advice
 */
export async function openPrivateLink(code, student, title, advice) {
  const dialog = openDialog(title);
  const { error, url, qr } = await fetchJson(`/c/${code}/teacher/link`, { student });
  if (error) return dialog.show(html`<p class="notice problem">${error.message}</p>`);
  const reveal = () =>
    show(html`<img class="qr" src=${qr} alt=${_("The link as a QR code")} />
      <input readonly aria-label=${_("Link")} .value=${url} />`);
  const copy = (/** @type {Event} */ click) => copyText(url, click);
  /** @param {unknown} secret */
  const show = (secret) =>
    dialog.show(html`<p>${advice}</p>
      <p class="notice">${_("It works once, within a day, for whoever opens it first. Keep it off the projector.")}</p>
      <div class="row">
        <button class="primary" @click=${copy}>${_("Copy the link")}</button>
        <button @click=${reveal}>${_("Show it, with a QR code")}</button>
      </div>
      ${secret}`);
  show(null);
}

/** @param {string} label @param {string} name @param {string} value */
export function nameField(label, name, value) {
  return html`<label class="field">${label}
    <input name=${name} value=${value} maxlength="60" ?required=${name === "name"} autocomplete="off" />
  </label>`;
}
