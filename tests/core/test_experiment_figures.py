"""The figures that a correct build reproduces, and whether the intervals are true."""

import numpy as np
import pytest

from hopfield_lab.core import hopfield, preset
from hopfield_lab.core.experiments import intervals, run_experiment, theory

pytestmark = pytest.mark.slow

# At pmax 0.9, 0.75, 0.7 and 0.6; then with half of the ink lost; then with half of the rest inked.
RECALL = {
    "lab": (1.000, 0.981, 0.907, 0.409, 0.673, 0.496),
    "prose": (1.000, 0.973, 0.889, 0.412, 0.641, 0.413),
    "all": (1.000, 0.962, 0.859, 0.374, 0.642, 0.407),
}


def shares(patterns, **options):
    rows = run_experiment("noise", patterns, trials=4000, **options).rows
    return {row["noise"]: row["share"] for row in rows if not row["pattern"]}


@pytest.mark.parametrize("patterns", RECALL)
def test_the_table_of_recall(patterns):
    even = shares(patterns, max_noise=0.4, steps=9)
    sides = [shares(patterns, cells=cells, steps=2)[0.5] for cells in ("ink", "background")]
    measured = [even[0.1], even[0.25], even[0.3], even[0.4], *sides]
    # The table and this run are each within about 0.006, so their difference is within 0.009.
    assert measured == pytest.approx(RECALL[patterns], abs=0.009)


def test_the_heat_map_has_ink_and_background_the_right_way_round():
    rows = run_experiment("thresholds", trials=4000, steps=3).rows
    share = {(row["pmax1"], row["pmax2"]): row["share"] for row in rows}
    assert [share[0.5, 1], share[1, 0.5]] == pytest.approx(RECALL["lab"][4:], abs=0.02)
    assert (share[1, 1], share[0, 0]) == (1, 0)


def at_load(load, size, **options):
    options = {"trials": 1, "sets": 2, "max_load": load, "steps": 2, "noise": 0, **options}
    return run_experiment("capacity", sizes=size, **options).rows[-1]


@pytest.mark.parametrize(
    ("load", "error"), [(0.105, 0.001), (0.138, 0.0036), (0.185, 0.01), (0.37, 0.05), (0.61, 0.1)]
)
def test_one_step_error(load, error):
    row = at_load(load, 1024, max_sweeps=1, sets=4)
    assert [row["error"], row["theory_error"]] == pytest.approx([error, error], rel=0.1)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"tie": "plus"},
        {"self_connections": True},
        {"threshold": 0.3},
        {"threshold": -0.3, "self_connections": True},
        {"order": "synchronous", "temperature": 0.5},
    ],
)
def test_the_theory_of_errors_and_fixed_points_follows_the_settings(options):
    for load in (0.12, 0.16, 0.5, 2):
        row = at_load(load, 256, max_sweeps=1, sets=20, **options)
        assert row["theory_error"] == pytest.approx(row["error"], rel=0.1, abs=0.002)
        assert row["theory_stable"] == pytest.approx(row["stable"], abs=0.1)


def test_self_connections_bring_the_error_down_to_1_percent_at_a_load_of_3():
    options = {"sizes": "", "trials": 1, "self_connections": True, "max_sweeps": 1}
    result = run_experiment("capacity", "random-12x10-360-1", **options)
    load, drawn = result.experiment.curves()["error"][-1]
    assert load == 3
    assert [drawn, result.rows[-1]["error"]] == pytest.approx([0.0105, 0.0105], abs=0.001)


@pytest.mark.parametrize(
    "options", [{"tie": "plus"}, {"order": "synchronous"}, {"order": "sequential", "noise": 0.2}]
)
def test_the_theory_of_overlap_holds_whatever_the_tie_and_order(options):
    below, above = (at_load(load, 1024, trials=8, **options) for load in (0.11, 0.22))
    assert below["overlap"] == pytest.approx(below["theory_overlap"], abs=0.03)
    assert above["theory_overlap"] == 0 and above["overlap"] < 0.45


@pytest.mark.parametrize(
    ("name", "options", "drawn"),
    [
        ("capacity", {}, {"stable", "error", "overlap"}),
        ("capacity", {"self_connections": True}, {"stable", "error"}),
        ("capacity", {"threshold": 0.2}, {"stable", "error"}),
        ("capacity", {"temperature": 0.3, "max_sweeps": 25}, {"stable", "error"}),
        ("capacity", {"max_sweeps": 1}, {"stable", "error"}),
        ("capacity", {"noise": 0.3}, {"stable", "error"}),
        ("capacity", {"rule": "projection"}, set()),
        ("temperature", {"sizes": "orthogonal"}, {"pattern", "mixture"}),
        ("temperature", {"sizes": "orthogonal", "order": "synchronous"}, {"pattern"}),
        ("temperature", {"sizes": "orthogonal", "sweeps": 26}, {"pattern"}),
        ("temperature", {}, {"pattern"}),
        ("temperature", {"sweeps": 2}, set()),
        ("temperature", {"threshold": 0.2}, set()),
        ("temperature", {"rule": "dense"}, set()),
    ],
)
def test_no_theory_is_given_where_it_does_not_hold(name, options, drawn):
    result = run_experiment(name, **{"trials": 1, "steps": 2, "sizes": "64", **options})
    assert {curve.split()[0] for curve in result.experiment.curves()} == drawn
    in_columns = {
        column.removeprefix("theory").lstrip("_") or row["start"]
        for row in result.rows
        for column, value in row.items()
        if column.startswith("theory") and value is not None
    }
    assert in_columns == drawn


def test_hebbs_capacity():
    assert theory.retrieval_overlap(0.138) == pytest.approx(0.967, abs=0.001)
    assert theory.retrieval_overlap(0.139) == 0
    assert at_load(0.138, 1024, trials=40, sets=8)["overlap"] == pytest.approx(0.967, abs=0.03)
    assert at_load(0.2, 1024, trials=10)["overlap"] < 0.5


@pytest.mark.parametrize(
    ("rule", "count", "stable"),
    [
        ("hebb", 12, 0.97),
        ("hebb", 20, 0.61),
        ("hebb", 30, 0.10),
        ("storkey", 40, 0.98),
        ("storkey", 60, 0.56),
        ("projection", 100, 1),
    ],
)
def test_the_share_of_fixed_points(rule, count, stable):
    row = at_load(count / 120, 120, rule=rule, sets=24, max_sweeps=1)
    assert (row["patterns"], row["stable"]) == (count, pytest.approx(stable, abs=0.07))


def overlaps(**options):
    rows = run_experiment("temperature", **options).rows
    return {(row["neurons"], row["start"], row["temperature"]): row["overlap"] for row in rows}


def test_a_memory_melts_as_theory_says_only_in_a_large_network():
    expected = {0.5: 0.9575, 0.8: 0.7104, 1.2: 0}
    found = overlaps(trials=30, sizes=1024, sweeps=25)
    for heat, overlap in expected.items():
        assert theory.thermal_overlap(heat) == pytest.approx(overlap, abs=1e-4)
        assert found[1024, "pattern", heat] == pytest.approx(overlap, abs=0.03)
    assert found[120, "pattern", 0.8] < 0.45


def test_by_default_a_mixture_follows_theory_and_melts_between_04_and_05():
    found = overlaps(max_temperature=0.6, steps=7)
    assert theory.mixture_overlap(0) == pytest.approx(0.5)
    for heat in (0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6):
        assert found[4096, "mixture", heat] == pytest.approx(theory.mixture_overlap(heat), abs=0.07)
        assert found[4096, "pattern", heat] == pytest.approx(theory.thermal_overlap(heat), abs=0.02)


def coverage(rows, truth, measure):
    return np.mean([row[f"{measure}_low"] <= truth(row) <= row[f"{measure}_high"] for row in rows])


def test_intervals_of_recall_cover_the_truth_95_times_in_100():
    def noisy_rows(**options):
        rows = run_experiment("noise", max_noise=0.4, steps=2, **options).rows
        return [row for row in rows if row["noise"] and row["pattern"]]

    truth = {row["pattern"]: row["share"] for row in noisy_rows(trials=10_000, seed=1000)}
    rows = [row for seed in range(100) for row in noisy_rows(trials=100, seed=seed)]
    assert 0.93 <= coverage(rows, lambda row: truth[row["pattern"]], "share") <= 0.97


def test_intervals_over_random_sets_allow_for_trials_that_share_a_set():
    options = {"patterns": "random-1x2-1-0", "trials": 20, "sets": 5, "noise": 0.1}
    rows = [at_load(0.17, 64, seed=seed, **options) for seed in range(80)]
    assert (rows[0]["patterns"], rows[0]["neurons"]) == (11, 64)
    # The truth comes from the plain code, on NumPy's random numbers and not the experiment's.
    random, theta, seen = np.random.default_rng(1), np.zeros(64), []
    for patterns in random.choice([-1, 1], (600, 11, 64)):
        weights = hopfield.hebb(patterns)
        for x in patterns:
            wrong = x * hopfield.net_input(weights, theta, x) < -hopfield.ROUNDING
            cue = np.where(random.random(64) < 0.1, -x, x)
            y = hopfield.settle(weights, theta, cue, (random.permutation(64) for _ in range(100)))
            seen.append([not wrong.any(), wrong.mean(), (y == x).all(), (y * x).mean()])
    measures = ("stable", "error", "share", "overlap")
    for measure, truth in zip(measures, np.mean(seen, axis=0), strict=True):
        assert coverage(rows, lambda row, truth=truth: truth, measure) >= 0.9


def test_intervals_of_overlap_cover_the_truth():
    options = {"sizes": "", "steps": 2, "max_temperature": 0.7, "sweeps": 4, "trials": 40}
    rows = [run_experiment("temperature", seed=seed, **options).rows[2] for seed in range(100)]
    assert (rows[0]["start"], rows[0]["temperature"]) == ("pattern", 0.7)
    # The truth comes from the probability's own formula, on NumPy's random numbers.
    random, patterns = np.random.default_rng(1), preset("lab").cells.reshape(8, 120)
    weights, originals = hopfield.hebb(patterns), np.tile(patterns, (1000, 1))
    y, runs = originals.astype(float), np.arange(8000)
    for _ in range(4):
        for j in random.random((120, 8000)).argsort(axis=0):
            chance = 1 / (1 + np.exp(-2 * np.vecdot(y, weights[j]) / 0.7))
            y[runs, j] = np.where(random.random(8000) < chance, 1, -1)
    truth = (y * originals).mean()
    assert coverage(rows, lambda row: truth, "overlap") >= 0.9


def test_the_intervals_agree_with_scipy():
    from scipy import stats

    for freedom in (1, 2, 3, 4, 9, 39, 1000):
        assert intervals.student(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), rel=0.002)
    for successes in (0, 3, 50):
        wilson = stats.binomtest(successes, 50).proportion_ci(method="wilson")
        assert intervals.share(successes, 50)[1:] == pytest.approx(tuple(wilson), abs=1e-6)
