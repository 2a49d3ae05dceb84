/** The table of trials, and how we read the lab's text. */

import { html } from "lit-html";
import { excelChoice, saveCsv } from "../shared/downloads.js";
import { _, number } from "../shared/i18n.js";
import { labData } from "../shared/lab.js";
import { url } from "../shared/page.js";
import { damageOf } from "../shared/run/recipe.js";
import { shortVerdict, stopOf, succeeded } from "../shared/run/verdict.js";
import { openDialog, toast } from "../shared/ui.js";

/** @import { Lab } from "../shared/lab.js" */
/** @import { Trial, Trials } from "./trials.js" */

/** All that it takes to make the run again, and how it ended. @param {Trial} trial @param {number} index */
function columnsOf({ recipe, verdict, query }, index) {
  const setup = { ...labData.defaults, ...recipe.setup };
  const damage = damageOf(recipe);
  const isNoise = setup.cue === null;
  return {
    number: index + 1,
    patterns: setup.patterns,
    pattern: setup.start ?? "",
    pmax1: isNoise ? setup.pmax1 : "",
    pmax2: isNoise ? setup.pmax2 : "",
    it: setup.max_sweeps,
    rule: setup.rule,
    seed: setup.seed ?? 0,
    by_hand: Number(damage === "hand"),
    damaged: verdict.damaged ?? "",
    flips: verdict.flips,
    sweeps: verdict.sweeps,
    verdict: verdict.kind,
    nearest: verdict.nearest ?? (verdict.kind === "inverse" ? "" : verdict.pattern),
    errors: verdict.errors ?? "",
    memory: verdict.pattern,
    stop: stopOf(verdict),
    damage,
    temperature: setup.temperature,
    cool_down: setup.cool_down,
    order: setup.order,
    threshold: setup.threshold,
    tie: setup.tie,
    self_connections: setup.self_connections,
    degree: setup.degree,
    off: setup.off.join(" "),
    trial: setup.trial,
    noise_seed: setup.noise_seed ?? "",
    edits: (recipe.edits?.length ?? 0) + (setup.checkpoint?.edits ?? 0),
    link: query ? `${location.origin}${url("/")}?${query}` : "",
  };
}

/** @param {Lab} lab @param {Trials} trials */
export function showTrials(lab, trials) {
  const dialog = openDialog(_("Your trials"), { wide: trials.list.length > 0 });
  const draw = () => dialog.show(trialsView(lab, trials, dialog.close));
  draw();
  trials.send().then(draw);
}

/** @param {Lab} lab @param {Trials} trials @param {() => void} close */
function trialsView(lab, trials, close) {
  const { list } = trials;
  if (!list.length) return html`<p>${_("None yet. Each run that ends is listed here.")}</p>`;

  /** @param {Trial} trial @param {number} index */
  const row = (trial, index) => {
    const { pattern, pmax1, pmax2, damage, damaged, flips, sweeps, seed } = columnsOf(trial, index);
    const replay = () => {
      close();
      lab.replay(trial.recipe);
    };
    const levels = `${number(Number(pmax1))} / ${number(Number(pmax2))}`;
    const noise = {
      noise: levels,
      rerun: `${levels} · ${_("same input")}`,
      cue: _("given start"),
      hand: _("by hand"),
    }[damage];
    const cells = [pattern, shortVerdict(trial.verdict), noise, damaged, flips, sweeps, seed];
    return html`<tr>
      <th scope="row"><button @click=${replay}>${_("Replay {number}", { number: index + 1 })}</button></th>
      ${cells.map((cell) => html`<td>${cell}</td>`)}
    </tr>`;
  };
  const save = (/** @type {Event} */ click) => {
    const rows = list.map(columnsOf);
    saveCsv(click, "trials.csv", [Object.keys(rows[0]), ...rows.map(Object.values)]);
  };
  const clear = async () => {
    if (!confirm(_("Forget all these trials?"))) return;
    const { error } = await trials.clear();
    if (error) toast(error.message);
    else close();
  };
  const recalled = list.filter(({ verdict }) => succeeded(verdict)).length;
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
  return html`<div class="row">
      <p style="flex: 1">${_("Recognised: {recalled} of {total}", { recalled, total: list.length })}</p>
      ${excelChoice()}
      <button @click=${save}>${_("Download CSV")}</button>
      <button class="danger" @click=${clear}>${_("Forget all")}</button>
    </div>
    <div class="table-scroll"><table style="white-space: nowrap">
      <thead><tr>${headings.map((heading) => html`<th scope="col">${heading}</th>`)}</tr></thead>
      <tbody>${list.map(row).reverse()}</tbody>
    </table></div>`;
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
