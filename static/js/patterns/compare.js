/** The same cue, and the same order of updates, under every rule. */

import { html, nothing } from "lit-html";
import { sliderField } from "../shared/fields.js";
import { _, ngettext, number } from "../shared/i18n.js";
import { labData } from "../shared/lab.js";
import { countOnes, differences, picture } from "../shared/picture.js";
import { shortVerdict, succeeded } from "../shared/run/verdict.js";
import { iconButton } from "../shared/ui.js";
import { askServer } from "./ask.js";
import { openLabDialog } from "./dialog.js";

/** @import { Lab } from "../shared/lab.js" */
/** @import { Answer } from "../shared/socket.js" */

const REPLAY_MS = 2500;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** @param {Lab} lab */
export async function openCompare(lab) {
  const { snapshot } = lab.own;
  if (!snapshot) return;
  const dialog = openLabDialog(lab, "network", _("The same cue under every rule"), {
    onChange: () => draw(),
  });
  const { cue, original } = snapshot;
  /** @type {Map<string, Answer>} */
  const results = new Map();
  /** The updates shown so far. All the runs keep the same time. */
  let time = Infinity;
  let frame = 0;
  let asking = "";
  const lastFlip = () =>
    Math.max(0, ...[...results.values()].map(({ times }) => times?.at(-1) ?? 0));

  /** @param {number} updates */
  const show = (updates) => {
    cancelAnimationFrame(frame);
    time = updates;
    draw();
  };
  const replay = (began = performance.now()) => {
    const share = (performance.now() - began) / REPLAY_MS;
    show(share < 1 ? Math.floor(share * lastFlip()) : Infinity);
    if (share < 1 && dialog.element.open) frame = requestAnimationFrame(() => replay(began));
  };

  /** @param {string} rule */
  const tile = (rule) => {
    const { title, summary } = labData.rules[rule];
    const result = results.get(rule);
    const take = async () => {
      dialog.close();
      if ((await lab.load({ setup: result?.setup })).ok) lab.session.play();
    };
    const waiting = html`<p class="small muted">${result?.error?.message ?? _("One moment…")}</p>
      ${rule === asking && lab.session.training !== null ? html`<progress aria-label=${_("Training the network…")} value=${lab.session.training || nothing}></progress>` : nothing}`;
    return html`<li class=${rule === lab.setup.rule ? "present" : ""} data-rule=${rule}>
      <h3 title=${summary}>${title}</h3>
      ${result?.ok ? runView(result, snapshot, time) : waiting}
      <button ?hidden=${!result?.ok} aria-label=${`${title}: ${_("Run in the lab")}`} @click=${take}>${_("Run in the lab")}</button>
    </li>`;
  };
  const draw = () => {
    /** @param {string} bits @param {string} label */
    const figure = (bits, label) =>
      html`<figure>${picture(bits, snapshot)}<figcaption>${label}</figcaption></figure>`;
    const shown = Math.min(time, lastFlip());
    dialog.show(html`<div class="compare-top">
        <div class="triptych">${original ? figure(original, _("Original")) : nothing}${figure(cue, original ? _("Perturbed") : _("Cue"))}</div>
        <div class="stack tight">
          <p class="small muted">${_("Only the learning rule differs. Crosses mark the cells that end up wrong.")}</p>
          <div class="spread">
            ${iconButton("again", _("Replay"), () => replay())}
            ${sliderField({ label: _("Sweeps"), reading: number(shown / cue.length, 2), value: shown, max: lastFlip(), set: show })}
          </div>
        </div>
      </div>
      <ul class="compare">${Object.keys(labData.rules).map(tile)}</ul>`);
  };

  draw();
  // One at a time, so that a slow rule delays no other, and closing the dialog ends the work.
  for (const rule of Object.keys(labData.rules)) {
    if (!dialog.element.open) return;
    asking = rule;
    results.set(rule, await askServer(lab, "compare", { rule }));
    lab.session.training = null;
    lab.changed();
    show(Infinity);
  }
  if (!reducedMotion.matches) replay();
}

/** @param {Answer} result @param {import("../shared/run/types.js").Snapshot} snapshot @param {number} time */
function runView({ cue, neurons, times, verdict, stable }, snapshot, time) {
  const cells = Uint8Array.from(cue, Number);
  let flips = 0;
  while (flips < neurons.length && times[flips] <= time) cells[neurons[flips++]] ^= 1;
  const state = cells.join("");
  const ended = flips === neurons.length;
  const marks = ended && snapshot.original ? differences(state, snapshot.original) : "";
  const success = verdict && succeeded(verdict);
  const words = verdict ? shortVerdict(verdict) : _("Still changing");
  return html`${picture(state, snapshot, { marks })}
    <p class="small ending">
      ${ended ? html`<strong class=${success ? "good" : "bad"}>${success ? "✓" : "✕"} ${words}</strong>` : _("Running…")}
    </p>
    <p class="small muted figures">
      ${ngettext("{n} flip", "{n} flips", flips)}<br />
      ${_("Fixed points: {holds} of {total}", { holds: countOnes(stable), total: stable.length })}
    </p>`;
}
