/** “Let students in”: opens the server to the room's network, or closes it again. */

import { html, nothing } from "lit-html";
import { confirmed } from "./actions.js";
import { fetchJson } from "./http.js";
import { _ } from "./i18n.js";
import { toast } from "./ui.js";

/** @typedef {{reachable?: boolean, shared?: boolean, can_switch?: boolean} & Record<string, any>} Reach */

/** @param {Reach} reach @param {() => unknown} refresh fetches the link again */
export function sharingView({ reachable, shared, can_switch }, refresh) {
  /** @param {boolean} share */
  const change = async (share) => {
    const warning = _(
      "Every other device is cut off until you let them in again. Their saved work is kept.",
    );
    if (!share && !(await confirmed(_("Close to the network"), warning))) return;
    const { error } = await fetchJson("/sharing", { share });
    if (error) toast(error.message);
    refresh();
  };
  const close = can_switch
    ? html`<button class="link small" @click=${() => change(false)}>${_("Close to the network")}</button>`
    : nothing;
  if (reachable) return close;
  if (shared) {
    return html`<p class="notice problem">${_("This computer is on no network. Join the room’s Wi-Fi.")}</p>${close}`;
  }
  return html`<div class="notice stack tight sharing">
    <p>${_("This link works on this computer only.")}</p>
    <button class="primary" data-once ?hidden=${!can_switch} @click=${() => change(true)}>${_("Let students in")}</button>
    <p class="small" ?hidden=${!can_switch}>${_("Anyone on your network can then open the lab. If the firewall asks, allow it.")}</p>
  </div>`;
}
