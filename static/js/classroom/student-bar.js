/** The strip that tells a student where they are, and what the teacher has done. */

import { html, nothing } from "lit-html";
import { _ } from "../i18n.js";
import { url } from "../page.js";

/** @import { Member } from "./member.js" */

/** @param {Member} member */
export function studentBar(member) {
  const { state, seat, outbox } = member;
  const home = url(`/c/${member.code}`);
  if (member.gone) {
    return html`<div class="class-bar problem">
      <p role="status"><strong>${_("You are no longer in this class.")}</strong></p>
      <a class="button" href=${home}>${_("Join again")}</a>
    </div>`;
  }
  const watching = Boolean(state?.paused || state?.presenter);
  const openRuns = async () => (await import("./own-runs.js")).openOwnRuns(member);
  return html`<div class="class-bar ${watching ? "loud" : ""}">
    <p class="who">
      <strong>${state?.name}</strong><span id="seat-name">${seat?.name ?? _("Connecting…")}</span>
    </p>
    <p class="news" role="status">${news(member)}</p>
    <div class="row offers" ?hidden=${watching || !seat}>
      ${member.steered ? labActions(member) : nothing}
      ${!member.steered && member.hasNewExercise ? html`<a class="button primary" href=${home}>${_("Open the teacher’s exercise")}</a>` : nothing}
      <button @click=${openRuns}>${_("My runs")}</button>
    </div>
    ${outbox.problem ? html`<p class="notice problem" role="alert">${outbox.problem}</p>` : nothing}
  </div>`;
}

/** @param {Member} member */
function news({ state }) {
  if (state?.presenter) return _("Your teacher is presenting.");
  if (state?.paused) return _("Your teacher has paused the class.");
  return state?.ended ? _("This class has ended. Your work is kept, but new runs are not.") : "";
}

/** @param {Member} member */
function labActions(member) {
  const offersExercise = member.state?.exercise && !member.hasOwnWork;
  /** @param {string} label @param {unknown} offered @param {() => Promise<void>} action */
  const offer = (label, offered, action, look = "") => {
    // Each of these goes once it is pressed, and would take the keyboard's place with it.
    const press = async () => {
      await action();
      document.getElementById("run")?.focus({ preventScroll: true });
    };
    return html`<button class=${look} ?hidden=${!offered} @click=${press}>${label}</button>`;
  };
  return [
    offer(
      _("Carry on from the teacher’s state"),
      member.canCarryOn,
      () => member.carryOn(),
      "primary",
    ),
    offer(_("Back to my own work"), member.hasOwnWork, () => member.openOwnWork()),
    offer(_("Open the teacher’s exercise"), offersExercise, () => member.openExercise()),
  ];
}
