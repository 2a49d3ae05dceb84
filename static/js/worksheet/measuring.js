/** Measuring many trials at one noise, while the grid shows one of them. */

import { html, nothing } from "lit-html";
import { choiceField, sliderField } from "../shared/fields.js";
import { _, number, percent } from "../shared/i18n.js";
import { latestOnly } from "../shared/ui.js";
import { measurements, recallPlot, seriesName } from "./plots.js";

/** @import { Lab } from "../shared/lab.js" */
/** @import { Sheet } from "./sheet.js" */

/** @type {Map<string, {series: string, noise: number}>} Where each task's controls stand. */
const settings = new Map();

const showSample = latestOnly(
  (/** @type {Lab} */ lab, /** @type {string} */ series, /** @type {number} */ noise) => {
    const pmax = (100 - noise) / 100;
    const [pmax1, pmax2] = [series === "background" ? 1 : pmax, series === "ink" ? 1 : pmax];
    return lab.session.send("perturb", { pmax1, pmax2, seed: lab.setup.seed });
  },
);

/** @param {Sheet} sheet */
export function measuringView(sheet) {
  const { task, lab } = sheet;
  const offer = task?.given.measure;
  if (!task || !offer) return nothing;
  const { series, noise } = settings.get(task.id) ?? {
    series: offer.series[0],
    noise: offer.noise,
  };
  /** @param {string} series @param {number} noise */
  const set = async (series, noise) => {
    settings.set(task.id, { series, noise });
    sheet.changed();
    await showSample(lab, series, noise);
    return { ok: true };
  };
  const choices = Object.fromEntries(offer.series.map((name) => [name, seriesName(name)]));
  const readings = offer.series.flatMap((name) =>
    measurements(task, name).map(({ x, y }) => {
      const where = offer.series.length > 1 ? `${seriesName(name)} ` : "";
      return html`<li>${where}${percent(x)} → <strong>${percent(y, 1)}</strong></li>`;
    }),
  );
  return html`<fieldset class="stack tight" ?disabled=${lab.readOnly || sheet.state?.closed !== null}>
    <h2>${_("Measure many trials")}</h2>
    ${offer.series.length > 1 ? choiceField(_("Put the noise on"), series, choices, (name) => set(name, noise)) : nothing}
    ${sliderField({
      label: _("Noise"),
      reading: `${percent(noise / 100)} · pmax = ${number(1 - noise / 100, 2)}`,
      value: noise,
      max: 100,
      set: (value) => set(series, value),
    })}
    <button id="measure" aria-disabled=${sheet.busy} @click=${() => sheet.busy || sheet.measure(series, noise)}>
      <strong>${_("Run {trials} trials", { trials: offer.trials })}</strong>
    </button>
    <ul class="measurements small figures" aria-live="polite">${readings}</ul>
    ${recallPlot(task, 326)}
  </fieldset>`;
}
