/** After a break, someone else may be at a shared computer. See webapp/classes/visits.py. */

import { html } from "lit-html";
import { _ } from "../i18n.js";
import { page, url } from "../page.js";
import { openDialog } from "../ui.js";

/** @import { Member } from "./member.js" */

const RENEW = 60_000;
const LONG_BREAK = 20 * 60_000;

/** Keep the visit going while the page is used, and ask who it is once it was not. @param {Member} member */
export function watchForBreaks(member) {
  let lastUse = Date.now();
  const wasLeft = () => Date.now() - lastUse > LONG_BREAK;
  const renew = () => {
    if (member.state?.presenter) lastUse = Date.now();
    if (member.gone || wasLeft()) return;
    const headers = { "Content-Type": "application/json", "X-Person": page.person };
    fetch(url(`/c/${member.code}/continue`), { method: "POST", headers }).catch(() => {});
  };
  /** @param {Event} event */
  const use = (event) => {
    const name = wasLeft() && member.state && member.seat?.name;
    lastUse = Date.now();
    if (!name) return;
    event.preventDefault();
    event.stopPropagation();
    const dialog = openDialog(_("Continue as {name}, or someone else?", { name }), {
      onClose: renew,
    });
    dialog.show(html`<button class="primary" @click=${dialog.close}>${_("Continue as {name}", { name })}</button>
      <form class="stack" method="post" action=${url(`/c/${member.code}/leave`)}>
        <button>${_("I am someone else")}</button>
      </form>`);
  };
  setInterval(renew, RENEW);
  addEventListener("visibilitychange", () => document.hidden || renew());
  for (const type of ["pointerdown", "keydown"]) addEventListener(type, use, { capture: true });
}
