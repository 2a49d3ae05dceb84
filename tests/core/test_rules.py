import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hopfield_lab.core import hinit, preset, recall, train
from hopfield_lab.core.noise import random_patterns
from hopfield_lab.core.rules import RULES
from hopfield_lab.core.stability import look_alikes, objections
from tests import oracle

small_sets = st.builds(
    lambda count, size, seed: random_patterns(count, (size,), seed),
    st.integers(1, 6),
    st.integers(2, 14),
    st.integers(0, 10**6),
)


@pytest.mark.parametrize("rule", ["hebb", "storkey", "projection", "perceptron"])
@given(patterns=small_sets)
def test_weights_equal_the_formula(rule, patterns):
    expected = np.array(getattr(oracle, rule)(oracle.flat(patterns)), dtype=float)
    np.testing.assert_allclose(train(patterns, rule).weights, expected, atol=1e-10)


@pytest.mark.parametrize("rule", ["hebb", "projection"])
@given(patterns=small_sets)
def test_self_connections_keep_the_diagonal(rule, patterns):
    expected = np.array(getattr(oracle, rule)(oracle.flat(patterns), True), dtype=float)
    network = train(patterns, rule, self_connections=True)
    np.testing.assert_allclose(network.weights, expected, atol=1e-10)
    np.testing.assert_allclose(network.net_input(patterns), patterns @ expected, atol=1e-9)


@pytest.mark.parametrize("rule", RULES)
@given(patterns=small_sets, seed=st.integers(0, 999))
def test_net_input_is_half_the_energy_saved(rule, patterns, seed):
    network = train(patterns, rule, threshold=0.1)
    state = random_patterns(1, patterns.shape[1:], seed)[0]
    nets = network.net_input(state)
    for j in range(network.size):
        assert nets[j] == pytest.approx(oracle.net_from_energy(network.energy, list(state), j))
        assert network.pushes(state, j).sum() - 0.1 == pytest.approx(nets[j], abs=1e-9)


@given(patterns=small_sets, seed=st.integers(0, 999), degree=st.integers(2, 5))
def test_energies_equal_their_formulas(patterns, seed, degree):
    state = random_patterns(1, patterns.shape[1:], seed)[0]
    xs, y = oracle.flat(patterns), state.tolist()
    assert train(patterns, threshold=0.3).energy(state) == pytest.approx(
        oracle.weight_energy(oracle.hebb(xs), y, 0.3)
    )
    assert train(patterns, "dense", degree=degree).energy(state) == pytest.approx(
        oracle.dense_energy(xs, y, degree)
    )
    assert train(patterns, "exponential").energy(state) == pytest.approx(
        oracle.exponential_energy(xs, y)
    )


@pytest.mark.parametrize("rule", RULES)
def test_300_copies_of_one_pattern_overflow_nothing(rule):
    zero = hinit()[0]
    cue = zero.copy()
    cue[:2] *= -1
    with np.errstate(all="raise"):
        run = recall(train([zero] * 300, rule), cue, seed=1)
    assert (run.state == zero).all()


@pytest.mark.parametrize(
    ("rule", "count", "share"),
    [
        ("hebb", 12, 0.97),
        ("hebb", 20, 0.61),
        ("hebb", 30, 0.10),
        ("storkey", 40, 0.98),
        ("storkey", 60, 0.56),
        ("projection", 100, 1),
        ("dense", 100, 1),
        ("exponential", 1000, 1),
    ],
)
def test_share_of_fixed_points_at_120_neurons(rule, count, share):
    sets = (random_patterns(count, (120,), seed) for seed in range(12))
    measured = np.mean([~objections(train(each, rule)).any(axis=1) for each in sets])
    # Twelve sets give only a rough share, but a rule that holds every pattern has no spread.
    assert measured == pytest.approx(share, abs=0 if share == 1 else 0.07)


def test_perceptron_holds_more_patterns_than_neurons_and_says_when_it_cannot():
    held = train(random_patterns(44, (40,), 1), "perceptron")
    assert not objections(held).any()
    assert train(hinit()[-1], "perceptron").finished
    assert not train(random_patterns(60, (16,), 1), "perceptron").finished


@pytest.mark.parametrize("name", ["lab", "prose", "all"])
def test_characters_and_their_mixture_are_fixed_points(name):
    found = preset(name)
    network = train(found.cells)
    mixture = np.sign(sum(found.cells[found.names.index(each)] for each in "129"))
    assert not objections(network).any()
    assert recall(network, mixture, seed=0).flips == []


def test_energy_of_zero():
    zero, *_, y = hinit()
    assert train(y).energy(zero) == pytest.approx(-56.933, abs=0.001)


def test_look_alikes_rank_by_overlap():
    network = train([[1, 1, 1, 1], [1, -1, 1, -1], [1, 1, 1, -1]])
    assert look_alikes(network, 0) == [(2, 0.5), (1, 0.0)]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"patterns": [[0, 1]]}, "only \\+1 and −1"),
        ({"patterns": [[1, 1], [1]]}, "different lengths"),
        ({"patterns": [1, -1]}, "shape"),
        ({"patterns": []}, "array of the numbers"),
        ({"patterns": np.ones((1, 5000))}, "at most"),
        ({"rule": "oja"}, "rule must be one of"),
        ({"rule": "storkey", "self_connections": True}, "self_connections"),
        ({"threshold": [1, 2, 3]}, "threshold"),
        ({"threshold": float("nan")}, "threshold"),
        ({"patterns": np.ones((1, 4096)), "rule": "dense", "degree": 6}, r"\(degree\) of 6"),
        ({"patterns": np.ones((300, 4096)), "rule": "perceptron"}, "at most 256 patterns"),
    ],
)
def test_bad_arguments_name_their_cause(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        train(**{"patterns": [[1, -1]], **arguments})
