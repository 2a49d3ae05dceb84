/**
 * What a student has typed that the server has yet to confirm. It outlasts a reload where the
 * browser has room, and it never replaces a newer draft unless the student says so.
 */

import { browserStorage } from "../shared/storage.js";

/** @import { Overview, Task, Values } from "./types.js" */
/**
 * `replaces` is the version that the typing began from. `sent` may have arrived with no answer.
 * @typedef {{values: Values, replaces: string, sent?: Values}} Draft
 */

// Two tabs may each have a draft of one task.
const TAB = Math.random().toString(36).slice(2);

export class Drafts {
  /** @type {Map<string, Draft>} By task. */
  unsent = new Map();
  #prefix;

  /** Takes over what earlier tabs left unsent. @param {Overview} overview */
  constructor({ paper, paper_name }) {
    this.#prefix = `draft ${paper_name} `;
    for (const key of browserStorage.keys()) {
      const left = key.startsWith(this.#prefix) && browserStorage.get(key);
      if (!left || this.unsent.has(left.task)) continue;
      browserStorage.remove(key);
      this.set(left.task, left.draft);
    }
    // Release 0.1 kept them under one key, with no versions.
    const older = browserStorage.get(`unsent ${paper}`) ?? {};
    browserStorage.remove(`unsent ${paper}`);
    for (const [task, values] of Object.entries(older)) this.set(task, { values, replaces: "" });
  }

  /** @param {string} task @param {Draft | null} draft */
  set(task, draft) {
    const key = `${this.#prefix}${task} ${TAB}`;
    if (draft) {
      this.unsent.set(task, draft);
      browserStorage.set(key, { task, draft });
    } else {
      this.unsent.delete(task);
      browserStorage.remove(key);
    }
  }

  /** Take in the server's draft. An unsent one that loses nothing of it now replaces it. @param {Task} task */
  compare({ id, draft: stored, versions }) {
    const draft = this.unsent.get(id);
    if (!draft) return;
    if (isSame(draft.values, stored)) return this.set(id, null);
    const extendsIt = Object.entries(stored).every(([name, text]) =>
      draft.values[name]?.startsWith(text),
    );
    if (extendsIt || (draft.sent && isSame(draft.sent, stored))) {
      this.set(id, { ...draft, replaces: versions.draft });
    }
  }
}

/** @param {Values} one @param {Values} other */
export function isSame(one, other) {
  return Object.keys({ ...one, ...other }).every(
    (name) => (one[name] ?? "") === (other[name] ?? ""),
  );
}
