/** Pattern sets, fetched once each, and overlaps with them. */

import { fetchJson } from "../http.js";

/** @typedef {{rows: number, cols: number, names: string[], bits: string[]}} PatternSet */

const BYTES = Array.from({ length: 256 }, (_, byte) => byte.toString(2).padStart(8, "0"));
/** @type {Map<string, Promise<PatternSet | null>>} */
const fetched = new Map();
/** @type {WeakMap<PatternSet, Uint32Array[]>} */
const packedSets = new WeakMap();

/** Resolves to null if the set cannot be had just now. @param {string} name */
export function patternSet(name) {
  let set = fetched.get(name);
  if (!set) {
    set = fetchSet(name);
    fetched.set(name, set);
    // Every edit makes a new set, and a large one is 4 MB.
    if (fetched.size > 16) fetched.delete([...fetched.keys()][0]);
  }
  return set;
}

/** @param {string} name @returns {Promise<PatternSet | null>} */
async function fetchSet(name) {
  const { ok, rows, cols, names, cells } = await fetchJson(
    `/patterns/${encodeURIComponent(name)}.json`,
  );
  if (!ok) {
    fetched.delete(name);
    return null;
  }
  const all = unpack(cells);
  const size = rows * cols;
  const bits = Array.from(names, (_, index) => all.slice(index * size, (index + 1) * size));
  return { rows, cols, names, bits };
}

/** Cells as the server sends them, eight a byte in base 64, to 0s and 1s. @param {string} cells */
export function unpack(cells) {
  return Array.from(atob(cells), (byte) => BYTES[byte.charCodeAt(0)]).join("");
}

/**
 * m = (x · y) / N with each pattern. Comparing 32 cells at a time keeps the largest sets smooth.
 * @param {PatternSet} set @param {Uint8Array} cells
 */
export function overlaps(set, cells) {
  const patterns = packedSets.get(set) ?? set.bits.map(pack);
  packedSets.set(set, patterns);
  const state = pack(cells);
  return patterns.map((pattern) => {
    let different = 0;
    for (let word = 0; word < state.length; word++) different += ones(pattern[word] ^ state[word]);
    return 1 - (2 * different) / cells.length;
  });
}

/** @param {string | Uint8Array} cells */
function pack(cells) {
  const words = new Uint32Array(Math.ceil(cells.length / 32));
  for (let index = 0; index < cells.length; index++) {
    words[index >> 5] |= Number(cells[index]) << (index & 31);
  }
  return words;
}

/** The bits set in a word, added up in pairs, then fours, then bytes. @param {number} word */
function ones(word) {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const fours = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((fours + (fours >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}
