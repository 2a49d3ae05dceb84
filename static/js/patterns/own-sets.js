/** The sets of one's own, which the server keeps, and which of them this tab has open. */

import { fetchJson } from "../shared/http.js";
import { _ } from "../shared/i18n.js";
import { page } from "../shared/page.js";
import { socket } from "../shared/socket.js";
import { browserStorage, tabStorage } from "../shared/storage.js";
import { workQueue } from "../shared/ui.js";

/** @typedef {{patterns?: string, off?: number[]}} Memories a setup, or a set */
/** @typedef {{title: string, patterns: string, off: number[], rule: string | null, degree: number}} Content */
/** @typedef {Content & {id: string, version: number, saved: number | null}} OwnSet one version of a set */

const OPENED = "opened sets";
const MOST_OPENED = 500;
const RETRY_DELAY = 1000;

/** @type {{presets: Record<string, string>, rules: Record<string, import("../shared/run/types.js").Rule>}} */
export const { presets, rules } = page.data.lab ?? page.data;

/** It emits "load" when the list has been read. */
export const ownSets = Object.assign(new EventTarget(), {
  /** @type {OwnSet[]} The newest version of each. */
  list: [],
  loaded: false,
});

/**
 * Where this tab got each set of patterns from, the latest last. A run names only its patterns,
 * which two sets may share.
 * @type {{id: string, version: number, patterns: string}[]}
 */
let opened = tabStorage.get(OPENED) ?? [];
const inTurn = workQueue();

/** Note that the tab is about to show this version. @param {OwnSet} set */
export function markOpen({ id, version, patterns }) {
  const others = opened.filter((each) => each.id !== id || each.patterns !== patterns);
  opened = [...others.slice(1 - MOST_OPENED), { id, version, patterns }];
  tabStorage.set(OPENED, opened);
}

/** The set that a setup's patterns came from, if that is certain. @param {Memories} setup */
export function openSet({ patterns }) {
  const sources = opened.filter((each) => each.patterns === patterns);
  const latest = sources.at(-1);
  const isCertain = latest === opened.at(-1) || sources.length === 1;
  return isCertain ? ownSets.list.find(({ id }) => id === latest?.id) : undefined;
}

/** Whether it has a version that this tab has yet to show. @param {OwnSet} set */
export function changedElsewhere({ id, version }) {
  return opened.findLast((each) => each.id === id)?.version !== version;
}

/** @param {Memories} a @param {Memories} b */
export function sameMemories(a, b) {
  return a.patterns === b.patterns && String(a.off ?? []) === String(b.off ?? []);
}

/** What to call the set that a setup uses. @param {Memories} setup */
export function setTitle({ patterns = "lab", off }) {
  if (patterns in presets) return presets[patterns];
  if (patterns.startsWith("random-")) return _("Random patterns");
  if (!ownSets.loaded) return _("One moment…");
  const open = openSet({ patterns });
  if (open && sameMemories(open, { patterns, off })) return open.title;
  if (open) return _("{title} (another version)", { title: open.title });
  const twin = ownSets.list.find((set) => set.patterns === patterns);
  return twin ? _("A copy of “{title}”", { title: twin.title }) : _("A shared set");
}

/**
 * The changes to a setup that show a set. Its rule comes too, unless that control is `hidden`.
 * @param {Memories & Partial<Content>} set @param {Set<string>} [hidden]
 */
export function setupFor({ patterns, off, rule, degree }, hidden) {
  if (!rule || hidden?.has("network")) return { patterns, off };
  const diagonal = rules[rule].allows_self_connections ? {} : { self_connections: false };
  return { patterns, off, rule, ...(degree ? { degree } : {}), ...diagonal };
}

/** Read the list again. */
export async function loadSets() {
  const answer = await askInTurn("/sets");
  if (answer.ok || answer.error?.code === "forbidden") ownSets.list = answer.sets ?? [];
  ownSets.loaded = true;
  ownSets.dispatchEvent(new Event("load"));
  return answer;
}

/**
 * Save the version that follows `set`, or with no `set` make one.
 * @param {OwnSet | undefined} set @param {Content} content
 */
export async function saveSet(set, { title, patterns, off, rule, degree }) {
  const content = { title, patterns, off, rule, degree };
  const answer = await askInTurn(`/sets/${set?.id ?? newId()}`, {
    replaces: set?.version ?? 0,
    request: newId(),
    content,
  });
  if (!answer.ok) return answer;
  const { list } = ownSets;
  const place = list.findIndex(({ id }) => id === answer.set.id);
  ownSets.list =
    place < 0 ? [...list, answer.set] : list.map((each, at) => (at === place ? answer.set : each));
  return answer;
}

/** @param {OwnSet} set */
export async function deleteSet({ id, version }) {
  const answer = await askInTurn(`/sets/${id}/delete`, { replaces: version });
  await loadSets();
  return answer;
}

/** The answer's `versions` begin with the oldest. @param {OwnSet} set */
export function setHistory({ id }) {
  return askInTurn(`/sets/${id}/history`);
}

/** @param {(number: number) => string} nameFor @param {string[]} taken */
export function firstFree(nameFor, taken) {
  const used = new Set(taken);
  let number = 1;
  while (used.has(nameFor(number))) number++;
  return nameFor(number);
}

/** The page names a new set, and each save, so that what is sent twice happens once. */
function newId() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * One request at a time, so that an old list never arrives after a new version.
 * Each is safe to repeat, and waits out a lost connection.
 * @param {string} path @param {object} [body]
 */
function askInTurn(path, body) {
  return inTurn(async () => {
    for (;;) {
      const answer = await fetchJson(path, body);
      if (answer.error?.code !== "offline") return answer;
      await new Promise((resolve) =>
        socket.connected
          ? setTimeout(resolve, RETRY_DELAY)
          : socket.once("connect", () => resolve(0)),
      );
    }
  });
}

/** Release 0.1 kept the list in the browser. Each entry goes once the server has it. */
async function carryOver() {
  const stored = () => browserStorage.get("own sets") ?? [];
  for (const entry of stored()) {
    const { ok, set } = await askInTurn("/sets/carry-over", entry);
    if (!ok) continue;
    markOpen(set);
    const rest = stored().filter((/** @type {Content} */ each) => each.patterns !== entry.patterns);
    if (rest.length) browserStorage.set("own sets", rest);
    else browserStorage.remove("own sets");
  }
}

/** Settles once the list has been read. The page does not wait for it. */
export const setsReady = carryOver().then(loadSets);
addEventListener("visibilitychange", () => document.hidden || setsReady.then(loadSets));
