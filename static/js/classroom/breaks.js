/** After a break, someone else may be at a shared computer. See webapp/roster/visits.py. */

import { html } from "lit-html";
import { _ } from "../shared/i18n.js";
import { page, url } from "../shared/page.js";
import { openDialog } from "../shared/ui.js";

/** @import { Member } from "./member.js" */

const RENEW = 60_000;
const LONG_BREAK = 20 * 60_000;

/** Keep the visit going while the page is used, and ask who it is once it was not. @param {Member} member */
export function watchForBreaks(member) {
  let lastUse = Date.now();
  const wasLeft = () => Date.now() - lastUse > LONG_BREAK;
  let isAsking = false;
  /** @param {Record<string, string>} [headers] */
  const post = (headers) => {
    const options = { method: "POST", headers: { ...headers, "X-Person": page.person } };
    fetch(url(`/c/${member.code}/continue`), { ...options, redirect: "manual" }).catch(() => {});
  };
  const renew = () => {
    if (member.state?.presenter) lastUse = Date.now();
    if (!(member.gone || wasLeft())) post({ "Content-Type": "application/json" });
  };
  /** @param {Event} event */
  const use = (event) => {
    if (isAsking) return;
    const name = wasLeft() && member.state && member.student?.name;
    if (!name) {
      lastUse = Date.now();
      return;
    }
    event.preventDefault();
    event.stopPropagation();
    isAsking = true;
    const onClose = () => {
      isAsking = false;
    };
    const dialog = openDialog(_("Continue as {name}, or someone else?", { name }), { onClose });
    const carryOn = () => {
      lastUse = Date.now();
      post();
      dialog.close();
    };
    dialog.show(html`<button class="primary" @click=${carryOn}>${_("Continue as {name}", { name })}</button>
      <form class="stack" method="post" action=${url(`/c/${member.code}/leave`)}>
        <button>${_("I am someone else")}</button>
      </form>`);
    dialog.focusTitle();
  };
  setInterval(renew, RENEW);
  addEventListener("visibilitychange", () => document.hidden || renew());
  for (const type of ["pointerdown", "keydown"]) addEventListener(type, use, { capture: true });
}
