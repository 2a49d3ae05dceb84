/** The lab's original exercise: a form that reads as the call to hrec. */

import { html } from "lit-html";
import { readNumber } from "../shared/fields.js";
import { _ } from "../shared/i18n.js";
import { byId } from "../shared/page.js";
import { iconButton, toast } from "../shared/ui.js";
import { showReadings, showTrials } from "./exercise-dialogs.js";

/** @import { Lab } from "../shared/lab.js" */
/** @import { Trials } from "./trials.js" */

/** @param {Lab} lab @param {Trials} trials */
export function exerciseView(lab, trials) {
  const { pmax1, pmax2, max_sweeps, start } = lab.setup;
  const n = Math.max(lab.patterns?.names.indexOf(start ?? "") ?? 0, 0) + 1;
  // This is code, where a comma separates arguments, so the decimals keep their point.
  const fields = Object.entries({ pmax1, pmax2, n, it: max_sweeps }).map(
    ([name, value], index) =>
      html`${index ? "," : ""}<label><input name=${name} inputmode="decimal" autocomplete="off" value=${value} .value=${String(value)} />${name}</label>`,
  );
  return html`<form @submit=${(/** @type {SubmitEvent} */ event) => call(lab, event)}>
    <fieldset class="hrec" ?disabled=${lab.readOnly}>
      <span class="call">hrec(y,${fields})</span>
      <span class="tools">
        <button>${_("Call")}</button>
        <button type="button" @click=${() => showTrials(lab, trials)}>
          ${_("Trials")} <span class="muted figures">${trials.list.length}</span>
        </button>
        ${iconButton("help", _("How we read the lab"), showReadings)}
      </span>
    </fieldset>
  </form>`;
}

/** Once a run moves, the form shows its values, whatever was typed and not called. @param {Lab} lab */
export function forgetUnusedValues(lab) {
  lab.own.addEventListener("snapshot", () => {
    const form = byId("exercise").querySelector("form");
    const isTyping = form?.querySelector("input:focus");
    if ((lab.own.playing || lab.own.time) && !isTyping) form?.reset();
  });
}

/** @param {Lab} lab @param {SubmitEvent} event */
async function call(lab, event) {
  event.preventDefault();
  const typed = new FormData(/** @type {HTMLFormElement} */ (event.target));
  /** @type {Record<string, number>} */
  const values = {};
  for (const [name, text] of typed) {
    values[name] = readNumber(name, String(text), { whole: name === "n" || name === "it" });
    if (Number.isNaN(values[name])) return;
  }
  const { pmax1, pmax2, n, it } = values;
  const names = lab.patterns?.names ?? [];
  for (const field of ["pmax1", "pmax2"]) {
    if (values[field] >= 0 && values[field] <= 1) continue;
    return toast(_("{field} must be from 0 to 1. For 25% noise, type 0.75.", { field }));
  }
  if (!(n - 1 in names))
    return toast(_("n must be a whole number from 1 to {last}.", { last: names.length }));
  if (!Number.isInteger(it) || it < 1) return toast(_("it must be a whole number, 1 or more."));
  const setup = {
    pmax1,
    pmax2,
    start: names[n - 1],
    max_sweeps: it,
    cue: null,
    seed: null,
    trial: 0,
  };
  if (!(await lab.change(setup)).ok) return;
  lab.dispatchEvent(new Event("call"));
  lab.session.play();
}
