/** Run, pause, step and scrub. */

import { html, nothing } from "lit-html";
import { sliderField } from "../fields.js";
import { _, ngettext } from "../i18n.js";
import { icon, iconButton } from "../ui.js";

/** @import { Lab } from "./lab.js" */

const INSTANT = 1_000_000;
const SPEEDS = [1, 2, 5, 10, 20, 50, 200, 2000, INSTANT];

/** @param {Lab} lab */
export function transportView(lab) {
  const { store, session } = lab;
  const over = store.verdict !== null;
  const atStart = store.seq === 0 && store.time === lab.setup.since;
  const stepping = !lab.hidden.has("steps");
  const step = (/** @type {string} */ unit) => over || session.send("step", { unit });
  const backward = [
    iconButton("start", _("Back to the start"), () => lab.seek(0), atStart),
    iconButton("back", _("Back one flip"), () => lab.seek(Math.max(store.seq - 1, 0)), atStart),
  ];
  const forward = html`${iconButton("forward", _("Forward one flip"), () => step("flip"), over)}
    <button aria-disabled=${over || lab.readOnly} @click=${() => step("update")}
      title=${_("Update the next neuron, whether it flips or stays")}>${_("One neuron")}</button>`;
  return html`<fieldset ?disabled=${lab.readOnly}>
    <div class="transport">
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
  const again = async () => (await lab.act("perturb", { pmax1, pmax2 })).ok && session.play();
  return button("again", _("New noise"), again);
}

/** @param {Lab} lab */
function scrubber(lab) {
  const { seq, time, cells, length, playing } = lab.store;
  const sweep = Math.ceil(time / cells.length);
  // While it plays, flips that have been received but not yet shown are not counted.
  const total = playing ? Math.max(seq, lab.store.snapshot?.length ?? 0) : length;
  return sliderField({
    label: _("Flip {seq} of {total}", { seq, total }),
    reading: _("sweep {sweep}", { sweep }),
    value: seq,
    max: total,
    set: (value) => lab.seek(value),
  });
}

/** @param {Lab} lab */
function speedSlider(lab) {
  const { session, store } = lab;
  const { speed } = session;
  return sliderField({
    label: _("Speed"),
    reading: speed >= INSTANT ? _("instant") : ngettext("{n} flip/s", "{n} flips/s", speed),
    value: SPEEDS.findIndex((each) => each >= speed),
    max: SPEEDS.length - 1,
    set: async (index) => {
      session.speed = SPEEDS[index];
      lab.changed();
      if (!store.playing) return;
      // Pausing first keeps a run that has just ended on the server from starting over.
      await session.pause();
      if (!store.verdict) session.play();
    },
  });
}
