/** The one way in which a set of one's own changes: save its next version, then show it. */

import { _ } from "../shared/i18n.js";
import { labData } from "../shared/lab.js";
import { patternSet } from "../shared/run/patterns.js";
import { toast, workQueue } from "../shared/ui.js";
import {
  changedElsewhere,
  firstFree,
  loadSets,
  markOpen,
  openSet,
  ownSets,
  sameMemories,
  saveSet,
  setsReady,
  setupFor,
} from "./own-sets.js";

/** @import { Lab } from "../shared/lab.js" */
/** @import { Recipe, Setup } from "../shared/run/types.js" */
/** @import { Answer } from "../shared/socket.js" */
/** @import { Memories, OwnSet } from "./own-sets.js" */
/**
 * "new" starts another set. "add" makes sense for any version of the open set, and "alter" only
 * for the version that the student saw.
 * @typedef {"new" | "add" | "alter"} Kind
 */

const MOST_UNDO = 100;

export const inTurn = workQueue(setsReady);
/** @type {{recipe: Recipe, before?: OwnSet, after?: OwnSet, shown: Memories}[]} */
let undoable = [];
/** How often the lab has had to move on to a newer version. */
export let catchUps = 0;

/**
 * Changes wait their turn, since each begins from the result of the one before.
 * @param {Lab} lab @param {Kind} kind
 * @param {() => Answer | Promise<Answer>} propose answers with the changes to the lab's `setup`,
 *   and perhaps a `title`, or `savesRule` to save the rule in force. It is asked again if the set
 *   turns out to have a newer version.
 * @returns {Promise<Answer>}
 */
export function changeSet(lab, kind, propose) {
  const seen = catchUps;
  return inTurn(async () => {
    for (;;) {
      if (lab.readOnly) return { ok: false };
      if (kind !== "new" && isBehind(lab)) {
        if (await catchUp(lab)) continue;
        return { ok: false };
      }
      if (kind === "alter" && catchUps !== seen) return overtaken();
      // The list may be read again, or the run replaced, while the proposal is being made.
      const base = { setup: lab.setup, recipe: lab.own.recipe, set: openSet(lab.setup) };
      const proposal = await propose();
      const answer = proposal.ok ? await saveAndShow(lab, kind, base, proposal) : proposal;
      if (answer.error?.code !== "stale" || !(await loadSets()).ok) return answer;
    }
  });
}

/** The editor works on the newest version, whichever a replay has left in the lab. @param {Lab} lab */
export function showNewest(lab) {
  return inTurn(() => catchUp(lab));
}

/**
 * The open set, once the changes under way are saved. The click that asks for it may itself have
 * made one, by leaving a field.
 * @param {Lab} lab
 */
export function savedSet(lab) {
  return inTurn(async () => openSet(lab.setup));
}

/** @param {Lab} lab */
export function canUndo({ setup }) {
  const last = undoable.at(-1);
  return Boolean(last && sameMemories(last.shown, setup) && last.after?.id === openSet(setup)?.id);
}

/** Take back the last change. In the set's history, that is one more version. @param {Lab} lab */
export function undoChange(lab) {
  return inTurn(async () => {
    const last = undoable.at(-1);
    if (!last || !canUndo(lab)) return;
    let { before, recipe } = last;
    const open = openSet(lab.setup);
    if (open && before?.id === open.id) {
      const { error, set } = changedElsewhere(open) ? overtaken() : await saveSet(open, before);
      if (error?.code === "stale") await loadSets();
      if (error) return toast(error.message);
      before = /** @type {OwnSet} */ (set);
      recipe = { ...recipe, setup: { ...recipe.setup, patterns: before.patterns } };
    }
    undoable.pop();
    if (before) markOpen(before);
    await show(lab, "restore", recipe);
  });
}

/** @returns {Answer} */
function overtaken() {
  const message = _("This set has changed elsewhere. Look at it, and make your change again.");
  return { ok: false, error: { code: "stale", message } };
}

/** @param {Lab} lab */
function isBehind({ setup }) {
  const set = openSet(setup);
  return set && (changedElsewhere(set) || !sameMemories(set, setup));
}

/** Returns whether the lab now shows the newest version, or no set of one's own. @param {Lab} lab */
async function catchUp(lab) {
  const set = openSet(lab.setup);
  if (!set || !isBehind(lab)) return true;
  if (changedElsewhere(set)) undoable = [];
  if (!sameMemories(set, lab.setup)) {
    catchUps++;
    toast(_("This is the newest version of “{title}”.", { title: set.title }));
  }
  const start = lab.setup.start ?? "";
  const isGone = start && !(await patternSet(set.patterns))?.names.includes(start);
  markOpen(set);
  const setup = { ...setupFor(set, lab.hidden), start: isGone ? null : start };
  return show(lab, "change", { setup });
}

/**
 * @param {Lab} lab @param {Kind} kind
 * @param {{setup: Setup, recipe: Recipe, set?: OwnSet}} base what the proposal began from
 * @param {Answer} proposal @returns {Promise<Answer>}
 */
async function saveAndShow(
  lab,
  kind,
  { setup, recipe, set },
  { setup: proposed, title, savesRule },
) {
  /** @type {Partial<Setup>} */
  const changes = { ...proposed };
  const next = { ...setup, ...changes };
  let before = set;
  /** @type {OwnSet | undefined} */
  let after;
  // Switching a preset's memories on and off is a setting of the run, and makes no set.
  if (kind === "new" || before || next.patterns !== setup.patterns) {
    patternSet(next.patterns); // fetched while the set is saved
    if (kind !== "new" && !before) {
      const copy = await saveSet(undefined, { ...setup, title: freeTitle() });
      if (!copy.ok) return copy;
      before = copy.set;
    }
    const replaced = kind === "new" ? undefined : before;
    // The rule in force may be only a replayed trial's, or one that is being tried out.
    const { rule, degree } = replaced?.rule && !savesRule && !changes.rule ? replaced : next;
    const named = replaced && !title ? replaced.title : freeTitle(title, replaced);
    const saved = await saveSet(replaced, { ...next, rule, degree, title: named });
    if (!saved.ok) return saved;
    after = /** @type {OwnSet} */ (saved.set);
    markOpen(after);
    changes.patterns = after.patterns;
  }
  undoable = [...undoable.slice(1 - MOST_UNDO), { recipe, before, after, shown: after ?? next }];
  if (proposed) return { ok: await show(lab, "change", { setup: changes }) };
  // A new title, for one, leaves the run as it is.
  lab.changed();
  return { ok: true };
}

/**
 * A saved version must reach the lab, so this waits out a lost connection.
 * @param {Lab} lab @param {"change" | "restore"} event @param {{setup: Partial<Setup>}} message
 */
async function show(lab, event, message) {
  // With the pictures fetched first, the page never shows a gap.
  await patternSet(message.setup.patterns ?? labData.defaults.patterns);
  const { ok } = await lab.act(event, message, "deliver");
  await patternSet(lab.setup.patterns);
  lab.changed();
  return ok;
}

/** A title that no other set has. @param {string} [wanted] @param {OwnSet} [own] */
function freeTitle(wanted, own) {
  const taken = ownSets.list.filter(({ id }) => id !== own?.id).map((set) => set.title);
  if (!wanted) return firstFree((number) => _("My set {number}", { number }), taken);
  return firstFree((number) => (number > 1 ? `${wanted.slice(0, 54)} (${number})` : wanted), taken);
}
