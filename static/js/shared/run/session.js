/** This tab's own run on the server: asking for changes, and rebuilding it after a break. */

import { request, socket } from "../socket.js";
import { latestOnly, toast } from "../ui.js";
import { RunStore } from "./store.js";

/** @import { Answer } from "../socket.js" */
/** @import { Recipe } from "./types.js" */
/** @typedef {{recipe: Recipe, playing?: boolean}} Place */

const PASSING_REFUSALS = ["busy", "rate", "storage"];
const RETRY_DELAY = 2000;
const PAUSED_DELAY = 1000;
const LONGEST_CLICK = 300;

export class Session {
  store = new RunStore();
  speed = 10;
  /** @type {number | null} How much of a slow training is done. */
  training = null;
  /** Settles once the present connection has its run. */
  ready = Promise.resolve();
  #pausedByHiding = false;
  /** @type {{on: boolean, neuron: number | null}} */
  #inspector = { on: false, neuron: null };
  #inspectorAsked = "";
  /** The edits that have begun, and have no answer yet. */
  #openEdits = 0;
  #playsAfterEdits = false;

  /** @param {() => Place[] | Promise<Place[]>} firstPlaces where to begin; the first that works */
  constructor(firstPlaces) {
    const { store } = this;
    for (const event of ["snapshot", "flips", "settled"]) {
      socket.on(event, (message) => store.apply(event, message));
    }
    socket.on("training", ({ share }) => this.#showTraining(share));
    store.addEventListener("gap", () => this.send("snapshot"));
    store.addEventListener("snapshot", () => {
      this.#fillHoles();
      this.#keepSpeed();
      this.#keepInspector();
    });

    const awaitConnection = () => {
      this.ready = new Promise((resolve) => {
        const resume = async () => {
          const present = store.snapshot ? [{ recipe: store.recipe, playing: store.playing }] : [];
          if (await this.#resume(present.length ? present : await firstPlaces())) resolve();
          else whenConnected(resume);
        };
        whenConnected(resume);
      });
      this.ready.then(() => socket.once("disconnect", awaitConnection));
    };
    awaitConnection();
    addEventListener("visibilitychange", () => this.#followVisibility());
  }

  /** Whether the run should be playing, were the tab visible. */
  get wantsToPlay() {
    return this.store.playing || this.#pausedByHiding;
  }

  /**
   * Ask for a change and show the snapshot that answers it, or the reason why not.
   * @param {string} event @param {object} [message]
   */
  async send(event, message) {
    if (socket.connected) await this.ready;
    const answer = await this.#ask(event, message);
    if (answer.error && answer.error.code !== "stale") toast(answer.error.message);
    return answer;
  }

  /**
   * Like send, but waits out a lost connection, and a restore waits out a paused class too.
   * @param {string} event @param {object} message
   */
  async deliver(event, message) {
    for (;;) {
      await this.ready;
      const answer = await this.#ask(event, message);
      if (answer.error?.code === "offline") continue;
      if (answer.error?.code === "paused" && event === "restore") {
        await sleep(PAUSED_DELAY);
        continue;
      }
      if (answer.error) toast(answer.error.message);
      return answer;
    }
  }

  play() {
    return this.send("play", { speed: this.speed });
  }

  /** @param {number} speed in flips a second */
  setSpeed(speed) {
    this.speed = speed;
    this.#keepSpeed();
  }

  /** Every snapshot is checked, since the speed may have changed while one was on its way. */
  #keepSpeed = latestOnly(async () => {
    const { store } = this;
    await this.ready;
    if (!store.playing || store.snapshot?.speed === this.speed) return;
    // Pausing first keeps a run that has just ended on the server from starting over.
    await this.pause();
    if (!store.verdict) await this.play();
  });

  /**
   * Have the server send the inspector's numbers with the run, or stop sending them.
   * @param {boolean} on @param {number | null} [neuron] or else the one that was updated last
   */
  inspect(on, neuron = null) {
    this.#inspector = { on, neuron };
    this.#keepInspector();
  }

  /** Every snapshot is checked, since a new connection has to be told again. */
  #keepInspector = latestOnly(async () => {
    await this.ready;
    const wanted = this.#inspector.on ? `${socket.id} ${this.#inspector.neuron}` : "";
    if (wanted === this.#inspectorAsked) return;
    const { ok } = await request("inspector", this.#inspector, (answer) => {
      if (answer.ok) this.store.apply("inspection", answer);
    });
    if (ok) this.#inspectorAsked = wanted;
  });

  /**
   * Freeze the picture while the student draws. The function returned sends the drawing: in that
   * one request the server goes back to the flip on screen, makes the change, and plays on.
   * @returns {(event: string, drawing: object) => Promise<Answer>}
   */
  beginEdit() {
    const { store } = this;
    if (!this.#openEdits++) this.#playsAfterEdits = store.playing;
    const plays = this.#playsAfterEdits;
    if (plays) store.hold();
    // During a long stroke the server must wait too, or followers would see the run go on.
    // Near its end it must wait sooner, or the class would save an ending that nobody saw.
    const flipsLeft = store.unstable.reduce((sum, wants) => sum + wants, 0);
    const halfTimeLeft = (500 * (flipsLeft - 1)) / this.speed;
    const longStroke = setTimeout(
      () => plays && this.pause(),
      Math.min(LONGEST_CLICK, halfTimeLeft),
    );
    return async (event, drawing) => {
      clearTimeout(longStroke);
      const place = plays ? { run: store.snapshot?.run, seq: store.seq, speed: this.speed } : {};
      const answer = await this.deliver(event, { ...drawing, ...place });
      if (--this.#openEdits && plays) store.hold();
      else if (!answer.ok && plays) this.send("snapshot");
      return answer;
    };
  }

  /** Stop at the flip that is on screen, even if the server has gone further. */
  async pause() {
    const { store } = this;
    store.hold();
    const answer = await this.send("seek", { seq: store.seq, run: store.snapshot?.run });
    if (!answer.ok && socket.connected) await this.send("snapshot");
  }

  /** @param {string} event @param {object} [message] @returns {Promise<Answer>} */
  async #ask(event, message) {
    const answer = await request(event, message, (snapshot) => {
      if (snapshot.ok) this.store.apply("snapshot", snapshot);
    });
    if (this.training !== null) this.#showTraining(null);
    return answer;
  }

  /** Returns false if the connection was lost again. @param {Place[]} places */
  async #resume(places) {
    const connection = socket.id;
    for (const { recipe, playing } of [...places, { recipe: { setup: {} } }]) {
      let { error } = await this.#ask("restore", recipe);
      // Falling back to another run would lose this one, so a passing refusal is waited out.
      while (error && PASSING_REFUSALS.includes(error.code)) {
        toast(error.message);
        await sleep(RETRY_DELAY);
        if (socket.id !== connection) return false;
        ({ error } = await this.#ask("restore", recipe));
      }
      if (error?.code === "offline") return false;
      if (error) {
        toast(error.message);
        continue;
      }
      if (playing && !this.store.verdict) {
        if (document.hidden) this.#pausedByHiding = true;
        else await this.#ask("play", { speed: this.speed });
      }
      break;
    }
    return socket.connected;
  }

  #fillHoles = latestOnly(async () => {
    const { store } = this;
    for (let seq = store.firstHole; seq >= 0; seq = store.firstHole) {
      const answer = await request("history", { seq }, (page) => store.apply("history", page));
      if (!answer.neurons?.length || answer.run !== store.snapshot?.run) return;
    }
  });

  /** A hidden tab cannot draw, so it should cost the server nothing. */
  #followVisibility() {
    if (document.hidden && this.store.playing) {
      this.#pausedByHiding = true;
      this.pause();
    } else if (!document.hidden && this.#pausedByHiding) {
      this.#pausedByHiding = false;
      this.ready.then(() => (this.store.verdict ? null : this.play()));
    }
  }

  /** @param {number | null} share */
  #showTraining(share) {
    this.training = share;
    this.store.dispatchEvent(new Event("change"));
  }
}

/** @param {() => void} action */
function whenConnected(action) {
  if (socket.connected) action();
  else socket.once("connect", action);
}

/** @param {number} milliseconds */
function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
