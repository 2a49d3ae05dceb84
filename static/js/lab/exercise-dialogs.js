/** The table of trials, and how we read the lab's text. */

import { html } from "lit-html";
import { _, number } from "../i18n.js";
import { shortVerdict } from "../run/verdict.js";
import { spreadsheet } from "../spreadsheet.js";
import { download, openDialog } from "../ui.js";
import { labData } from "./lab.js";

/** @import { Lab } from "./lab.js" */
/** @import { Trial, Trials } from "./trials.js" */

/** @param {Trial} trial */
function columnsOf({ number, recipe, verdict }) {
  const setup = { ...labData.defaults, ...recipe.setup };
  return {
    trial: number,
    patterns: setup.patterns,
    pattern: setup.start ?? "",
    pmax1: setup.pmax1,
    pmax2: setup.pmax2,
    it: setup.max_sweeps,
    rule: setup.rule,
    seed: setup.seed ?? 0,
    by_hand: Number(setup.cue !== null || Boolean(recipe.edits?.length)),
    damaged: verdict.damaged ?? "",
    flips: verdict.flips,
    sweeps: verdict.sweeps,
    verdict: verdict.kind,
    nearest: verdict.pattern,
    errors: verdict.errors ?? "",
  };
}

/** @param {Lab} lab @param {Trials} trials */
export function showTrials(lab, trials) {
  const dialog = openDialog(_("Your trials"), { wide: trials.list.length > 0 });
  const { list } = trials;
  if (!list.length)
    return dialog.show(html`<p>${_("None yet. Each run that ends is listed here.")}</p>`);

  /** @param {Trial} trial */
  const row = (trial) => {
    const { pattern, pmax1, pmax2, by_hand, damaged, flips, sweeps, seed } = columnsOf(trial);
    const replay = async () => {
      dialog.close();
      if ((await lab.load(trial.recipe)).ok) lab.session.play();
    };
    const noise = by_hand ? _("by hand") : `${number(pmax1)} / ${number(pmax2)}`;
    const cells = [pattern, shortVerdict(trial.verdict), noise, damaged, flips, sweeps, seed];
    return html`<tr>
      <th scope="row"><button @click=${replay}>${_("Replay {number}", { number: trial.number })}</button></th>
      ${cells.map((cell) => html`<td>${cell}</td>`)}
    </tr>`;
  };
  const save = () => {
    const rows = list.map(columnsOf);
    download("trials.csv", spreadsheet([Object.keys(rows[0]), ...rows.map(Object.values)]));
  };
  const clear = () => {
    if (!confirm(_("Forget all these trials?"))) return;
    trials.clear();
    lab.changed();
    dialog.close();
  };
  const recalled = list.filter(({ verdict }) => verdict.errors === 0).length;
  const headings = [
    _("Trial"),
    _("Pattern"),
    _("Result"),
    "pmax1 / pmax2",
    _("Damaged cells"),
    _("Flips"),
    _("Sweeps"),
    _("Seed"),
  ];
  dialog.show(html`<div class="row">
      <p style="flex: 1">${_("Recognised: {recalled} of {total}", { recalled, total: list.length })}</p>
      <button @click=${save}>${_("Download CSV")}</button>
      <button class="danger" @click=${clear}>${_("Forget all")}</button>
    </div>
    <div class="table-scroll"><table style="white-space: nowrap">
      <thead><tr>${headings.map((heading) => html`<th scope="col">${heading}</th>`)}</tr></thead>
      <tbody>${list.toReversed().map(row)}</tbody>
    </table></div>`);
}

export function showReadings() {
  const readings = {
    "y, n": _(
      "y holds the characters 0 1 2 3 4 6 . 9, in the order of hinit, and n counts them from 1: n = 4 is the digit 3. The lab’s text lists another eight, which are a set here too.",
    ),
    "pmax1, pmax2": _(
      "Each cell draws a number u from 0 to 1, and inverts if u ≥ pmax: pmax1 for ink, pmax2 for background. So 0.75 is 25% noise, 1 is none and 0 is all.",
    ),
    it: _("Hebb’s rule learns in one pass, so this limits the sweeps of recall instead."),
    [_("Order of updates")]: _(
      "Each sweep visits every neuron once, in a fresh random order. The run ends when a whole sweep changes nothing.",
    ),
    [_("Network")]: _(
      "The lab prints no bitmaps, rule or thresholds. We drew the characters, and use Hebb’s rule with θ = 0.",
    ),
  };
  openDialog(_("How we read the lab")).show(html`<dl class="readings">
    ${Object.entries(readings).map(([term, text]) => html`<dt>${term}</dt><dd>${text}</dd>`)}
  </dl>`);
}
