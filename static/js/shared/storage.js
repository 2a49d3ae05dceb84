/** What the browser keeps. Where that is full or blocked, a page still works until it is reloaded. */

class SafeStorage {
  #open;

  /** @param {() => Storage} open throws in a browser that blocks cookies */
  constructor(open) {
    this.#open = open;
  }

  /** @template T @param {(storage: Storage) => T} action */
  #attempt(action) {
    try {
      return action(this.#open());
    } catch {
      return null;
    }
  }

  /** @param {string} key @returns {any} */
  get(key) {
    return this.#attempt((storage) => JSON.parse(storage.getItem(key) ?? "null"));
  }

  /** @param {string} key @param {unknown} value */
  set(key, value) {
    this.#attempt((storage) => storage.setItem(key, JSON.stringify(value)));
  }

  /** @param {string} key */
  remove(key) {
    this.#attempt((storage) => storage.removeItem(key));
  }

  keys() {
    return this.#attempt(Object.keys) ?? [];
  }

  clear() {
    this.#attempt((storage) => storage.clear());
  }
}

export const browserStorage = new SafeStorage(() => localStorage);
export const tabStorage = new SafeStorage(() => sessionStorage);
