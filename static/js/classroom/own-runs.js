/** The dialog with a student's own saved runs, and the way out of the class. */

import { html } from "lit-html";
import { _ } from "../i18n.js";
import { url } from "../page.js";
import { openDialog } from "../ui.js";
import { RunList } from "./run-list.js";

/** @import { Member } from "./member.js" */

/** @param {Member} member */
export function openOwnRuns(member) {
  const { lab, code } = member;
  const dialog = openDialog(_("My runs"));
  /** @param {number} run */
  const replay = async (run) => {
    dialog.close();
    if ((await lab.act("class_replay", { code, run })).ok) lab.session.play();
  };
  const actions = (/** @type {number} */ run) =>
    html`<button ?hidden=${!member.steered} @click=${() => replay(run)}>${_("Replay")}</button>`;
  const list = new RunList(member, null, () =>
    dialog.show(html`${list.view(actions)}
      <details>
        <summary>${_("Is someone else using this computer next?")}</summary>
        <form class="stack tight" method="post" action=${url(`/c/${code}/leave`)}>
          <p class="muted small">${_("Your work stays in the class. To get back to it, you will need a link from your teacher.")}</p>
          <button class="danger">${_("Sign out on this device")}</button>
        </form>
      </details>`),
  );
}
