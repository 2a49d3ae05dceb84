/** The stored patterns, and whether each is a fixed point. */

import { html, nothing, render } from "lit-html";
import { ownSets, setupFor } from "../patterns/own-sets.js";
import { setChoice } from "../patterns/set-choice.js";
import { memoryTools, ruleOffer } from "../patterns/tools.js";
import { choiceField } from "../shared/fields.js";
import { _, ngettext } from "../shared/i18n.js";
import { moveInToolbar } from "../shared/keyboard.js";
import { lazily } from "../shared/lazy.js";
import { byId } from "../shared/page.js";
import { countOnes, picture } from "../shared/picture.js";

/** @import { Choice } from "../patterns/set-choice.js" */
/** @import { PatternSet } from "../shared/run/patterns.js" */
/** @import { Lab } from "./lab.js" */

// Beyond this many, the rest are chosen by name: a thousand pictures would slow every click.
const MOST_PICTURES = 64;
const MOST_CELLS = 50_000;
const FEW = 8;

/** @type {WeakMap<PatternSet, unknown[]>} */
const thumbnails = new WeakMap();
let revealed = "";
/** @type {Lab | undefined} */
let shownLab;
ownSets.addEventListener("load", () => shownLab && redrawMemories(shownLab));

/** @param {Lab} lab @param {string} name */
export async function openDiagnosis(lab, name) {
  (await lazily(() => import("./diagnosis.js")))?.showDiagnosis(lab, name);
}

/** Each stored pattern's name, and whether it is a fixed point. @param {Lab} lab */
export function stabilityByName(lab) {
  const { names = [] } = lab.patterns ?? {};
  const stable = lab.store.snapshot?.stable ?? "";
  return new Map(lab.stored.map((index, place) => [names[index], stable[place] === "1"]));
}

/** For changes that the lab knows nothing of, such as a set's title. @param {Lab} lab */
export function redrawMemories(lab) {
  render(memoriesView(lab), byId("memories"));
}

/** @param {Lab} lab */
export function memoriesView(lab) {
  const { patterns, setup } = lab;
  shownLab = lab;
  const chooseSet = (/** @type {Choice} */ set) =>
    lab.change({ ...setupFor(set, lab.hidden), start: null, cue: null });
  return html`<fieldset class="stack tight" ?disabled=${lab.readOnly}>
    <h2>${_("Memories")}</h2>
    ${setChoice(_("Set of patterns"), setup, chooseSet, { labelHidden: true })}
    ${patterns ? gallery(lab, patterns) : html`<p class="muted">${_("One moment…")}</p>`}
    ${ruleOffer(lab)} ${memoryTools(lab)}
  </fieldset>`;
}

/**
 * @param {PatternSet} patterns @param {number} index
 * @param {boolean | undefined} stable undefined if the pattern is not stored
 * @param {boolean} pressed @param {() => unknown} action
 * @param {boolean} [tabStop] false for those that are reached by arrow keys
 */
export function memoryButton(patterns, index, stable, pressed, action, tabStop = true) {
  const pictures = thumbnails.get(patterns) ?? [];
  thumbnails.set(patterns, pictures);
  pictures[index] ??= picture(patterns.bits[index], patterns);
  const name = patterns.names[index];
  const stored = stable !== undefined;
  const status = stored ? (stable ? _("a fixed point") : _("not a fixed point")) : _("not stored");
  return html`<button class="quiet ${stored ? "" : "off"}" aria-pressed=${pressed} tabindex=${tabStop ? 0 : -1}
    aria-label="${name}, ${status}" title="${name}: ${status}" @click=${action}>
    ${pictures[index]}
    <span class="name">
      ${stored ? html`<b class=${stable ? "good" : "bad"}>${stable ? "✓" : "✕"}</b>` : nothing} ${name}
    </span>
  </button>`;
}

/** @param {Lab} lab @param {PatternSet} patterns */
function gallery(lab, patterns) {
  const { names, rows, cols } = patterns;
  const start = lab.setup.start ?? "";
  const stability = stabilityByName(lab);
  const choose = (/** @type {string} */ name) => lab.change({ start: name, cue: null });
  const page = Math.min(MOST_PICTURES, Math.floor(MOST_CELLS / (rows * cols) / 4) * 4);
  const place = Math.max(names.indexOf(start), 0);
  const first = place - (place % page);
  const buttons = names
    .slice(first, first + page)
    .map((name, offset) =>
      memoryButton(
        patterns,
        first + offset,
        stability.get(name),
        name === start,
        () => choose(name),
        first + offset === place,
      ),
    );
  const byName = () =>
    choiceField(
      _("Start from"),
      start,
      Object.fromEntries(names.map((name) => [name, name])),
      choose,
    );
  if (start !== revealed) queueMicrotask(() => revealPressed(byId("memories")));
  revealed = start;
  return html`<div class="memories ${names.length > FEW ? "many" : ""}" role="toolbar" aria-label=${_("Start from")}
      tabindex=${lab.readOnly ? 0 : nothing} @keydown=${moveInToolbar}>${buttons}</div>
    ${names.length > page ? byName() : nothing} ${summary(lab, stability, start)}`;
}

/** Scroll a gallery, and nothing around it, to its chosen memory. @param {Element} around */
export function revealPressed(around) {
  const button = around.querySelector('.memories > [aria-pressed="true"]');
  const gallery = button?.parentElement;
  if (!button || !gallery) return;
  const [inner, outer] = [button.getBoundingClientRect(), gallery.getBoundingClientRect()];
  gallery.scrollTop +=
    Math.min(inner.top - outer.top, 0) + Math.max(inner.bottom - outer.bottom, 0);
}

/**
 * @param {Lab} lab @param {Map<string, boolean>} stability
 * @param {string} chosen the memory to explain, if it is one of those that fail
 */
export function summary(lab, stability, chosen) {
  const { stable = "", learnt = true } = lab.store.snapshot ?? {};
  const failing = stable.length - countOnes(stable);
  const unfinished = learnt ? "" : _("Training stopped at its limit, unfinished.");
  if (!failing) {
    return html`<p class="small muted"><b class="good">✓</b> ${_("Each is a fixed point: left alone, it stays.")} ${unfinished}</p>`;
  }
  const name =
    stability.get(chosen) === false ? chosen : [...stability].find(([, holds]) => !holds)?.[0];
  return html`<p class="notice problem">
    ${ngettext("{n} of {total} is not a fixed point.", "{n} of {total} are not fixed points.", failing, { total: stable.length })}
    ${unfinished}
    <button class="link" @click=${() => openDiagnosis(lab, name ?? "")}>${_("Why?")}</button>
  </p>`;
}
