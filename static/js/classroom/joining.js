/** The card on the teacher's page that shows students how to join. */

import { html, nothing } from "lit-html";
import { copyField } from "../shared/actions.js";
import { fetchJson } from "../shared/http.js";
import { _ } from "../shared/i18n.js";
import { page } from "../shared/page.js";
import { sharingView } from "../shared/sharing.js";
import { openDialog } from "../shared/ui.js";

/** @import { State } from "./attendance.js" */

/** @type {Record<string, any> & {others: string[]}} */
const joining = page.data.joining;

/** The address changes with a restart, another Wi-Fi, or “Let students in”. @param {string} code */
export async function refreshJoining(code) {
  const answer = await fetchJson(`/c/${code}/teacher/joining`);
  if (answer.ok) Object.assign(joining, answer);
}

/** @param {State} state @param {() => unknown} refresh */
export function joiningView({ code, locked, ended }, refresh) {
  const closed = ended ? _("This class has ended.") : locked ? _("Joining is locked") : "";
  const address = joining.url.replace(/^http:\/\//, "").replace(`/${code}`, "");
  const scan = html`<div class="scan ${closed ? "closed" : ""}">
    <img src=${joining.qr} alt=${_("The link as a QR code")} />
    ${closed ? html`<strong>${closed}</strong>` : nothing}
  </div>`;
  return html`
    <p class="step" ?hidden=${!joining.reachable}>${_("Go to")} <strong>${address}</strong><br />${_("and type the code, or scan below")}</p>
    <p class="class-code" id="class-code" aria-label=${[...code].join(" ")} role="img">${code}</p>
    ${joining.reachable ? scan : html`<strong ?hidden=${!closed}>${closed}</strong>`} ${copyField(_("Link"), joining.url)}
    ${sharingView(joining, refresh)}
    <button class="link small" @click=${openHelp}>${_("Students cannot get in?")}</button>`;
}

function openHelp() {
  const others = html`<p>${_("This computer has other addresses, which may work instead:")}</p>
    ${joining.others.map((link) => copyField(_("Link"), link))}`;
  openDialog(_("Students cannot get in?")).show(html`<ol class="stack tight advice">
      <li>${_("Check that they are on the same Wi-Fi as this computer, and not on mobile data.")}</li>
      <li>${_("Let Python through this computer’s firewall.")}</li>
      <li>${_("Switch off any VPN, here and on their devices.")}</li>
      <li>${_("Campus and guest Wi-Fi often keep devices apart. Use a phone’s hotspot or a router of your own: no internet is needed.")}</li>
    </ol>
    ${joining.others.length ? others : nothing}`);
}
