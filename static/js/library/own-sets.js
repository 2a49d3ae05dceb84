/** The sets that this browser has made. The server keeps their cells, and this keeps the way back. */

import { _ } from "../i18n.js";
import { page, recall, remember } from "../page.js";

/** @import { Setup } from "../run/types.js" */
/**
 * `earlier` has the ids from which it was edited, so that it can follow an Undo.
 * @typedef {{title: string, patterns: string, off: number[], earlier: string[]}} OwnSet
 */

const KEY = "own sets";
const MOST_EARLIER = 100;

let lastShown = "";

/** @returns {OwnSet[]} */
export function ownSets() {
  return recall(localStorage, KEY) ?? [];
}

/** @param {string} id */
export function ownSet(id) {
  return ownSets().find((set) => set.patterns === id);
}

/** What to call the set that a setup uses. @param {{patterns?: string, off?: number[]}} setup */
export function setTitle({ patterns = "lab" }) {
  const { presets } = page.data.lab ?? page.data;
  const other = patterns.startsWith("random-") ? _("Random patterns") : _("A shared set");
  return presets[patterns] ?? ownSet(patterns)?.title ?? other;
}

/** Change a set's entry, or with null forget it. @param {string} id @param {Partial<OwnSet> | null} change */
export function updateOwnSet(id, change) {
  const sets = ownSets().flatMap((set) =>
    set.patterns !== id ? set : change ? { ...set, ...change } : [],
  );
  remember(localStorage, KEY, sets);
}

/**
 * Note a set that the student made. It takes the place of the one it was edited from.
 * @param {Pick<Setup, "patterns" | "off">} made @param {string | null} from @param {string} [title]
 */
export function keepOwnSet({ patterns, off }, from, title) {
  if (patterns === from || ownSet(patterns)) return;
  const before = from ? ownSet(from) : undefined;
  if (before) {
    const earlier = [...before.earlier, before.patterns].slice(-MOST_EARLIER);
    return updateOwnSet(before.patterns, { patterns, off, earlier });
  }
  const sets = ownSets();
  const taken = sets.map((set) => set.title);
  title ??= firstFree((number) => _("My set {number}", { number }), taken);
  remember(localStorage, KEY, [...sets, { title, patterns, off, earlier: [] }]);
}

/** Keep the list true to what the lab shows, through Undo and switches. @param {Setup} setup */
export function followSetup({ patterns, off }) {
  const [shown, left] = [ownSet(patterns), ownSet(lastShown)];
  if (shown) {
    if (shown.off.join() !== off.join()) updateOwnSet(patterns, { off });
  } else if (left?.earlier.includes(patterns)) {
    const earlier = [...left.earlier, lastShown].slice(-MOST_EARLIER);
    updateOwnSet(lastShown, { patterns, off, earlier });
  }
  lastShown = patterns;
}

/** @param {(number: number) => string} nameFor @param {string[]} taken */
export function firstFree(nameFor, taken) {
  const used = new Set(taken);
  let number = 1;
  while (used.has(nameFor(number))) number++;
  return nameFor(number);
}
