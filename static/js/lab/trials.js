/** The person's finished runs. The server keeps them, so that each can be replayed anywhere. */

import { fetchJson } from "../shared/http.js";
import { runName } from "../shared/run/recipe.js";
import { request, socket } from "../shared/socket.js";
import { latestOnly } from "../shared/ui.js";
import { beforeSignOut, isWorthRepeating, Unsent } from "../shared/unsent.js";

/** @import { Lab } from "../shared/lab.js" */
/** @import { Recipe, Verdict } from "../shared/run/types.js" */
/** @typedef {{recipe: Recipe, verdict: Verdict, query?: string}} Trial */
/** @typedef {{recipe: Recipe, verdict: Verdict | null}} NewTrial with no verdict, the server finds it */

const MOST_AT_ONCE = 50;
const MOST_CHARACTERS = 30_000;

export class Trials {
  /** @type {Trial[]} Oldest first. */
  list = [];
  /** @type {Trial[]} */
  #saved = [];
  /** @type {Unsent<NewTrial>} */
  #unsent = new Unsent("trials");
  #lab;
  /** A crowded server asks for a rest between writes. */
  #restUntil = 0;
  #timer = 0;

  /** @param {Lab} lab */
  constructor(lab) {
    this.#lab = lab;
    const add = (/** @type {Verdict | null} */ verdict) => {
      const { setup, edits } = lab.own.recipe;
      const recipe = { setup, edits, seq: 0 };
      // A call that was watched to its end need not be played again by the server.
      const call = this.#unsent.items.find(
        (each) => !each.verdict && runName(each.recipe) === runName(recipe),
      );
      if (call) this.#unsent.remove(call);
      this.#unsent.add({ recipe, verdict });
      this.#show();
      clearTimeout(this.#timer);
      this.#timer = setTimeout(this.send, this.#restUntil - performance.now());
    };
    lab.own.addEventListener("settled", () => lab.own.verdict && add(lab.own.verdict));
    // A call of hrec has its result, whether or not it is watched to its end.
    lab.addEventListener("call", () => add(null));
    socket.on("connect", () => lab.session.ready.then(this.send));
    if (socket.connected) lab.session.ready.then(this.send);
    const sendWaiting = () => this.#unsent.items.length && this.send();
    addEventListener("visibilitychange", sendWaiting);
    beforeSignOut.addEventListener("send", sendWaiting);
  }

  /** Send what is new, and fetch what other tabs and devices have added. */
  send = latestOnly(async () => {
    clearTimeout(this.#timer);
    let count = 0;
    for (const batch of inBatches(this.#unsent.items)) {
      const trials = batch.map(({ recipe, verdict }) => ({ recipe, verdict }));
      const answer = await request("trial_add", { trials });
      if (isWorthRepeating(answer)) return this.#show();
      for (const item of batch) this.#unsent.remove(item);
      this.#saved.push(...(answer.trials ?? []));
      this.#restUntil = performance.now() + 1000 * (answer.wait ?? 0);
      count = answer.count ?? this.#saved.length;
    }
    if (count !== this.#saved.length && !this.#lab.hidden.has("exercise")) {
      this.#saved = (await fetchJson("/trials")).trials ?? this.#saved;
    }
    this.#show();
  });

  async clear() {
    const answer = await fetchJson("/trials/forget", {});
    if (answer.error && answer.error.code !== "forbidden") return answer;
    this.#unsent.clear();
    this.#saved = [];
    this.#show();
    return { ok: true, error: undefined };
  }

  #show() {
    const ended = this.#unsent.items.flatMap(({ recipe, verdict }) =>
      verdict ? { recipe, verdict } : [],
    );
    const all = [...this.#saved, ...ended];
    const seen = new Set();
    const isFirst = (/** @type {string} */ name) => !seen.has(name) && seen.add(name);
    this.list = ended.length ? all.filter(({ recipe }) => isFirst(runName(recipe))) : all;
    this.#lab.changed();
  }
}

/**
 * At least one batch. A trial with no verdict goes alone, since the server may fail to play it.
 * @param {NewTrial[]} trials
 */
function inBatches(trials) {
  /** @type {NewTrial[][]} */
  const batches = [[]];
  for (const trial of trials) {
    const last = batches[batches.length - 1];
    const joined = [...last, trial];
    const fits = joined.length <= MOST_AT_ONCE && JSON.stringify(joined).length <= MOST_CHARACTERS;
    if (!last.length || (fits && joined.every(({ verdict }) => verdict))) last.push(trial);
    else batches.push([trial]);
  }
  return batches;
}
