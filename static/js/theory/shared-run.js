/** A tab has one run on the server, so the figures take turns with it. */

import { Session } from "../shared/run/session.js";
import { workQueue } from "../shared/ui.js";

/** @import { RunStore } from "../shared/run/store.js" */
/** @typedef {{frozen: RunStore, definition: {speed: number}, redraw: () => void}} Figure */

export class SharedRun {
  session = new Session(() => []);
  /** @type {Figure | null} */
  live = null;
  #inTurn = workQueue();

  constructor() {
    this.session.store.addEventListener("change", () => this.live?.redraw());
  }

  /**
   * Give the run to a figure, as it last had it or from a new setup, and then do `action`.
   * @param {Figure} figure
   * @param {(session: Session) => unknown} action
   * @param {import("../shared/run/types.js").Recipe} [recipe]
   */
  use(figure, action, recipe) {
    this.#inTurn(async () => {
      const { session } = this;
      if (figure !== this.live || recipe) {
        await this.#freeze();
        await session.deliver("restore", recipe ?? figure.frozen.recipe);
        session.speed = figure.definition.speed;
        this.live = figure;
        figure.redraw();
      }
      await action(session);
    });
  }

  /** Leave the live figure a still copy of its run. */
  async #freeze() {
    const { live, session } = this;
    if (!live) return;
    const snapshot = await session.deliver("pause", {});
    if (snapshot.ok) live.frozen.apply("snapshot", snapshot);
    live.frozen.log = structuredClone(session.store.log);
    live.frozen.inspection = session.store.inspection;
    this.live = null;
    live.redraw();
  }
}
