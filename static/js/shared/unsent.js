/** Things that wait for the server to confirm them. They outlast a reload, if the browser has room. */

import "./carry-over.js";
import { page } from "./page.js";
import { browserStorage } from "./storage.js";

const PASSING_FAILURES = ["offline", "storage", "rate", "busy", "server", "forbidden"];

/** Whether a thing that got this answer should be sent again. @param {{error?: {code: string}}} answer */
export function isWorthRepeating({ error }) {
  return PASSING_FAILURES.includes(error?.code ?? "");
}

/** Its "send" event asks for whatever is being saved up, since the person is about to sign out. */
export const beforeSignOut = new EventTarget();

/** @template T */
export class Unsent {
  /** @type {T[]} This tab's, and those that earlier tabs of the same person left. */
  items;
  #key;

  /** @param {string} name */
  constructor(name) {
    this.#key = `${name} ${page.person}`;
    this.items = this.#stored;
  }

  /** @returns {T[]} Another tab may have changed it. */
  get #stored() {
    return browserStorage.get(this.#key) ?? [];
  }

  /** @param {T} item */
  add(item) {
    this.items = [...this.items, item];
    browserStorage.set(this.#key, [...this.#stored, item]);
  }

  /** Other tabs' too. */
  clear() {
    this.items = [];
    browserStorage.remove(this.#key);
  }

  /** @param {T} item */
  remove(item) {
    const text = JSON.stringify(item);
    this.items = this.items.filter((each) => each !== item);
    browserStorage.set(
      this.#key,
      this.#stored.filter((each) => JSON.stringify(each) !== text),
    );
  }
}
