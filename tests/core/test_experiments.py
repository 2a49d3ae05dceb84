import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hopfield_lab.core import InputError, PatternSet, judge, perturb, preset, recall, train
from hopfield_lab.core.experiments import EXPERIMENTS, run_experiment, starts
from hopfield_lab.core.experiments.block import Block
from hopfield_lab.core.experiments.outcomes import Attractors
from hopfield_lab.core.patterns import from_bits, to_bits
from hopfield_lab.core.setup import Setup

SMALL = {name: {"trials": 9} for name in EXPERIMENTS} | {
    "noise": {"trials": 9, "steps": 4, "compare": "dense"},
    "thresholds": {"trials": 9, "steps": 4},
    "confusion": {"trials": 30},
    "capacity": {"trials": 9, "steps": 3, "sets": 2, "sizes": "64"},
    "attractors": {"trials": 200},
    "temperature": {"trials": 9, "steps": 3, "sweeps": 3, "sizes": "64"},
    "landscape": {"trials": 3, "steps": 5},
}


def replay(setup):
    """The run that the lab makes of a setup."""
    patterns = preset(setup["patterns"])
    stored = np.delete(patterns.cells, list(setup["off"]), axis=0)
    network = train(stored, setup["rule"], setup["threshold"], setup["self_connections"])
    if "cue" in setup:
        cue = from_bits(setup["cue"], network.size, "cue")
    else:
        name, blank = setup["start"], -np.ones(network.size, np.int8)
        clean = patterns.cells[patterns.names.index(name)] if name else blank
        cue = perturb(clean, setup["pmax1"], setup["pmax2"], setup["seed"], setup["trial"])
    names = ("seed", "order", "tie", "temperature", "max_sweeps", "cool_down", "trial")
    return recall(network, cue, **{name: setup[name] for name in names})


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_the_size_of_chunks_changes_nothing_and_the_seed_does(name):
    rows = run_experiment(name, **SMALL[name]).rows
    assert all(tuple(row) == EXPERIMENTS[name].columns for row in rows)
    for size in (7, 10_000):
        assert run_experiment(name, chunk_size=size, **SMALL[name]).rows == rows
    assert run_experiment(name, seed=2, **SMALL[name]).rows != rows


@pytest.mark.parametrize("options", [{}, {"rule": "storkey", "order": "synchronous", "off": (1,)}])
@pytest.mark.parametrize("name", EXPERIMENTS)
def test_every_row_lists_its_own_trials_and_each_replays(name, options):
    result = run_experiment(name, seed=5, **SMALL[name], **options)
    for index, row in list(enumerate(result.rows))[::3]:
        trials = list(result.trials(index))
        if row.get("kind") in ("rarer", "corner", "memory", "path") or row.get("name"):
            assert trials == []
            continue
        assert len(trials) == row.get("count", row["trials"])
        if "recalled" in row:
            assert len(list(result.trials(index, failed=True))) == row["trials"] - row["recalled"]
        if name == "confusion":
            assert {(t.setup["start"], t.verdict.kind) for t in trials} == {
                (row["pattern"], row["kind"])
            }
        if name == "attractors":
            assert {to_bits(trial.state) for trial in trials} == {row["state"]}
        for trial in trials[-2:]:
            run = replay(trial.setup)
            assert (to_bits(run.state), len(run.flips)) == (to_bits(trial.state), trial.flips)


@pytest.mark.parametrize(
    "cut_short",
    [
        {"max_sweeps": 1},
        {"temperature": 0.2, "max_sweeps": 5},
        {"order": "synchronous", "max_sweeps": 2},
    ],
)
def test_every_experiment_counts_as_recalled_the_runs_that_end_on_their_original(cut_short):
    options = {"pattern": "3", "trials": 60, **cut_short}
    original = preset("lab").cells[3]

    def by_hand(result, row):
        trials = list(result.trials(row))
        equal = [(replay(each.setup).state.ravel() == original.ravel()).all() for each in trials]
        assert [each.verdict.kind == "recalled" for each in trials] == equal
        assert len(list(result.trials(row, failed=True))) == equal.count(False)
        assert ("recalled", "limit") in {(t.verdict.kind, t.verdict.stop) for t in trials}
        return sum(equal)

    noise = run_experiment("noise", max_noise=0.25, steps=2, **options)
    assert noise.rows[1]["recalled"] == by_hand(noise, 1) > 30
    thresholds = run_experiment("thresholds", steps=5, **options)
    assert thresholds.rows[18]["recalled"] == by_hand(thresholds, 18) > 30
    for name, more in (("confusion", {}), ("attractors", {"starts": "noisy"})):
        result = run_experiment(name, noise=0.25, **more, **options)
        assert [row["kind"] for row in result.rows].count("recalled") == 1
        assert result.rows[0]["count"] == by_hand(result, 0) > 30


def test_a_memory_is_one_attractor_however_the_runs_stop_on_it():
    result = run_experiment("attractors", starts="noisy", noise=0.25, trials=200, max_sweeps=2)
    memories = [row["pattern"] for row in result.rows if row["kind"] == "other"]
    assert sorted(memories) == sorted(preset("lab").names)
    trials = [trial for row in range(8) for trial in result.trials(row)]
    assert len(trials) == sum(row["count"] for row in result.rows[:8])
    assert {trial.verdict.stop for trial in trials} == {"stable", "limit"}


def test_a_start_with_no_original_is_never_recalled():
    result = run_experiment("attractors", trials=300)
    last = preset("lab").cells[-1]
    row = next(at for at, row in enumerate(result.rows) if row["state"] == to_bits(last))
    assert result.rows[row]["kind"] == "other"
    assert len(list(result.trials(row, failed=True))) == result.rows[row]["count"]


def test_noise_ends_with_each_rules_line_over_all_patterns():
    rows = run_experiment("noise", **SMALL["noise"]).rows
    apart, together = rows[:-8], rows[-8:]
    assert all(row["pattern"] for row in apart)
    for row in together:
        parts = [r for r in apart if (r["rule"], r["noise"]) == (row["rule"], row["noise"])]
        assert (row["pattern"], len(parts), row["trials"]) == ("", 8, 72)
        assert row["recalled"] == sum(part["recalled"] for part in parts)


@given(st.lists(st.tuples(st.integers(0, 100), st.integers(0, 100)), min_size=1, max_size=8))
def test_noise_for_many_trials_is_the_labs(percents):
    pmax, trials = np.array(percents) / 100, np.arange(len(percents))
    cues = starts.noisy(Block(Setup(seed=3)), trials, trials, pmax).cues
    for k, cue in enumerate(cues):
        assert to_bits(cue) == to_bits(perturb(preset("lab").cells[k], *pmax[k], 3, k))


def test_a_tiny_network_is_searched_exhaustively():
    patterns = preset("random-2x3-2-4")
    network = train(patterns.cells.reshape(2, 6))
    cues = itertools.product([-1, 1], repeat=6)
    ends = [to_bits(recall(network, cue, 0, "sequential").state) for cue in cues]
    rows = run_experiment("attractors", patterns, order="sequential").rows
    assert {row["state"]: row["count"] for row in rows} == {end: ends.count(end) for end in ends}
    for row in rows:
        state = from_bits(row["state"], 6, "state")
        assert row["share_low"] == row["share"] == row["share_high"]
        assert row["energy"] == pytest.approx(network.energy(state))
        assert row["kind"] == judge(patterns.cells, state, None).kind


def test_attractors_keep_a_bounded_table_whatever_the_chunks(monkeypatch):
    monkeypatch.setattr(Attractors, "most_keys", 20)
    one, other = (run_experiment("attractors", trials=300, chunk_size=n) for n in (11, 300))
    assert len(one.tally) == 20
    assert one.rows == other.rows
    assert sum(row["count"] for row in one.rows) == 300


def test_the_landscape_has_its_memories_in_the_corners_and_a_path_that_falls():
    rows = run_experiment("landscape", first="0", second="3", steps=3).rows
    ground = {(row["x"], row["y"]): row["energy"] for row in rows if row["kind"] == "ground"}
    marks = {(row["kind"], row["name"]): row for row in rows if row["name"]}
    corners = [(kind, name) for kind in ("corner", "inverse") for name in "03"]
    assert [(marks[at]["x"], marks[at]["y"]) for at in corners] == [
        (1, 1),
        (1, -1),
        (-1, -1),
        (-1, 1),
    ]
    assert ground[1, 1] == marks["corner", "0"]["energy"] == pytest.approx(-56.933, abs=1e-3)
    path = [row["energy"] for row in rows if row["kind"] == "path"]
    assert path == sorted(path, reverse=True) and path[-1] == ground[1, 1]


@pytest.mark.parametrize("patterns", ["random-1x2-1-0", "random-8x8-40-1", "twins"])
@pytest.mark.parametrize("name", EXPERIMENTS)
def test_odd_sets_work(name, patterns):
    if patterns == "twins":
        patterns = PatternSet(preset("lab").cells[[0, 0]], ["a", "b"])
    result = run_experiment(name, patterns, **SMALL[name])
    assert next(result.trials(0)).flips >= 0


def test_a_refusal_names_a_size_that_fits():
    with pytest.raises(InputError, match="over the budget") as refused:
        run_experiment("noise", trials=1_000_000, budget=0.05)
    assert run_experiment("noise", trials=refused.value.values["trials"], budget=0.05).rows
    with pytest.raises(InputError, match="Even one trial"):
        run_experiment("capacity", rule="perceptron", sizes=4096, budget=60)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"trials": 0}, "trials must be a whole number"),
        ({"max_noise": float("nan")}, "max_noise must be a number"),
        ({"pattern": "7"}, "pattern must be one of"),
        ({"compare": "hebb,oja"}, "compare must be one of"),
        ({"colour": 1}, "no setting colour"),
        ({"off": (8,)}, "off must name"),
        ({"rule": "dense", "self_connections": True}, "cannot be used"),
    ],
)
def test_bad_settings_name_their_cause(options, cause):
    with pytest.raises(InputError, match=cause):
        run_experiment("noise", **options)


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_the_usual_trials_fit_the_labs_own_set_and_are_lowered_for_a_huge_one(name):
    kind = EXPERIMENTS[name]
    usual = kind.parameters["trials"].default
    assert kind(Setup(), {}).settings["trials"] == usual
    assert kind(Setup(patterns="random-64x64-1024-1", rule="dense"), {}).settings["trials"] < usual
