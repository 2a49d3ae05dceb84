/** Run, pause, step and scrub. */

import { html, nothing } from "lit-html";
import { sliderField } from "../shared/fields.js";
import { _, ngettext } from "../shared/i18n.js";
import { icon, iconButton } from "../shared/ui.js";

/** @import { Lab } from "../shared/lab.js" */

const INSTANT = 1_000_000;
const SPEEDS = [1, 2, 5, 10, 20, 50, 200, 2000, INSTANT];

/** @param {Lab} lab */
export function playbackView(lab) {
  const { store, session } = lab;
  const over = store.verdict !== null;
  const { since, checkpoint, order } = lab.setup;
  const atLogStart = store.seq === 0 && store.time === since;
  const stepping = !lab.hidden.has("steps");
  const together = order === "synchronous";
  const step = (/** @type {string} */ unit) => over || session.send("step", { unit });
  // A very long run has forgotten its first flips, so it has to begin anew.
  const toStart = () => (checkpoint ? lab.change({}) : lab.seek(0));
  const back = () => lab.seek(stopsOf(lab).findLast((seq) => seq < store.seq) ?? 0);
  const backward = [
    iconButton("start", _("Back to the start"), toStart, atLogStart && !checkpoint),
    iconButton("back", together ? _("Back one sweep") : _("Back one flip"), back, atLogStart),
  ];
  const [update, meaning] = together
    ? [_("One sweep"), _("Update all the neurons at once")]
    : [_("One neuron"), _("Update the next neuron, whether it flips or stays")];
  const forward = html`${together ? nothing : iconButton("forward", _("Forward one flip"), () => step("flip"), over)}
    <button aria-disabled=${over || lab.readOnly} @click=${() => step("update")} title=${meaning}>${update}</button>`;
  return html`<fieldset ?disabled=${lab.readOnly}>
    <div class="playback">
      ${stepping ? backward : nothing} ${mainButton(lab)} ${stepping ? forward : nothing}
    </div>
    <div class="sliders">
      <fieldset ?disabled=${!stepping}>${scrubber(lab)}</fieldset>
      ${speedSlider(lab)}
    </div>
  </fieldset>`;
}

/** @param {Lab} lab */
function mainButton(lab) {
  const { store, session } = lab;
  const { pmax1, pmax2, cue } = lab.setup;
  /** @param {Parameters<typeof icon>[0]} symbol @param {string} label @param {() => unknown} action */
  const button = (symbol, label, action) =>
    html`<button class="primary" id="run" @click=${action}>${icon(symbol)}${label}</button>`;
  if (store.playing) return button("pause", _("Pause"), () => session.pause());
  if (!store.verdict) return button("play", _("Run"), () => session.play());
  const byNoise = cue === null && pmax1 + pmax2 < 2 && !lab.hidden.has("noise");
  if (!byNoise) return button("again", _("Replay"), () => session.play());
  const again = () => lab.act("perturb", { pmax1, pmax2, speed: session.speed });
  return button("again", _("New noise"), again);
}

/** The values of `seq` at which the run can stand: no synchronous step is split. @param {Lab} lab */
function stopsOf({ store }) {
  const { seq, length, playing, log } = store;
  // While it plays, flips that have been received but not yet shown are not counted.
  const total = playing ? Math.max(seq, store.snapshot?.length ?? 0) : length;
  const stops = [0];
  for (let flips = 1; flips <= total; flips++) {
    const time = log.times[flips];
    if (flips === total || time === undefined || time !== log.times[flips - 1]) stops.push(flips);
  }
  return stops;
}

/** @param {Lab} lab */
function scrubber(lab) {
  const { seq, time, cells } = lab.store;
  const stops = stopsOf(lab);
  const before = lab.setup.checkpoint?.flips ?? 0;
  return sliderField({
    label: _("Flip {seq} of {total}", { seq: before + seq, total: before + (stops.at(-1) ?? 0) }),
    reading: _("sweep {sweep}", { sweep: Math.ceil(time / cells.length) }),
    value: stops.findLastIndex((stop) => stop <= seq),
    max: stops.length - 1,
    set: (index) => lab.seek(stops[index]),
  });
}

/** @param {Lab} lab */
function speedSlider(lab) {
  const { session } = lab;
  const { speed } = session;
  return sliderField({
    label: _("Speed"),
    reading: speed >= INSTANT ? _("instant") : ngettext("{n} flip/s", "{n} flips/s", speed),
    value: SPEEDS.findIndex((each) => each >= speed),
    max: SPEEDS.length - 1,
    set: (index) => {
      session.setSpeed(SPEEDS[index]);
      lab.changed();
    },
  });
}
