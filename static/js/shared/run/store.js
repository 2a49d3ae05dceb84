/** One run as the browser knows it. It applies the server's messages, and computes no dynamics. */

/** @import { Flips, Inspection, Log, Recipe, Settled, Snapshot, Verdict } from "./types.js" */

// On a slow link flips come in bursts. They are spaced out again, but never lag more than this.
const MOST_LAG = 950;

/**
 * It emits "change" whenever it needs drawing, "snapshot" and "settled" when those are shown,
 * and "gap" when it has missed a message and needs a new snapshot.
 */
export class RunStore extends EventTarget {
  /** @type {Snapshot | null} */
  snapshot = null;
  /** @type {Log} It has holes if the run was joined late. */
  log = { neurons: [], energies: [], times: [] };
  /** @type {Map<number, number>} The energy after the cells changed by hand at each `seq`. */
  editEnergies = new Map();

  // What is on screen, which may be a little behind what has been received.
  /** 1 for ink, 0 for background. */
  cells = new Uint8Array();
  unstable = new Uint8Array();
  seq = 0;
  time = 0;
  energy = 0;
  /** Of the present sweep. It falls while the run cools. */
  temperature = 0;
  playing = false;
  /** @type {number | null} The neuron that was updated last. */
  neuron = null;
  /** @type {Verdict | null} */
  verdict = null;
  /** @type {Inspection | null} */
  inspection = null;
  /** @type {Map<number, number>} When each recently flipped cell did so. */
  flippedAt = new Map();
  /** Goes up whenever any of this changes. */
  version = 0;

  /** @type {{at: number, show: (at: number) => void}[]} */
  #queue = [];
  /** @type {Map<number, Inspection>} Those that wait for their flip to be shown, by `seq`. */
  #inspections = new Map();
  #received = 0;
  #furthestTime = 0;
  #lastAt = 0;
  #held = false;

  /** The flips made so far, wherever the cursor is. */
  get length() {
    return this.log.neurons.length;
  }

  /** The first flip that the log lacks, or -1. */
  get firstHole() {
    return this.log.neurons.findIndex((neuron) => !Number.isInteger(neuron));
  }

  get state() {
    return this.cells.join("");
  }

  /** @returns {Recipe} What a server needs in order to rebuild this run. */
  get recipe() {
    const { setup = {}, edits = [] } = this.snapshot ?? {};
    return { setup, edits, time: this.#furthestTime, seq: this.seq, cursor_time: this.time };
  }

  /** Apply any of the run's events by name. @param {string} event @param {any} message */
  apply(event, message) {
    if (event === "snapshot") this.#applySnapshot(message);
    else if (message.run !== this.snapshot?.run) return;
    else if (event === "flips") this.#applyFlips(message);
    else if (event === "settled") this.#applySettled(message);
    else if (event === "history") this.#record(message);
    else if (event === "inspection") this.#applyInspection(message);
    this.catchUp(performance.now());
    this.#changed();
  }

  /** Show what is due. Returns whether more is waiting. @param {number} now */
  catchUp(now) {
    if (this.#held) return false;
    const waiting = this.#queue.findIndex(({ at }) => at > now);
    const due = this.#queue.splice(0, waiting < 0 ? this.#queue.length : waiting);
    for (const { show } of due) show(now);
    if (due.length) this.version++;
    return this.#queue.length > 0;
  }

  /** Freeze the picture until the next snapshot, so that an edit applies to what is seen. */
  hold() {
    this.#held = true;
    this.playing = false;
    this.#changed();
  }

  /** Show an earlier or later moment from the log, while the server is asked. @param {number} seq */
  preview(seq) {
    this.hold();
    if (!this.snapshot || (seq && this.firstHole >= 0)) return;
    const { cue, setup, first_energy } = this.snapshot;
    this.cells = fromBits(setup.checkpoint?.state ?? cue);
    for (const neuron of this.log.neurons.slice(0, seq)) this.cells[neuron] ^= 1;
    for (const edit of this.snapshot.edits) {
      if ((edit.seq ?? 0) <= seq) for (const cell of edit.cells ?? []) this.cells[cell] ^= 1;
    }
    this.seq = seq;
    this.time = this.log.times[seq - 1] ?? setup.since ?? 0;
    this.energy = this.editEnergies.get(seq) ?? this.log.energies[seq - 1] ?? first_energy;
    this.unstable.fill(0);
    this.verdict = null;
  }

  /** @param {Snapshot} snapshot */
  #applySnapshot(snapshot) {
    const isNewRun = snapshot.run !== this.snapshot?.run;
    for (const list of Object.values(this.log)) {
      if (isNewRun) list.length = 0;
      list.length = snapshot.length;
    }
    if (isNewRun) this.flippedAt.clear();
    if (isNewRun || "inspection" in snapshot) this.inspection = snapshot.inspection ?? null;
    this.#inspections.clear();
    this.snapshot = snapshot;
    this.editEnergies.clear();
    snapshot.edits.forEach(({ seq = 0, cells }, index) => {
      if (cells?.length) this.editEnergies.set(seq, snapshot.edit_energies[index]);
    });
    this.cells = fromBits(snapshot.state);
    this.unstable = fromBits(snapshot.unstable);
    this.seq = this.#received = snapshot.seq;
    this.time = snapshot.time;
    this.energy = snapshot.energy;
    this.temperature = snapshot.current_temperature;
    this.playing = snapshot.playing;
    this.neuron = snapshot.neuron;
    this.verdict = snapshot.verdict;
    this.#furthestTime = snapshot.furthest_time;
    this.#queue = [];
    this.#lastAt = 0;
    this.#held = false;
    this.dispatchEvent(new Event("snapshot"));
  }

  /** @param {Flips} flips */
  #applyFlips(flips) {
    if (!this.#follows(flips.seq)) return;
    this.#record(flips);
    const { neurons, times, inspection } = flips;
    if (inspection) this.#inspections.set(inspection.seq, inspection);
    this.#received += neurons.length;
    const now = performance.now();
    // A little faster than the server, so that the lag shrinks again.
    const gap = this.snapshot?.playing ? 950 / this.snapshot.speed : 0;
    for (let index = 0; index < neurons.length; index++) {
      const together = times[index] === times[index - 1];
      if (!together) this.#lastAt = Math.min(Math.max(now, this.#lastAt + gap), now + MOST_LAG);
      const ended = index === neurons.length - 1 ? flips : undefined;
      this.#queue.push({ at: this.#lastAt, show: (at) => this.#showFlip(at, ended) });
    }
  }

  /** @param {number} at @param {Flips} [ended] the message that this flip is the last of */
  #showFlip(at, ended) {
    const neuron = this.log.neurons[this.seq];
    this.cells[neuron] ^= 1;
    this.unstable[neuron] = 0;
    this.flippedAt.set(neuron, at);
    this.neuron = neuron;
    this.energy = this.editEnergies.get(this.seq + 1) ?? this.log.energies[this.seq];
    this.time = this.log.times[this.seq];
    this.seq++;
    // In a replay, the edits that were made at this point are made again.
    for (const edit of this.snapshot?.edits ?? []) {
      if (edit.seq === this.seq) for (const cell of edit.cells ?? []) this.cells[cell] ^= 1;
    }
    this.inspection = this.#inspections.get(this.seq) ?? this.inspection;
    this.#inspections.delete(this.seq);
    if (ended?.unstable) this.unstable = fromBits(ended.unstable);
    this.temperature = ended?.current_temperature ?? this.temperature;
  }

  /**
   * It replaces any that wait, since they may be about another neuron.
   * @param {Inspection | {neuron?: undefined}} inspection with no neuron if there is none to show
   */
  #applyInspection(inspection) {
    this.#inspections.clear();
    if (inspection.neuron === undefined) this.inspection = null;
    else if (inspection.seq > this.seq) this.#inspections.set(inspection.seq, inspection);
    else this.inspection = inspection;
  }

  /** @param {Settled} settled */
  #applySettled({ seq, time, verdict, inspection, current_temperature }) {
    if (!this.#follows(seq)) return;
    this.#furthestTime = time;
    const show = () => {
      Object.assign(this, { time, verdict, playing: false });
      this.inspection = inspection ?? this.inspection;
      this.temperature = current_temperature ?? this.temperature;
      this.dispatchEvent(new Event("settled"));
    };
    this.#queue.push({ at: this.#lastAt, show });
  }

  /** Whether a message continues what has been received. @param {number} seq */
  #follows(seq) {
    if (seq > this.#received) this.dispatchEvent(new Event("gap"));
    return seq === this.#received;
  }

  /** @param {Flips} flips */
  #record({ seq, neurons, energies, times }) {
    neurons.forEach((neuron, index) => {
      this.log.neurons[seq + index] = neuron;
      this.log.energies[seq + index] = energies[index];
      this.log.times[seq + index] = times[index];
    });
    this.#furthestTime = Math.max(this.#furthestTime, times.at(-1) ?? 0);
  }

  #changed() {
    this.version++;
    this.dispatchEvent(new Event("change"));
  }
}

/** @param {string} bits */
function fromBits(bits) {
  return Uint8Array.from(bits, Number);
}
