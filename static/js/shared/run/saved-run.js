/** What a tab keeps of its lab, so that a reload, Back or a change of language loses nothing. */

import { tabStorage } from "../storage.js";

/** @import { Recipe } from "./types.js" */
/** @import { Session } from "./session.js" */

const KEY = keyOf(location.href);

/** @param {string} address */
function keyOf(address) {
  const { pathname, searchParams } = new URL(address);
  searchParams.delete("lang");
  return `run ${pathname}?${searchParams}`;
}

/** Whether the student came back to this page, as opposed to opening its address anew. */
function isReturning() {
  const [visit] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  const isNewLanguage = document.referrer !== "" && keyOf(document.referrer) === KEY;
  return visit.type === "reload" || visit.type === "back_forward" || isNewLanguage;
}

/**
 * The run to go on with, if any. A link that is opened anew gives the link's own run.
 * @param {boolean} isLink whether the address describes a run
 * @returns {{recipe: Recipe, playing: boolean, speed: number, undoable: Recipe[]} | null}
 */
export function savedRun(isLink) {
  const saved = tabStorage.get(KEY);
  if (!saved || (isLink && !isReturning())) return null;
  const undo = tabStorage.get("undo");
  return { ...saved, undoable: undo?.key === KEY ? undo.recipes : [] };
}

/** @param {{session: Session, showsTasks: boolean, undoable: Recipe[]}} lab */
export function keepSaving(lab) {
  const { session } = lab;
  const own = session.store;
  const save = () => {
    if (!own.snapshot) return;
    const { recipe } = own;
    tabStorage.set(KEY, { recipe, playing: session.wantsToPlay, speed: session.speed });
    // The experiments work on whatever the student last had in the lab.
    if (!lab.showsTasks) tabStorage.set("present run", recipe);
  };
  own.addEventListener("snapshot", save);
  own.addEventListener("settled", save);
  addEventListener("pagehide", () => {
    // Undo's history can be large, so only one is kept, and it never takes a run's room.
    tabStorage.remove("undo");
    save();
    tabStorage.set("undo", { key: KEY, recipes: lab.undoable });
  });
}
