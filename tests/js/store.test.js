/** The store, given sequences of the server's messages about a run of four neurons. */

import assert from "node:assert/strict";
import { beforeEach, describe, mock, test } from "node:test";
import { RunStore } from "../../static/js/shared/run/store.js";

const VERDICT = { kind: "recalled", pattern: "A", distance: 0, flips: 2, sweeps: 2 };

let now;
let store;
let events;
mock.method(performance, "now", () => now);

beforeEach(() => {
  now = 10_000;
  store = new RunStore();
  events = [];
  for (const type of ["gap", "settled"]) store.addEventListener(type, () => events.push(type));
});

/** Run "a" at its start and at rest, unless `fields` say otherwise. */
function snapshot(fields) {
  const start = { run: "a", setup: {}, rows: 2, cols: 2, cue: "0000", first_energy: 0 };
  const log = { length: 0, furthest_time: 0, edits: [], edit_energies: [] };
  const cursor = { seq: 0, time: 0, state: "0000", energy: 0, unstable: "1111", neuron: null };
  const playback = { verdict: null, playing: false, speed: 10 };
  store.apply("snapshot", { ...start, ...log, ...cursor, ...playback, ...fields });
}

/** Flip number k, counted from 1, is made at time 2k and leaves the energy −k. */
function log(seq, neurons) {
  const numbers = neurons.map((_, index) => seq + index + 1);
  const [times, energies] = [numbers.map((k) => 2 * k), numbers.map((k) => -k)];
  return { run: "a", seq, neurons, times, energies };
}

function flips(seq, neurons, fields) {
  store.apply("flips", { ...log(seq, neurons), unstable: "0000", ...fields });
}

function settled(seq, fields) {
  store.apply("settled", { run: "a", seq, time: 12, verdict: VERDICT, ...fields });
}

/** Draw a frame this much later. Returns whether more flips are waiting. */
function wait(milliseconds) {
  now += milliseconds;
  return store.catchUp(now);
}

function shown() {
  return [store.state, store.seq, store.time, store.energy];
}

describe("a run from start to end", () => {
  test("flips move the cells, the time and the energy", () => {
    snapshot();
    flips(0, [1, 3], { unstable: "0100" });
    assert.deepEqual(shown(), ["0101", 2, 4, -2]);
    assert.equal(store.unstable.join(""), "0100");
    flips(2, [1]);
    assert.deepEqual(shown(), ["0001", 3, 6, -3]);
    assert.deepEqual(store.log.neurons, [1, 3, 1]);
  });

  test("the verdict waits for the last flip to be shown", () => {
    snapshot({ playing: true });
    flips(0, [0, 1]);
    settled(2);
    assert.deepEqual([store.verdict, store.playing, events], [null, true, []]);
    wait(100);
    assert.deepEqual([store.verdict, store.playing, events], [VERDICT, false, ["settled"]]);
    assert.deepEqual(shown(), ["1100", 2, 12, -2]);
  });

  test("the recipe has both how far the run got and what is on screen", () => {
    snapshot({ playing: true, setup: { seed: 7 } });
    flips(0, [0, 1, 2]);
    const recipe = { setup: { seed: 7 }, edits: [], time: 6, seq: 1, cursor_time: 2 };
    assert.deepEqual(store.recipe, recipe);
  });
});

describe("stale messages", () => {
  test("nothing is applied before the first snapshot", () => {
    flips(0, [0]);
    assert.deepEqual([store.length, store.seq, events], [0, 0, []]);
  });

  test("a replaced run's messages change nothing, and are no gap", () => {
    snapshot();
    snapshot({ run: "b" });
    flips(0, [0]);
    flips(5, [0]);
    settled(0);
    store.apply("history", log(0, [2]));
    assert.deepEqual(shown(), ["0000", 0, 0, 0]);
    assert.deepEqual([store.length, store.verdict, events], [0, null, []]);
  });

  test("a new run drops the old one's log, glow and waiting flips", () => {
    snapshot({ playing: true });
    flips(0, [0, 1, 2]);
    snapshot({ run: "b", length: 2, state: "0001" });
    wait(1000);
    assert.deepEqual([store.state, store.firstHole, store.flippedAt.size], ["0001", 0, 0]);
  });

  test("flips that arrive twice are shown once", () => {
    snapshot();
    flips(0, [0, 1]);
    flips(0, [0, 1]);
    assert.deepEqual([shown(), events], [["1100", 2, 4, -2], []]);
  });
});

describe("gaps", () => {
  test("after a lost message nothing is shown until a snapshot mends it", () => {
    snapshot();
    flips(0, [0]);
    flips(2, [2]);
    assert.deepEqual([shown(), events], [["1000", 1, 2, -1], ["gap"]]);
    snapshot({ length: 3, seq: 3, time: 6, state: "1110", energy: -3 });
    flips(3, [3]);
    assert.deepEqual([shown(), events], [["1111", 4, 8, -4], ["gap"]]);
    assert.equal(store.firstHole, 1);
  });

  test("a verdict is not shown on a state that lacks flips", () => {
    snapshot();
    settled(2);
    assert.deepEqual([store.verdict, events], [null, ["gap"]]);
  });
});

describe("a run that was joined late", () => {
  beforeEach(() => snapshot({ length: 3, seq: 3, time: 6, state: "1110", energy: -3 }));

  test("pages of history fill the log, and leave the picture", () => {
    assert.equal(store.firstHole, 0);
    store.apply("history", log(0, [0, 1]));
    assert.equal(store.firstHole, 2);
    store.apply("history", log(2, [2]));
    assert.equal(store.firstHole, -1);
    assert.deepEqual(shown(), ["1110", 3, 6, -3]);
  });

  test("only its start can be previewed while the log has holes", () => {
    store.preview(2);
    assert.deepEqual(shown(), ["1110", 3, 6, -3]);
    store.preview(0);
    assert.deepEqual(shown(), ["0000", 0, 0, 0]);
  });
});

describe("seeking", () => {
  test("a preview goes back and forth in the log, with no verdict", () => {
    snapshot();
    flips(0, [0, 1, 0]);
    settled(3);
    store.preview(1);
    assert.deepEqual([shown(), store.verdict], [["1000", 1, 2, -1], null]);
    store.preview(3);
    assert.deepEqual(shown(), ["0100", 3, 6, -3]);
  });

  test("a seek keeps the flips ahead, and play goes on from the cursor", () => {
    snapshot();
    flips(0, [0, 1, 2]);
    snapshot({ length: 3, seq: 1, time: 2, state: "1000", energy: -1 });
    assert.deepEqual(store.log.neurons, [0, 1, 2]);
    flips(1, [1]);
    assert.deepEqual([shown(), store.length], [["1100", 2, 4, -2], 3]);
  });

  test("a very long run is previewed from its checkpoint", () => {
    snapshot({ setup: { checkpoint: { state: "0011" }, since: 1 }, state: "0011" });
    flips(0, [0]);
    store.preview(0);
    assert.deepEqual(shown(), ["0011", 0, 1, 0]);
  });
});

describe("edits", () => {
  const edited = { edits: [{ time: 2, seq: 1, cells: [3] }], edit_energies: [5] };

  test("an edit after a seek drops the flips ahead", () => {
    snapshot();
    flips(0, [0, 1, 2]);
    snapshot({ ...edited, length: 1, seq: 1, time: 2, state: "1001", energy: 5 });
    assert.deepEqual(store.log, { neurons: [0], energies: [-1], times: [2] });
  });

  test("a replay makes the edit again, and previews agree with it", () => {
    snapshot(edited);
    const replayed = [shown()];
    for (const seq of [0, 1]) {
      flips(seq, [seq]);
      replayed.push(shown());
    }
    assert.deepEqual(replayed[1], ["1001", 1, 2, 5]);
    assert.deepEqual(replayed[2], ["1101", 2, 4, -2]);
    for (const seq of [0, 1, 2]) {
      store.preview(seq);
      assert.deepEqual(shown(), replayed[seq]);
    }
  });

  test("a change of temperature is no change by hand", () => {
    snapshot({ edits: [{ time: 2, seq: 1, temperature: 1 }], edit_energies: [5] });
    flips(0, [0]);
    assert.deepEqual(shown(), ["1000", 1, 2, -1]);
  });
});

describe("spacing", () => {
  test("a burst is shown at the run's speed, with the marks after its last flip", () => {
    snapshot({ playing: true, speed: 10 });
    flips(0, [0, 1, 2], { unstable: "1000" });
    assert.deepEqual([wait(50), store.seq, store.unstable.join("")], [true, 1, "0111"]);
    assert.deepEqual([wait(50), store.seq, store.unstable.join("")], [true, 2, "0011"]);
    assert.deepEqual([wait(100), store.seq, store.unstable.join("")], [false, 3, "1000"]);
  });

  test("the spacing carries on from one message to the next", () => {
    snapshot({ playing: true, speed: 10 });
    flips(0, [0]);
    flips(1, [1]);
    assert.equal(store.seq, 1);
    wait(100);
    assert.equal(store.seq, 2);
  });

  test("a synchronous step is never split", () => {
    snapshot({ playing: true });
    flips(0, [0, 1, 2, 3], { times: [4, 4, 8, 8] });
    assert.equal(store.state, "1100");
    wait(100);
    assert.equal(store.state, "1111");
  });

  test("the picture is never a second behind", () => {
    snapshot({ playing: true, speed: 1 });
    flips(0, [0, 1, 2, 3]);
    assert.deepEqual([wait(999), store.seq], [false, 4]);
  });
});

describe("what comes with the flips", () => {
  test("the temperature falls when the flips that it came with are shown", () => {
    snapshot({ playing: true, current_temperature: 2 });
    flips(0, [0, 1], { current_temperature: 1 });
    settled(2, { current_temperature: 0 });
    assert.equal(store.temperature, 2);
    wait(100);
    assert.equal(store.temperature, 0);
    snapshot({ current_temperature: 2 });
    flips(0, [0], { current_temperature: 1 });
    flips(1, [1]);
    assert.equal(store.temperature, 1);
  });

  test("an inspection waits for its flip, and goes with its run", () => {
    const inspection = { seq: 2, neuron: 1 };
    snapshot({ playing: true });
    flips(0, [0, 1], { inspection });
    assert.equal(store.inspection, null);
    wait(100);
    assert.equal(store.inspection, inspection);
    snapshot({ run: "b" });
    assert.equal(store.inspection, null);
  });

  test("picking another neuron drops the inspections that wait", () => {
    const picked = { run: "a", seq: 1, neuron: 3 };
    snapshot({ playing: true });
    flips(0, [0, 1], { inspection: { seq: 2, neuron: 1 } });
    store.apply("inspection", picked);
    wait(100);
    assert.equal(store.inspection, picked);
  });
});

describe("holding", () => {
  test("the picture stays as it was seen until the next snapshot", () => {
    snapshot({ playing: true });
    flips(0, [0, 1]);
    store.hold();
    flips(2, [2]);
    settled(3);
    assert.equal(wait(1000), false);
    assert.deepEqual([shown(), store.playing, events], [["1000", 1, 2, -1], false, []]);
    snapshot({ length: 3, seq: 1, time: 2, state: "1000", energy: -1 });
    flips(1, [1]);
    assert.deepEqual([shown(), events], [["1100", 2, 4, -2], []]);
  });
});

describe("what comes with the flips", () => {
  test("an inspection and a temperature wait for their flip", () => {
    snapshot({ playing: true, current_temperature: 2 });
    flips(0, [1, 3], { inspection: { seq: 2, neuron: 3 }, current_temperature: 1 });
    assert.deepEqual([store.inspection, store.temperature], [null, 2]);
    wait(100);
    assert.deepEqual([store.inspection.neuron, store.temperature], [3, 1]);
    settled(2, { inspection: { seq: 2, neuron: 0 }, current_temperature: 0 });
    assert.deepEqual([store.inspection.neuron, store.temperature], [0, 0]);
  });

  test("a newly picked neuron is not replaced by one that was waiting", () => {
    snapshot({ playing: true });
    flips(0, [1, 3], { inspection: { seq: 2, neuron: 3 } });
    flips(2, [0]);
    store.apply("inspection", { run: "a", seq: 3, neuron: 2 });
    wait(100);
    assert.deepEqual([store.seq, store.inspection], [2, null]);
    wait(100);
    assert.equal(store.inspection.neuron, 2);
  });

  test("an inspection lasts until the server says that there is none, or the run is replaced", () => {
    for (const clear of [
      () => snapshot({ inspection: null }),
      () => store.apply("inspection", { run: "a" }),
      () => snapshot({ run: "b" }),
    ]) {
      snapshot({ inspection: { seq: 0, neuron: 1 } });
      snapshot();
      assert.equal(store.inspection.neuron, 1);
      clear();
      assert.equal(store.inspection, null);
    }
  });
});
