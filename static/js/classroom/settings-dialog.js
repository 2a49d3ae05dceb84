/** What a teacher does once in a while: rename, carry, tidy, end and delete the class. */

import { html } from "lit-html";
import { confirmed, onSubmit } from "../shared/actions.js";
import { _ } from "../shared/i18n.js";
import { url } from "../shared/page.js";
import { openDialog, toast } from "../shared/ui.js";
import { nameField, openPrivateLink } from "./dialog-parts.js";

/** @import { Teaching } from "./teaching.js" */

/** @param {Teaching} teaching */
export function openSettings(teaching) {
  const { code, state } = teaching;
  if (!state) return;
  const dialog = openDialog(_("Settings"));
  const set = async (/** @type {object} */ settings) =>
    (await teaching.set(settings)).ok && dialog.close();
  const carry = () =>
    openPrivateLink(
      code,
      null,
      _("Teach from another device"),
      _("Whoever opens this link becomes a teacher of this class."),
    );
  const remove = async () => {
    const consequence = _("“{name}” and all its students’ work will be deleted for good.", {
      name: state.name,
    });
    if (!(await confirmed(_("Delete the class"), consequence))) return;
    if ((await teaching.ask("class_delete")).ok) location.assign(url("/class/new"));
  };
  const removeIdle = async () => {
    const { ok, ids } = await teaching.ask("class_remove_idle");
    if (!ok) return;
    if (!ids.length) return toast(_("Everyone is here, or has saved work."));
    const consequence = _("Names to remove: {count}. Anyone removed can join again.", {
      count: ids.length,
    });
    if (!(await confirmed(_("Remove unused names"), consequence))) return;
    if ((await teaching.ask("class_remove_idle", { up_to: ids.at(-1) })).ok) dialog.close();
  };
  /** @param {string} label @param {string} meaning @param {() => unknown} action */
  const line = (label, meaning, action, look = "") =>
    html`<button class=${look} @click=${action}>${label}</button><p class="muted small">${meaning}</p>`;
  const ending = state.ended
    ? line(_("Reopen the class"), _("Students return to their work by the same link."), () =>
        set({ ended: false }),
      )
    : line(_("End the class"), _("Nothing more is saved. You can reopen it at any time."), () =>
        set({ ended: true }),
      );
  dialog.show(html`<form class="rename" @submit=${onSubmit(set)}>
      ${nameField(_("Class name"), "name", state.name)}<button>${_("Rename")}</button>
    </form>
    <div class="settings-lines">
      ${line(_("Teach from another device"), _("A private link for your phone or another computer."), carry)}
      ${line(_("Remove unused names"), _("All who joined, have saved nothing and are not here now."), removeIdle)}
      ${ending}
      ${line(_("Delete the class"), _("With every name, run and answer in it."), remove, "danger")}
    </div>
    <p><a href=${url("/class/new")}>${_("Your other classes, or a new one")}</a></p>`);
}
