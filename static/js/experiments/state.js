/** The page's state: what is asked for, and the result so far. */

import { page } from "../shared/page.js";
import { patternSet } from "../shared/run/patterns.js";
import { request, socket } from "../shared/socket.js";
import { tabStorage } from "../shared/storage.js";
import { toast } from "../shared/ui.js";

/** @import { PatternSet } from "../shared/run/patterns.js" */
/** @import { Answer, Refusal } from "../shared/socket.js" */
/** @typedef {Record<string, any>} Fields */
/** @typedef {{name: string, setup: Fields, settings: Fields, run?: Fields | null}} Order */
/**
 * @typedef {object} Result
 * @property {Order} order with every setting filled in
 * @property {string} query
 * @property {string[]} columns
 * @property {Fields[]} rows each has its columns, `pick` and `summary`
 * @property {Record<string, [number, number][]>} curves
 * @property {boolean} hasRun whether a landscape's path is the student's own
 * @property {{rows: number, cols: number}} shape
 * @property {number} done
 * @property {number} total
 */
/** @typedef {{name: string, label: string, kind: string, default: any, unset: string, only_if: string[], choices: [string, string][]}} Parameter */

/** @type {{name: string, title: string, question: string, parameters: Parameter[]}[]} */
export const experiments = page.data.experiments;

// The lab's heat and seed stay behind: a hot run never rests, and one seed lets a class share.
const FROM_THE_LAB = "patterns off rule degree threshold self_connections order tie".split(" ");

export class Bench extends EventTarget {
  /** @type {Order} */
  order = firstOrder();
  firstSetup = this.setup;
  /** @type {Result | null} */
  result = null;
  /** @type {PatternSet | null} */
  set = null;
  /** @type {Refusal | null} */
  problem = null;
  running = true;
  /** @type {Record<string, Fields>} What was set for each experiment, for a return to it. */
  #kept = {};

  constructor() {
    super();
    if (page.data.link_error) toast(page.data.link_error);
    socket.on("experiment_progress", (news) => {
      if (this.running && news.query === this.result?.query) this.#hear(news);
    });
    socket.on("connect", () => this.running && this.run());
    if (socket.connected) this.run();
  }

  get definition() {
    return experiments.find(({ name }) => name === this.order.name) ?? experiments[0];
  }

  /** @returns {Fields} */
  get setup() {
    return { ...page.data.defaults, seed: 1, ...this.order.setup };
  }

  /** The stored patterns, in the network's order. */
  get stored() {
    const { names = [], bits = [] } = this.set ?? {};
    const off = new Set(this.setup.off);
    return names.map((name, at) => ({ name, bits: bits[at] })).filter((_, at) => !off.has(at));
  }

  /** What the student set, or else what the server chose. @param {string} name */
  setting(name) {
    const usual = this.definition.parameters.find((each) => each.name === name)?.default;
    return this.order.settings[name] ?? this.result?.order.settings[name] ?? usual;
  }

  /** @param {string} name */
  choose(name) {
    this.#kept[this.order.name] = this.order.settings;
    this.result = null;
    const run = this.order.run ?? labRun();
    return this.run({ ...this.order, name, run, settings: this.#kept[name] ?? {} });
  }

  /** @param {Fields} settings */
  changeSettings(settings) {
    return this.run({ ...this.order, settings: { ...this.order.settings, ...settings } });
  }

  /** @param {Fields} changes */
  changeSetup(changes) {
    let { settings } = this.order;
    if ("patterns" in changes) {
      // Settings that name a pattern would mean nothing in another set.
      const names = this.definition.parameters.filter(({ kind }) => kind === "pattern");
      settings = { ...settings, ...Object.fromEntries(names.map(({ name }) => [name, ""])) };
      this.#kept = {};
    }
    return this.run({ ...this.order, settings, setup: { ...this.order.setup, ...changes } });
  }

  /** A refused order stays in the fields, beside the reason, so that it can be mended. */
  async run(order = this.order) {
    Object.assign(this, { order, problem: null, running: true });
    this.#changed();
    const { patterns } = this.setup;
    patternSet(patterns).then((set) => {
      if (patterns === this.setup.patterns) this.set = set;
      this.#changed();
    });
    // Without a connection this does nothing, and the next one asks again.
    await request("experiment", order, (answer) => {
      if (order === this.order && this.running) this.#begin(order, answer);
    });
    return { ok: true };
  }

  cancel() {
    this.running = false;
    request("experiment_cancel");
    this.#changed();
  }

  /** @param {Order} order @param {Answer} answer */
  #begin(order, answer) {
    if (answer.error) {
      Object.assign(this, { result: null, problem: answer.error });
      return this.cancel();
    }
    const { settings, query, columns, curves, has_run: hasRun, shape, total } = answer;
    const filled = { ...order, settings };
    this.result = {
      order: filled,
      query,
      columns,
      curves,
      hasRun,
      shape,
      rows: [],
      done: 0,
      total,
    };
    const lang = new URLSearchParams(location.search).get("lang");
    history.replaceState(null, "", `?${query}${lang ? `&${new URLSearchParams({ lang })}` : ""}`);
    tabStorage.set("experiment", order.name);
    this.#hear(answer);
  }

  /** @param {Fields} news */
  #hear({ done, total, rows, error }) {
    if (!this.result) return;
    const keys = [...this.result.columns, "pick", "summary"];
    const named = rows.map((/** @type {unknown[]} */ row) =>
      Object.fromEntries(keys.map((key, at) => [key, row[at]])),
    );
    this.result = { ...this.result, done, rows: named };
    this.problem = error ?? null;
    this.running = !error && done < total;
    this.#changed();
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }
}

function labRun() {
  return tabStorage.get("present run");
}

/** A link's order and nothing more, or else one on what the student has in the lab. @returns {Order} */
function firstOrder() {
  const order = page.data.order ?? { name: "noise", setup: {}, settings: {} };
  if (page.data.linked) return order;
  const run = labRun();
  const carried = Object.entries(run?.setup ?? {}).filter(([key]) => FROM_THE_LAB.includes(key));
  const named = new URLSearchParams(location.search).has("name");
  const name = (!named && tabStorage.get("experiment")) || order.name;
  return { ...order, name, setup: Object.fromEntries(carried), run };
}
