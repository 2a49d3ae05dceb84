/** The way out of a class, which is in view on every page. */

import { html } from "lit-html";
import { _ } from "../shared/i18n.js";
import { url } from "../shared/page.js";
import { openDialog } from "../shared/ui.js";
import { beforeSignOut } from "../shared/unsent.js";

/** @param {string} path @param {() => unknown} warning */
export function signOutButton(path, warning) {
  const ask = () => {
    beforeSignOut.dispatchEvent(new Event("send"));
    const dialog = openDialog(_("Sign out"));
    dialog.show(html`${warning()}
      <form class="spread" method="post" action=${url(path)}>
        <button type="button" @click=${dialog.close}>${_("Cancel")}</button>
        <button class="danger">${_("Sign out on this device")}</button>
      </form>`);
  };
  return html`<button @click=${ask}>${_("Sign out")}</button>`;
}

/** @param {string} code */
export function teacherSignOut(code) {
  return signOutButton(
    `/c/${code}/teacher/leave`,
    () => html`<p>${_("This signs you out of all your classes on this device.")}</p>
      <p>${_("To come back you will need a link from another device, or the command “classes” on the server.")}</p>`,
  );
}

export function goneBar() {
  return html`<div class="class-bar problem">
    <p role="status"><strong>${_("This class was deleted, or this device was signed out of it.")}</strong></p>
    <a class="button" href=${url("/class/new")}>${_("Start a class")}</a>
  </div>`;
}

/** In two halves, which are easier to copy. @param {string} code */
export function personalCode(code) {
  return html`<code class="personal-code">${code.slice(0, 4)}-${code.slice(4)}</code>`;
}
