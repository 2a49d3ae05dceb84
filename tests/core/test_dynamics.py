import itertools
import pickle
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hopfield_lab.core import InputError, hinit, hrec, judge, perturb, preset, recall, train
from hopfield_lab.core.dynamics import ORDERS, TIES, Dynamics
from hopfield_lab.core.noise import random_patterns
from hopfield_lab.core.randomness import shuffled
from hopfield_lab.core.rules import RULES
from hopfield_lab.core.run import Run
from tests import oracle

seeds = st.integers(0, 2**32 - 1)
Y = hinit()[-1]


@pytest.mark.parametrize("rule", RULES)
@given(
    seed=seeds,
    size=st.integers(2, 12),
    tie=st.sampled_from(list(TIES)),
    threshold=st.sampled_from([0, 0.25, -0.5]),
    diagonal=st.booleans(),
)
def test_a_run_equals_the_plain_loop_and_its_energy_never_rises(
    rule, seed, size, tie, threshold, diagonal
):
    *patterns, cue = random_patterns(4, (size,), seed)
    network = train(patterns, rule, threshold, diagonal and RULES[rule].allows_self_connections)

    def net_input(y, j):
        if network.weights is None:
            return oracle.net_from_energy(network.energy, y, j)
        return oracle.dot(network.weights[j], y) - threshold

    orders = (shuffled(seed, 0, sweep, size).tolist() for sweep in range(100))
    run = recall(network, cue, seed, tie=tie)
    assert (run.state.tolist(), run.flips, run.stop) == oracle.run(net_input, cue, orders, tie)

    state, before = cue.copy(), network.energy(cue)
    for neuron, energy in zip(run.flips, run.energies, strict=True):
        state[neuron] *= -1
        assert energy == pytest.approx(network.energy(state))
        assert energy < before + (1e-8 if tie == "plus" else 0)
        before = energy


@given(seed=seeds, order=st.sampled_from(ORDERS), heat=st.sampled_from([0, 0.6]), pace=st.data())
def test_the_pace_never_changes_a_run(seed, order, heat, pace):
    network, cue = train(Y), perturb(Y[3], 0.6, 0.6, seed)
    whole = recall(network, cue, seed, order, temperature=heat, max_sweeps=4)
    run, flips = Run(network, cue, Dynamics(order=order, temperature=heat, max_sweeps=4), seed), []
    while run.stop is None:
        flips += run.advance(pace.draw(st.integers(1, 9)), pace.draw(st.integers(1, 200))).neurons
    assert (flips, run.stop, run.sweeps) == (whole.flips, whole.stop, whole.sweeps)


def test_a_tie_keeps_the_value_or_gives_plus():
    network = train([[1, 1], [1, -1]])
    assert recall(network, [-1, -1], 0).state.tolist() == [-1, -1]
    assert recall(network, [-1, -1], 0, tie="plus").state.tolist() == [1, 1]


def test_each_neuron_has_its_own_threshold():
    network = train([[1, 1], [1, -1]], threshold=[0.5, -0.5])
    assert recall(network, [1, -1], 0).state.tolist() == [-1, 1]


def test_synchronous_updates_can_cycle():
    run = recall(train([[1, 1]]), [1, -1], 0, order="synchronous")
    assert (run.stop, run.flips) == ("cycle", [0, 1, 0, 1])


def test_the_sweep_limit_stops_a_run():
    assert recall(train(Y), perturb(Y[0], 0.7, 0.7, 1), 1, max_sweeps=1).stop == "limit"


def test_heat_gives_the_logistic_probability():
    network = train([[1]], threshold=-0.3)
    ends = [recall(network, [1], seed, temperature=0.8, max_sweeps=1) for seed in range(4000)]
    share = np.mean([end.state[0] > 0 for end in ends])
    assert share == pytest.approx(1 / (1 + np.exp(-2 * 0.3 / 0.8)), abs=0.02)


def test_a_cool_down_ends_at_rest():
    run = recall(train(Y), Y[0], 1, temperature=0.5, cool_down=10)
    assert run.stop == "stable"
    assert run.sweeps > 10


def test_successful_runs_take_the_known_number_of_flips():
    network, counts = train(Y), []
    for seed, original in zip(range(4000), itertools.cycle(Y)):
        run = recall(network, perturb(original, 0.75, 0.75, seed), seed)
        if (run.state == original).all():
            counts.append(len(run.flips))
    assert len(counts) / 4000 == pytest.approx(0.981, abs=0.008)
    assert np.mean(counts) == pytest.approx(30.7, abs=0.3)


def test_hrec_counts_from_one_and_follows_pmax():
    recognised, original, perturbed = hrec(Y, 0.75, 0.75, 4, 100, seed=1)
    assert (original == hinit()[3]).all()
    assert (recognised == original).all()
    assert (perturbed != original).any()
    assert (hrec(Y, 1, 1, 1)[2] == Y[0]).all()
    assert (hrec(Y, 0, 0, 1)[2] == -Y[0]).all()
    assert (hrec(Y, 0, 1, 1)[2] == -1).all()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: hrec(Y, 75, 1, 1), "pmax1"),
        (lambda: hrec(Y, 1, 1, 0), "n must be a whole number from 1 to 8"),
        (lambda: hrec(Y, 1, 1, 1, 0), "it must"),
        (lambda: recall(train(Y), Y[0].T), "cue has shape"),
        (lambda: recall(train(Y), Y), "recall_many"),
        (lambda: recall(train(Y), Y[0], seed=-1), "seed"),
        (lambda: recall(train(Y), Y[0], order="any"), "order"),
        (lambda: recall(train(Y), Y[0], temperature=-1), "temperature"),
    ],
)
def test_bad_arguments_name_their_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_errors_survive_pickling():
    error = pickle.loads(pickle.dumps(InputError("Not {value}.", code="busy", value="{x}")))
    assert (str(error), error.code, error.values) == ("Not {x}.", "busy", {"value": "{x}"})


def test_verdicts():
    names = preset("lab").names
    assert judge(Y, Y[3], 3).kind == "recalled"
    assert (judge(Y, Y[2], 3).kind, judge(Y, Y[2], 3).pattern) == ("other", 2)
    assert (judge(Y, -Y[2], 3).kind, judge(Y, -Y[2], 3).pattern) == ("inverse", 2)
    assert judge(Y, np.sign(Y[1] + Y[2] + Y[7]), 1).formula(names) == "sign(1 + 2 + 9)"
    assert judge(Y, np.sign(Y[1] - Y[2] + Y[7]), 1).formula(names) == "sign(1 + 9 − 2)"
    assert judge(Y, np.sign(Y[:5].sum(axis=0)), 1).formula(names) == "sign(0 + 1 + 2 + 3 + 4)"
    near = Y[4].copy()
    near[0, :3] *= -1
    verdict = judge(Y, near, 0)
    assert (verdict.kind, verdict.pattern, verdict.distance) == ("spurious", 4, 3)


@pytest.mark.parametrize("stop", ["stable", "cycle", "limit"])
def test_the_state_is_named_first_and_the_stop_is_a_separate_fact(stop):
    states = [Y[3], Y[2], -Y[2], np.sign(Y[1] + Y[2] + Y[7])]
    verdicts = [judge(Y, state, 3, stop) for state in states]
    last = "mixture" if stop == "stable" else stop
    assert [each.kind for each in verdicts] == ["recalled", "other", "inverse", last]
    assert {each.stop for each in verdicts} == {stop}


def test_the_core_needs_numpy_alone():
    modules = "hopfield_lab.core, hopfield_lab.core.setup, hopfield_lab.core.experiments"
    check = f"import sys, {modules}; print({{'flask', 'msgspec', 'scipy'}} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "set()"
