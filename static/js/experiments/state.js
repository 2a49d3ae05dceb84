/** The page's state: what is asked for, and the result so far. */

import { page } from "../shared/page.js";
import { patternSet } from "../shared/run/patterns.js";
import { request as ask, socket } from "../shared/socket.js";
import { tabStorage } from "../shared/storage.js";
import { toast } from "../shared/ui.js";

/** @import { PatternSet } from "../shared/run/patterns.js" */
/** @import { Answer, Refusal } from "../shared/http.js" */
/** @typedef {Record<string, any>} Fields */
/** @typedef {{name: string, setup: Fields, settings: Fields, run?: Fields | null}} ExperimentRequest */
/**
 * @typedef {object} Result
 * @property {ExperimentRequest} request with every setting filled in
 * @property {string} query
 * @property {string[]} columns
 * @property {Fields[]} rows each has its columns, `pick` and `summary`
 * @property {Record<string, [number, number][]>} curves
 * @property {boolean} hasRun whether a landscape's path is the student's own
 * @property {{rows: number, cols: number}} shape
 * @property {number} done
 * @property {number} total
 */
/**
 * @typedef {object} Figure
 * @property {string} title
 * @property {string} notice
 * @property {string} [caption]
 * @property {Fields[]} [rows] all that it plots, if that is not simply the result's rows
 * @property {number} [trials] those behind its rows
 * @property {(width: number) => unknown} draw
 */
/** @typedef {{name: string, label: string, kind: string, default: any, unset: string, only_if: string[], choices: [string, string][]}} Parameter */

/** @type {{name: string, title: string, question: string, parameters: Parameter[]}[]} */
export const experiments = page.data.experiments;

// The lab's heat and seed stay behind: a hot run never rests, and one seed lets a class share.
const FROM_THE_LAB = "patterns off rule degree threshold self_connections order tie".split(" ");

export class ExperimentState extends EventTarget {
  /** @type {ExperimentRequest} */
  request = firstRequest();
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
    return experiments.find(({ name }) => name === this.request.name) ?? experiments[0];
  }

  /** @returns {Fields} */
  get setup() {
    return { ...page.data.defaults, seed: 1, ...this.request.setup };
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
    return this.request.settings[name] ?? this.result?.request.settings[name] ?? usual;
  }

  /** @param {string} name */
  choose(name) {
    this.#kept[this.request.name] = this.request.settings;
    this.result = null;
    const run = this.request.run ?? labRun();
    return this.run({ ...this.request, name, run, settings: this.#kept[name] ?? {} });
  }

  /** @param {Fields} settings */
  changeSettings(settings) {
    return this.run({ ...this.request, settings: { ...this.request.settings, ...settings } });
  }

  /** @param {Fields} changes */
  changeSetup(changes) {
    let { settings } = this.request;
    if ("patterns" in changes) {
      // Settings that name a pattern would mean nothing in another set.
      const names = this.definition.parameters.filter(({ kind }) => kind === "pattern");
      settings = { ...settings, ...Object.fromEntries(names.map(({ name }) => [name, ""])) };
      this.#kept = {};
    }
    return this.run({ ...this.request, settings, setup: { ...this.request.setup, ...changes } });
  }

  /** A refused request stays in the fields, beside the reason, so that it can be mended. */
  async run(request = this.request) {
    Object.assign(this, { request, problem: null, running: true });
    this.#changed();
    const { patterns } = this.setup;
    patternSet(patterns).then((set) => {
      if (patterns === this.setup.patterns) this.set = set;
      this.#changed();
    });
    // Without a connection this does nothing, and the next one asks again.
    await ask("experiment", request, (answer) => {
      if (request === this.request && this.running) this.#begin(request, answer);
    });
    return { ok: true };
  }

  cancel() {
    this.running = false;
    ask("experiment_cancel");
    this.#changed();
  }

  /** @param {ExperimentRequest} request @param {Answer} answer */
  #begin(request, answer) {
    if (answer.error) {
      Object.assign(this, { result: null, problem: answer.error });
      return this.cancel();
    }
    const { settings, query, columns, curves, has_run: hasRun, shape, total } = answer;
    const filled = { ...request, settings };
    this.result = {
      request: filled,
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
    tabStorage.set("experiment", request.name);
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

/** A link's request and nothing more, or else one on what the student has in the lab. @returns {ExperimentRequest} */
function firstRequest() {
  const request = page.data.request ?? { name: "noise", setup: {}, settings: {} };
  if (page.data.linked) return request;
  const run = labRun();
  const carried = Object.entries(run?.setup ?? {}).filter(([key]) => FROM_THE_LAB.includes(key));
  const named = new URLSearchParams(location.search).has("name");
  const name = (!named && tabStorage.get("experiment")) || request.name;
  return { ...request, name, setup: Object.fromEntries(carried), run };
}
