/** Which memories are fixed points, as the lab's panel and the editor both show it. */

import { html, nothing } from "lit-html";
import { _, ngettext } from "../shared/i18n.js";
import { countOnes, picture } from "../shared/picture.js";
import { lazyDialog } from "./lazy-dialog.js";

/** @import { Lab } from "../shared/lab.js" */
/** @import { PatternSet } from "../shared/run/patterns.js" */

/** @type {WeakMap<PatternSet, unknown[]>} */
const thumbnails = new WeakMap();

/** @param {Lab} lab @param {string} name */
export async function openDiagnosis(lab, name) {
  (await lazyDialog(() => import("./diagnosis.js")))?.showDiagnosis(lab, name);
}

/** Each stored pattern's name, and whether it is a fixed point. @param {Lab} lab */
export function stabilityByName(lab) {
  const { names = [] } = lab.patterns ?? {};
  const stable = lab.store.snapshot?.stable ?? "";
  return new Map(lab.stored.map((index, place) => [names[index], stable[place] === "1"]));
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
