import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hopfield_lab.core import InputError, perturb, preset, recall, train
from hopfield_lab.core.dynamics import ORDERS, TIES
from hopfield_lab.core.fast import batch
from hopfield_lab.core.fast.batch import recall_many
from hopfield_lab.core.noise import random_patterns
from hopfield_lab.core.rules import RULES

LAB = preset("lab").cells


def assert_same_as_recall(network, cues, seed, rows=None, **options):
    many = recall_many(network, cues, seed, **options)
    for k in range(len(cues)) if rows is None else rows:
        one = recall(network, cues[k], seed, trial=k, **options)
        assert many.states[k].tolist() == one.state.tolist()
        assert (many.stops[k], many.flips[k]) == (one.stop, len(one.flips))
        assert many.sweeps[k] == one.sweeps


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("rule", RULES)
@given(
    seed=st.integers(0, 2**32 - 1),
    size=st.integers(2, 40),
    count=st.integers(1, 5),
    tie=st.sampled_from(list(TIES)),
    threshold=st.sampled_from([0, 0, 0.25, -0.5, "each"]),
    diagonal=st.booleans(),
    heat=st.sampled_from([(0, 0), (0, 0), (0.6, 0), (1.5, 3)]),
    max_sweeps=st.sampled_from([1, 2, 8]),
    runs=st.sampled_from([1, 6, 400]),
)
def test_each_row_is_the_single_run(
    rule, order, seed, size, count, tie, threshold, diagonal, heat, max_sweeps, runs
):
    drawn = random_patterns(count + runs, (size,), seed)
    if threshold == "each":
        threshold = (np.arange(size) % 3 - 1) / size
    diagonal = diagonal and RULES[rule].allows_self_connections
    network = train(drawn[:count], rule, threshold, diagonal)
    options = {"temperature": heat[0], "cool_down": heat[1], "max_sweeps": max_sweeps}
    rows = range(min(runs, 6))
    assert_same_as_recall(network, drawn[count:], seed, rows, order=order, tie=tie, **options)


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("tie", TIES)
@pytest.mark.parametrize("temperature", [0, 0.5])
def test_large_batches_of_the_characters(rule, tie, temperature):
    cues = perturb(LAB[3], 0.6, 0.6, 5, np.arange(600))
    options = {"tie": tie, "temperature": temperature, "cool_down": 2}
    assert_same_as_recall(train(LAB, rule), cues, 5, range(0, 600, 10), **options)


@pytest.mark.parametrize("rule", ["hebb", "projection", "dense"])
def test_a_large_network(rule):
    patterns = random_patterns(60, (1024,), 1)
    cues = perturb(patterns[0], 0.65, 0.65, 2, np.arange(40))
    assert_same_as_recall(train(patterns, rule), cues, 2, range(0, 40, 8))


def test_groups_and_trial_numbers_change_nothing(monkeypatch):
    network, cues = train(LAB), perturb(LAB[1], 0.55, 0.55, 3, np.arange(50))
    before = cues.copy()
    whole = recall_many(network, cues, 3).states
    assert np.array_equal(cues, before)
    assert np.array_equal(
        recall_many(network, cues[30:], 3, trials=range(30, 50)).states, whole[30:]
    )
    monkeypatch.setattr(batch, "CELLS_IN_A_GROUP", 1)
    monkeypatch.setattr(batch, "FEWEST_IN_A_GROUP", 7)
    assert np.array_equal(recall_many(network, cues, 3).states, whole)


@pytest.mark.parametrize(
    ("cues", "options", "cause"),
    [
        (LAB[0], {}, "stack of patterns"),
        (LAB[:, :5], {}, "has shape"),
        (LAB, {"trials": [1, 2]}, "each of the 8 cues"),
        (LAB, {"trials": -np.arange(8)}, "from 0"),
        (LAB, {"order": "up"}, "order must be"),
    ],
)
def test_bad_arguments_name_their_cause(cues, options, cause):
    with pytest.raises(InputError, match=cause):
        recall_many(train(LAB), cues, 1, **options)
