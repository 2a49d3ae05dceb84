/** The student's finished runs, kept in the browser so that each can be replayed. */

import { recall, remember } from "../page.js";

/** @import { Lab } from "./lab.js" */
/** @import { Recipe, Verdict } from "../run/types.js" */
/** @typedef {{number: number, recipe: Recipe, verdict: Verdict}} Trial */

// A browser gives a site about 5 MB, and the rest of the page needs some too.
const MOST_CHARACTERS = 1_500_000;

export class Trials {
  #key = `trials ${location.pathname}`;
  /** @type {Trial[]} */
  list = recall(localStorage, this.#key) ?? [];

  /** @param {Lab} lab */
  constructor(lab) {
    lab.own.addEventListener("settled", () => {
      const { verdict } = lab.own;
      const { setup, edits } = lab.own.recipe;
      if (verdict) this.#add({ setup, edits, seq: 0 }, verdict);
    });
  }

  clear() {
    this.#save([]);
  }

  /** @param {Recipe} recipe @param {Verdict} verdict */
  #add(recipe, verdict) {
    /** @type {Trial[]} Another tab may have added to it. */
    const list = recall(localStorage, this.#key) ?? [...this.list];
    const text = JSON.stringify(recipe);
    const isReplay = list.some((trial) => JSON.stringify(trial.recipe) === text);
    if (!isReplay) list.push({ number: (list.at(-1)?.number ?? 0) + 1, recipe, verdict });
    while (JSON.stringify(list).length > MOST_CHARACTERS) list.shift();
    this.#save(list);
  }

  /** @param {Trial[]} list */
  #save(list) {
    this.list = list;
    remember(localStorage, this.#key, list);
  }
}
