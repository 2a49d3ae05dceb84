import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

from hopfield_lab.core import hinit, perturb, recall, train
from hopfield_lab.core.noise import random_patterns
from hopfield_lab.core.randomness import HEAT, NOISE, shuffled, uniform, words

numbers = st.integers(0, 2**32 - 1)


def test_known_values_never_change():
    """Every shared link depends on these."""
    assert shuffled(7, 0, 0, 10).tolist() == [6, 3, 5, 0, 4, 2, 8, 1, 7, 9]
    assert shuffled(2**32 - 1, 5, 99, 10).tolist() == [2, 9, 0, 5, 7, 6, 8, 1, 4, 3]
    assert words(HEAT, 1, 2, 3, 3).tolist() == [984367893, 1820265671, 1835077046]
    assert random_patterns(1, (8,), 3).tolist() == [[1, 1, 1, -1, 1, -1, 1, -1]]
    y = hinit()[-1]
    run = recall(train(y), perturb(y[3], 0.75, 0.75, 1), 1)
    assert (len(run.flips), run.flips[:6]) == (30, [44, 74, 20, 65, 106, 19])


@given(numbers, st.lists(numbers, min_size=1, max_size=4), st.integers(0, 999), st.integers(1, 99))
def test_a_batch_equals_its_trials_alone(seed, trials, sweep, size):
    together = shuffled(seed, np.array(trials), sweep, size)
    assert together.tolist() == [shuffled(seed, trial, sweep, size).tolist() for trial in trials]
    assert sorted(together[0]) == list(range(size))


@given(numbers, st.floats(0, 1), st.floats(0, 1))
def test_a_cell_inverts_when_its_draw_reaches_pmax(seed, pmax1, pmax2):
    original = hinit()[0].ravel()
    draws = words(NOISE, seed, 0, 0, 120) / 2**32
    expected = [
        -cell if u >= (pmax1 if cell > 0 else pmax2) else cell
        for cell, u in zip(original, draws, strict=True)
    ]
    assert perturb(original, pmax1, pmax2, seed).tolist() == expected


def test_every_order_is_equally_likely():
    _, counts = np.unique(shuffled(1, np.arange(120_000), 0, 5), axis=0, return_counts=True)
    assert len(counts) == 120
    assert chisquare(counts).pvalue > 0.001


def test_draws_are_uncorrelated_between_neurons_and_sweeps():
    draws = np.hstack([uniform(HEAT, 3, np.arange(20_000), sweep, 120) for sweep in (0, 1)])
    correlations = np.corrcoef(draws.T) - np.eye(240)
    assert np.abs(correlations).max() < 5 / np.sqrt(20_000)
