/** The parts of the teacher's page around the wall: the bar and the head count. */

import { html, nothing } from "lit-html";
import { _, ngettext, number } from "../shared/i18n.js";
import { icon } from "../shared/ui.js";
import { openSend } from "./send-dialog.js";
import { openSettings } from "./settings-dialog.js";
import { teacherSignOut } from "./sign-out.js";

/** @import { State } from "./attendance.js" */
/** @import { Teaching } from "./teaching.js" */

/** @param {Teaching} teaching @param {State} state */
export function teacherBar(teaching, state) {
  const { paused, presenter, ended } = state;
  const present = () => {
    if (!presenter) location.hash = "lab-view";
    teaching.present(!presenter);
  };
  const actions = ended
    ? html`<button class="primary" @click=${() => teaching.set({ ended: false })}>${_("Reopen the class")}</button>`
    : html`<button @click=${() => openSend(teaching, state)}>${_("Send to everyone")}</button>
      <button class=${presenter ? "primary" : ""} @click=${present}>
        ${presenter ? _("Stop presenting") : _("Present")}
      </button>
      <button class=${paused ? "primary" : ""} @click=${() => teaching.set({ paused: !paused })}>
        ${icon(paused ? "play" : "pause")}${paused ? _("Resume everyone") : _("Pause everyone")}
      </button>`;
  return html`<div class="class-bar ${paused || presenter ? "loud" : ""}">
    <p class="who"><strong>${state.name}</strong><code>${state.code}</code></p>
    <p class="news" role="status">${news(teaching, state)}</p>
    <div class="row">
      ${actions}<button @click=${() => openSettings(teaching)}>${_("Settings")}</button>${teacherSignOut(state.code)}
    </div>
  </div>`;
}

/** @param {Teaching} teaching @param {State} state */
function news(teaching, { paused, presenter, ended }) {
  if (ended) return _("This class has ended.");
  if (teaching.isPresenting) return _("Every screen follows your lab.");
  if (presenter) return _("You are presenting from another tab.");
  return paused ? _("Everyone is paused.") : "";
}

/**
 * @param {Teaching} teaching @param {State} state
 * @param {{shown: boolean, toggle: () => void}} codePanel
 */
export function wallHead(teaching, { anonymous, locked, exercise }, codePanel) {
  const { students, now } = teaching;
  const statuses = [...students.values()].map((student) => teaching.status(student, now));
  const counts = Object.entries({ running: _("running"), idle: _("idle"), offline: _("offline") })
    .map(([status, word]) => ({ word, n: statuses.filter((each) => each === status).length }))
    .filter(({ n }) => n)
    .map(({ word, n }) => `${word}: ${number(n)}`);
  const done = [...students.values()].filter((student) => teaching.hasDone(student)).length;
  if (exercise)
    counts.unshift(_("done the exercise: {done} of {total}", { done, total: students.size }));
  /** @param {string} label @param {boolean} pressed @param {() => unknown} action */
  const toggle = (label, pressed, action) =>
    html`<button aria-pressed=${pressed} @click=${action}>${label}</button>`;
  const empty = html`<div class="nobody">
    <span class="empty-tiles" aria-hidden="true"><i></i><i></i><i></i></span>
    <h2>${_("Waiting for students")}</h2>
    <p class="muted">${_("Each one’s grid appears here, live, as they join.")}</p>
  </div>`;
  return html`<div class="wall-head">
      <div>
        <h2>${ngettext("{n} student", "{n} students", students.size)}</h2>
        <p class="muted small figures">${counts.join(" · ")}</p>
      </div>
      <div class="row">
        ${toggle(_("Hide names"), anonymous, () => teaching.set({ anonymous: !anonymous }))}
        ${toggle(_("Lock joining"), locked, () => teaching.set({ locked: !locked }))}
        ${toggle(_("Hide the code"), !codePanel.shown, codePanel.toggle)}
      </div>
    </div>
    ${students.size ? nothing : empty}`;
}
