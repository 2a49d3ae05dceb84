/** The strip that tells a student where they are, and what the teacher has done. */

import { html, nothing, render } from "lit-html";
import { _ } from "../shared/i18n.js";
import { lazily } from "../shared/lazy.js";
import { byId, page, url } from "../shared/page.js";
import { browserStorage } from "../shared/storage.js";
import { personalCode, signOutButton } from "./sign-out.js";

/** @import { Member } from "./member.js" */

const NOTED = `noted code ${page.person}`;
let noted = browserStorage.get(NOTED);

/** @param {Member} member */
export function mountStudentBar(member) {
  member.addEventListener("change", () => render(studentBar(member), byId("class-bar")));
}

/** @param {Member} member */
function studentBar(member) {
  const { state, student, problem, code } = member;
  const home = url(`/c/${code}`);
  if (member.gone) {
    return html`<div class="class-bar problem">
      <p role="status"><strong>${_("You are no longer in this class.")}</strong></p>
      <a class="button" href="${url("/c")}?code=${code}">${_("Join again")}</a>
    </div>`;
  }
  const watching = Boolean(state?.paused || state?.presenter);
  const openRuns = async () => (await lazily(() => import("./own-runs.js")))?.openOwnRuns(member);
  const exercise = html`<a class="button primary" href=${home}>${_("Open the teacher’s exercise")}</a>`;
  const farewell =
    () => html`<p>${_("Your work stays in the class. To get back to it, you will need your personal code:")}</p>
    <p>${personalCode(member.personalCode)}</p>`;
  const signOut = signOutButton(`/c/${code}/leave`, farewell);
  return html`<div class="class-bar ${watching ? "loud" : ""}">
    <p class="who">
      <strong class="class-name">${state?.name}</strong><span id="student-name">${student?.name ?? _("Connecting…")}</span>
    </p>
    <p class="news" role="status">${news(member)}</p>
    <div class="row offers" ?hidden=${watching || !student}>
      ${member.offers.map(offerButton)} ${!member.openRun && member.hasNewExercise ? exercise : nothing}
      <button @click=${openRuns}>${_("My runs")}</button>
    </div>
    ${signOut}
    ${problem ? html`<p class="notice problem" role="alert">${problem}</p>` : nothing}
    ${watching ? nothing : codeNotice(member)}
  </div>`;
}

/** @param {Member} member */
function news({ state }) {
  if (state?.presenter) return _("Your teacher is presenting.");
  if (state?.paused) return _("Your teacher has paused the class.");
  return state?.ended ? _("This class has ended. Your work is kept, but new runs are not.") : "";
}

/** @param {Member["offers"][number]} offer */
function offerButton({ label, action, look = "" }) {
  // Each of these goes once it is pressed, and would take the keyboard's place with it.
  const press = async () => {
    await action();
    document.getElementById("run")?.focus({ preventScroll: true });
  };
  return html`<button class=${look} @click=${press}>${label}</button>`;
}

/** It goes once it is noted, since a neighbour could read it. @param {Member} member */
function codeNotice(member) {
  const code = member.personalCode;
  // Its start is enough to notice a new code, and of no use to the computer's next user.
  if (!code || noted === code.slice(0, 3)) return nothing;
  const hide = () => {
    noted = code.slice(0, 3);
    browserStorage.set(NOTED, noted);
    member.changed();
  };
  return html`<div class="notice new-code">
    <p>${_("Your personal code is")} ${personalCode(code)}.
      <span>${_("Write it down: it brings you back to your work on any device.")}</span></p>
    <button @click=${hide}>${_("Got it")}</button>
  </div>`;
}
