/** The dialog with a student's saved runs, the work that they left unfinished, and their code. */

import { html, nothing } from "lit-html";
import { _, dateText } from "../shared/i18n.js";
import { openDialog } from "../shared/ui.js";
import { RunList } from "./run-list.js";
import { personalCode } from "./sign-out.js";
import { tilePicture } from "./tile-grid.js";

/** @import { Member } from "./member.js" */
/** @import { Place } from "./run-list.js" */

/** @param {Member} member */
export function openOwnRuns(member) {
  const { openRun } = member;
  const dialog = openDialog(_("My runs"));
  /** @param {string} label @param {string} event @param {object} message */
  const opener = (label, event, message) => {
    const open = () => {
      dialog.close();
      openRun?.(event, message);
    };
    return html`<button ?hidden=${!openRun} @click=${open}>${label}</button>`;
  };
  /** @param {Place} place */
  const placeRow = ({ place, at, picture, exercise }) => html`<li>
    <span class="ends">${picture ? tilePicture(picture) : nothing}</span>
    <span class="words">
      <strong>${origin(exercise)}</strong><span class="muted small">${dateText(at)}</span>
    </span>
    ${opener(_("Open"), "class_return", { place })}
  </li>`;
  const list = new RunList(member, null, () =>
    dialog.show(html`${list.view((run) => opener(_("Replay"), "class_replay", { run }))}
      <details ?hidden=${!openRun || list.places.length < 2}>
        <summary>${_("Where you left off")}</summary>
        <ul class="lines run-list places">${list.places.length < 2 ? nothing : list.places.map(placeRow)}</ul>
      </details>
      <details>
        <summary>${_("Your personal code")}</summary>
        <p>${personalCode(member.personalCode)} ${_("Write it down: it brings you back to your work on any device.")}</p>
      </details>`),
  );
}

/** @param {number | null} exercise */
function origin(exercise) {
  if (exercise === null) return _("Your own work");
  return exercise
    ? _("Exercise {number}", { number: exercise })
    : _("From a presentation or a replay");
}
