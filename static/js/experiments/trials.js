/** The dialog that lists the trials behind a result. Each is a link that opens it in the lab. */

import { html, nothing } from "lit-html";
import { _, ngettext } from "../shared/i18n.js";
import { picture } from "../shared/picture.js";
import { shortVerdict } from "../shared/run/verdict.js";
import { lookUp } from "../shared/socket.js";
import { openDialog } from "../shared/ui.js";

/** @import { Fields, Result } from "./state.js" */

const PAGE = 12;

/** @param {Result} result @param {Fields} row @param {string} heading */
export function openTrials(result, row, heading) {
  /** @type {{failed: boolean, trials: Fields[], after: number | null, busy: boolean, error?: string} | null} */
  let search = null;
  const dialog = openDialog(heading, { wide: true, onClose: () => (search = null) });
  const failures = "recalled" in row ? row.trials - row.recalled : 0;

  /** The server runs a stretch of the trials again for each request, so a rare one takes several. */
  const findMore = async () => {
    const mine = search;
    if (!mine || mine.busy) return;
    const wanted = mine.trials.length + PAGE;
    const pick = mine.failed ? { ...row.pick, outcome: "failed" } : row.pick;
    const known = mine.failed ? failures : (row.count ?? Number.POSITIVE_INFINITY);
    Object.assign(mine, { busy: true, error: "" });
    while (search === mine && mine.after !== null && mine.trials.length < wanted && !mine.error) {
      show();
      const asked = {
        request: result.request,
        pick,
        after: mine.after,
        most: wanted - mine.trials.length,
      };
      const { error, trials = [], after = mine.after } = await lookUp("/experiments/trials", asked);
      mine.trials.push(...trials);
      mine.after = mine.trials.length < known ? after : null;
      mine.error = error?.message;
    }
    mine.busy = false;
    show();
  };

  /** @param {boolean} failed */
  const begin = (failed) => {
    search = { failed, trials: [], after: 0, busy: false };
    findMore();
  };

  const show = () => {
    if (!search) return;
    const { failed, trials, after, busy, error } = search;
    const filters = html`<div class="row">
      <button aria-pressed=${failed} @click=${() => begin(true)}>${ngettext("{n} failure", "{n} failures", failures)}</button>
      <button aria-pressed=${!failed} @click=${() => begin(false)}>${ngettext("{n} trial", "{n} trials", row.trials)}</button>
    </div>`;
    dialog.show(html`${failures ? filters : nothing}
      <p class="muted small">${_("Each shows its start and its end. Choose one to replay it in the lab, flip by flip.")}</p>
      <ul class="trials" aria-busy=${busy}>${trials.map(trialView)}</ul>
      ${error ? html`<p class="notice problem" role="alert">${error}</p>` : nothing}
      <button ?hidden=${after === null} aria-disabled=${busy} @click=${findMore}>
        ${busy ? _("Searching…") : _("Show more")}
      </button>`);
  };
  begin(failures > 0);
}

/** @param {Fields} trial */
function trialView({ link, number, cue, state, rows, cols, verdict }) {
  return html`<li><a href=${link}>
    <span class="ends">${picture(cue, { rows, cols })}<span aria-hidden="true">→</span>${picture(state, { rows, cols })}</span>
    <strong class=${verdict.kind === "recalled" ? "good" : ""}>${shortVerdict(verdict)}</strong>
    <span class="muted">${ngettext("Trial {number} · {n} flip", "Trial {number} · {n} flips", verdict.flips, { number: String(number) })}</span>
  </a></li>`;
}
