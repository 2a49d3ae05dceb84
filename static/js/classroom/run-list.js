/** A student's saved runs, a page at a time. The student and the teacher both see this list. */

import { html, nothing } from "lit-html";
import { _, dateText, ngettext } from "../shared/i18n.js";
import { shortVerdict } from "../shared/run/verdict.js";
import { tilePicture } from "./tile-grid.js";

/** @import { Attendance } from "./attendance.js" */
/** @import { Verdict } from "../shared/run/types.js" */
/**
 * @typedef {{id: number, finished: number, verdict: Verdict,
 *   pictures: {rows: number, cols: number, cue: string, state: string}}} SavedRun
 * @typedef {{place: string, at: number, exercise: number | null,
 *   picture: import("./tile-grid.js").Packed | null}} Place
 */

export class RunList {
  /** @type {SavedRun[] | null} */
  #runs = null;
  #total = 0;
  /** @type {Place[]} */
  places = [];

  /**
   * @param {Attendance} attendance @param {number | null} student null for one's own
   * @param {() => void} redraw
   */
  constructor(attendance, student, redraw) {
    /** Fetch the newest runs, or add those before a run. @param {number} [before] */
    this.fetch = async (before) => {
      const { ok, runs, total, places } = await attendance.ask("class_runs", { student, before });
      if (!ok) return;
      this.#runs = before ? [...(this.#runs ?? []), ...runs] : runs;
      this.#total = total;
      this.places = places;
      redraw();
    };
    this.fetch();
  }

  /** @param {(run: number) => unknown} actions the buttons for a run */
  view(actions) {
    const runs = this.#runs;
    if (!runs) return html`<p class="muted">${_("One moment…")}</p>`;
    if (!runs.length) return html`<p class="muted">${_("No run has finished yet.")}</p>`;
    const more = html`<button @click=${() => this.fetch(runs.at(-1)?.id)}>${_("Show earlier runs")}</button>`;
    return html`<h3>${ngettext("{n} saved run", "{n} saved runs", this.#total)}</h3>
      <ul class="lines run-list">${runs.map((run) => row(run, actions(run.id)))}</ul>
      ${runs.length < this.#total ? more : nothing}`;
  }
}

/** @param {SavedRun} run @param {unknown} actions */
function row({ finished, verdict, pictures }, actions) {
  const [cue, state] = [pictures.cue, pictures.state].map((cells) =>
    tilePicture({ ...pictures, cells }),
  );
  return html`<li>
    <span class="ends">${cue}<span aria-hidden="true">→</span>${state}</span>
    <span class="words">
      <strong>${shortVerdict(verdict)}</strong>
      <span class="muted small">
        ${ngettext("{n} flip", "{n} flips", verdict.flips)} · ${dateText(finished)}
      </span>
    </span>
    <span class="row">${actions}</span>
  </li>`;
}
