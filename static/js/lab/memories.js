/** The stored patterns, and whether each is a fixed point. */

import { html, nothing } from "lit-html";
import { _, ngettext } from "../i18n.js";
import { memoryTools } from "../library/tools.js";
import { countOnes, picture } from "../picture.js";
import { choiceField } from "./fields.js";
import { labData } from "./lab.js";

/** @import { Lab } from "./lab.js" */

// Beyond this many, the rest are chosen by name: a thousand pictures would slow every click.
const MOST_PICTURES = 64;

/** @type {WeakMap<object, unknown[]>} */
const thumbnails = new WeakMap();

/** @param {Lab} lab @param {string} name */
export async function openDiagnosis(lab, name) {
  (await import("./diagnosis.js")).showDiagnosis(lab, name);
}

/** Each stored pattern's name, and whether it is a fixed point. @param {Lab} lab */
export function stabilityByName(lab) {
  const { names = [] } = lab.patterns ?? {};
  const stable = lab.store.snapshot?.stable ?? "";
  return new Map(lab.stored.map((index, place) => [names[index], stable[place] === "1"]));
}

/** @param {Lab} lab */
export function memoriesView(lab) {
  const { patterns, setup } = lab;
  const sets = { ...labData.presets };
  sets[setup.patterns] ??= setup.patterns.startsWith("random-")
    ? _("Random patterns")
    : _("Your own set");
  const chooseSet = (/** @type {string} */ name) =>
    lab.change({ patterns: name, off: [], start: null, cue: null });
  return html`<fieldset class="stack tight" ?disabled=${lab.readOnly}>
    <h2>${_("Memories")}</h2>
    ${choiceField(_("Set of patterns"), setup.patterns, sets, chooseSet, true)}
    ${patterns ? gallery(lab, patterns) : html`<p class="muted">${_("One moment…")}</p>`}
    ${memoryTools(lab)}
  </fieldset>`;
}

/** @param {Lab} lab @param {import("../run/patterns.js").PatternSet} patterns */
function gallery(lab, patterns) {
  const { start } = lab.setup;
  const stability = stabilityByName(lab);
  const choose = (/** @type {string} */ name) => lab.change({ start: name, cue: null });
  const pictures =
    thumbnails.get(patterns) ??
    patterns.bits.slice(0, MOST_PICTURES).map((bits) => picture(bits, patterns));
  thumbnails.set(patterns, pictures);

  const buttons = pictures.map((thumbnail, index) => {
    const name = patterns.names[index];
    const stable = stability.get(name);
    const stored = stable !== undefined;
    const status = stored
      ? stable
        ? _("a fixed point")
        : _("not a fixed point")
      : _("not stored");
    return html`<button class="quiet ${stored ? "" : "off"}" aria-pressed=${name === start}
      aria-label="${name}, ${status}" title="${name}: ${status}" @click=${() => choose(name)}>
      ${thumbnail}
      <span class="name">
        ${stored ? html`<b class=${stable ? "good" : "bad"}>${stable ? "✓" : "✕"}</b>` : nothing} ${name}
      </span>
    </button>`;
  });
  const byName = () =>
    choiceField(
      _("Start from"),
      start ?? "",
      Object.fromEntries(patterns.names.map((name) => [name, name])),
      choose,
    );
  return html`<div class="memories">${buttons}</div>
    ${patterns.names.length > MOST_PICTURES ? byName() : nothing} ${summary(lab, stability)}`;
}

/** @param {Lab} lab @param {Map<string, boolean>} stability */
function summary(lab, stability) {
  const { stable = "", learnt = true } = lab.store.snapshot ?? {};
  const failing = stable.length - countOnes(stable);
  const unfinished = learnt ? "" : _("Training stopped at its limit, unfinished.");
  if (!failing) {
    return html`<p class="small muted"><b class="good">✓</b> ${_("Each is a fixed point: left alone, it stays.")} ${unfinished}</p>`;
  }
  const start = lab.setup.start ?? "";
  const name =
    stability.get(start) === false ? start : [...stability].find(([, holds]) => !holds)?.[0];
  return html`<p class="notice problem">
    ${ngettext("{n} of {total} is not a fixed point.", "{n} of {total} are not fixed points.", failing, { total: stable.length })}
    ${unfinished}
    <button class="link" @click=${() => openDiagnosis(lab, name ?? "")}>${_("Why?")}</button>
  </p>`;
}
