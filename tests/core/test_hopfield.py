"""The plain code equals the oracle and is what runs, and the tuned code equals the plain code."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hopfield_lab.core import hinit, hopfield, hrec, perturb, recall, recall_many, train
from hopfield_lab.core.dynamics import ORDERS, TIES
from hopfield_lab.core.fast import hebb
from hopfield_lab.core.network import WeightNetwork
from hopfield_lab.core.noise import random_patterns
from hopfield_lab.core.randomness import shuffled
from tests import oracle

seeds = st.integers(0, 2**32 - 1)
thresholds = st.sampled_from([0, 0.1, 0.25, -1 / 3])


def orders(seed, size):
    return (shuffled(seed, 0, sweep, size).tolist() for sweep in range(100))


@given(seed=seeds, count=st.integers(1, 6), size=st.integers(2, 14), theta=thresholds)
def test_the_plain_code_equals_the_oracle(seed, count, size, theta):
    cue, *patterns = random_patterns(count + 1, (size,), seed)
    exact, weights = oracle.hebb(oracle.flat(patterns)), hopfield.hebb(np.array(patterns))
    threshold = np.full(size, theta)
    np.testing.assert_allclose(weights, np.array(exact, dtype=float))
    expected = oracle.weight_energy(exact, cue.tolist(), theta)
    assert hopfield.energy(weights, threshold, cue) == pytest.approx(expected)
    end, _, _ = oracle.run(
        lambda y, j: oracle.dot(exact[j], y) - theta, cue.tolist(), orders(seed, size)
    )
    assert hopfield.settle(weights, threshold, cue, orders(seed, size)).tolist() == end


def test_hrec_and_a_run_go_through_the_plain_code(monkeypatch):
    *_, y = hinit()
    cue = perturb(y[3], 0.8, 0.8, 1)
    with monkeypatch.context() as patch:
        patch.setattr(hopfield, "hebb", lambda x, diagonal: -np.eye(120))
        assert (hrec(y, 0.8, 0.8, 4, it=1, seed=1)[0] == -cue).all()
    monkeypatch.setattr(hopfield, "sweep", lambda w, net, y, order, *_: (j for j in order if False))
    assert (hrec(y, 0.8, 0.8, 4, seed=1)[0] == cue).all()
    assert recall(train(y), cue, 1).flips == []


@given(seed=seeds, size=st.sampled_from([5, 30, 300]), it=st.integers(1, 4))
def test_hrec_ends_where_recall_does(seed, size, it):
    patterns = random_patterns(size // 5 + 1, (size,), seed)
    recognised, _, cue = hrec(patterns, 0.7, 0.6, 1, it, seed)
    assert (recognised == recall(train(patterns), cue, seed, max_sweeps=it).state).all()


@given(
    seed=seeds,
    count=st.integers(1, 8),
    size=st.integers(2, 30),
    theta=thresholds,
    diagonal=st.booleans(),
    order=st.sampled_from(ORDERS),
    tie=st.sampled_from(list(TIES)),
    heat=st.sampled_from([0, 0.5]),
)
def test_hebbs_tuned_form_equals_its_plain_weights(
    seed, count, size, theta, diagonal, order, tie, heat
):
    drawn = random_patterns(count + 4, (size,), seed)
    patterns, cues = drawn[:count], drawn[count:]
    plain = WeightNetwork(hopfield.hebb(patterns, diagonal)).with_threshold(theta)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(hebb, "LARGEST_PLAIN", 0)
        tuned = train(patterns, "hebb", theta, diagonal)
    assert (tuned.weights == plain.weights).all()
    np.testing.assert_allclose(tuned.net_input(cues), plain.net_input(cues), atol=1e-12)
    np.testing.assert_allclose(tuned.energy(cues), plain.energy(cues), atol=1e-12)

    options = {"order": order, "tie": tie, "temperature": heat, "max_sweeps": 6}
    expected = [recall(plain, cue, seed, trial=k, **options) for k, cue in enumerate(cues)]
    run = recall(tuned, cues[0], seed, **options)
    assert (run.flips, run.stop) == (expected[0].flips, expected[0].stop)
    assert run.energies == pytest.approx(expected[0].energies)
    for network in (plain, tuned):
        ends = recall_many(network, cues, seed, **options).states
        assert ends.tolist() == [each.state.tolist() for each in expected]


def test_a_network_needs_no_patterns():
    network = WeightNetwork(np.array([[0.0, -1.0], [-1.0, 0.0]])).with_threshold([0.0, 0.5])
    run = recall(network, [1, 1], order="sequential")
    assert (len(network.patterns), run.state.tolist(), run.energies) == (0, [-1, 1], [-0.5])


def test_the_plain_code_takes_what_a_student_has_at_hand():
    *_, y = hinit()
    assert (hopfield.hebb(y) == train(y).weights).all()
    weights = hopfield.hebb([[1, 1, -1]])
    assert hopfield.energy(weights, 0, [1, 1, -1]) == pytest.approx(-1)
    assert hopfield.settle(weights, 0, [1, 1, 1], [range(3)] * 2).tolist() == [1, 1, -1]


def test_ties_and_equal_energies_are_exact():
    *_, y = hinit()
    network, states = train(y), random_patterns(300, (120,), 1)
    counts = np.rint(network.weights * 120).astype(int)
    sums = states @ counts
    assert (sums == 0).any()
    assert ((hopfield.net_input(network.weights, 0, states) == 0) == (sums == 0)).all()
    assert (network.net_input(states) == sums / 120).all()
    assert (network.energy(states) == (sums * states).sum(axis=1) / -240).all()
