"""What a student's own script may hand to the library, and do to what it gets back."""

import copy
import pickle

import numpy as np
import pytest

from hopfield_lab.core import InputError, hrec, judge, perturb, preset, recall, recall_many, train
from hopfield_lab.core.dynamics import Dynamics
from hopfield_lab.core.experiments import EXPERIMENTS, run_experiment
from hopfield_lab.core.rules import RULES
from tests.core.test_experiments import SMALL

DIGITS = preset("lab")
Y = DIGITS.cells
COPIES = [lambda net: net, copy.copy, copy.deepcopy, lambda net: pickle.loads(pickle.dumps(net))]


@pytest.mark.parametrize("copied", COPIES)
@pytest.mark.parametrize("rule", RULES)
def test_writing_to_any_part_of_a_network_raises(rule, copied):
    network = copied(train(Y, rule, threshold=0.1))
    parts = {name: getattr(network, name) for name in dir(network) if name[0] != "_"}
    arrays = {name for name, part in parts.items() if isinstance(part, np.ndarray)}
    assert {"patterns", "threshold"} <= arrays
    assert ("weights" in arrays) == RULES[rule].has_weights
    for name, part in parts.items():
        if name in arrays:
            with pytest.raises(ValueError, match="read-only"):
                part[:] = 0
        with pytest.raises(AttributeError, match="Train another"):
            setattr(network, name, part)


def test_a_neurons_weights_are_read_only_too():
    with pytest.raises(ValueError, match="read-only"):
        train(Y).weights[3][:] = 0


def test_a_network_shares_no_array_with_its_caller():
    patterns, threshold, cue = Y.copy(), np.zeros(120), perturb(Y[3], 0.8, 0.8, 1)
    network, before = train(patterns, threshold=threshold), cue.copy()
    patterns[:], threshold[:] = 1, 50
    recall(network, cue, 1).state[:] = 1
    recall_many(network, cue[None], 1).states[:] = 1
    assert (cue == before).all()
    assert (recall(network, cue, 1).state == Y[3]).all()


def everything(whole, real):
    """One result of each function, with every number passed through `whole` or `real`."""
    network = train(Y, "dense", real(0.25), np.False_, degree=whole(3))
    cue = perturb(Y[3], real(1), real(0.625), whole(7), whole(5))
    options = {"temperature": real(0.75), "max_sweeps": whole(9), "cool_down": whole(6)}
    run = recall(network, cue, whole(7), trial=whole(5), **options)
    runs = recall_many(network, [cue], whole(7), trials=[whole(5)], **options)
    return (
        cue.tolist(),
        perturb(Y[3], real(0.5), real(1), whole(7), [whole(1), whole(2)]).tolist(),
        (run.flips, run.energies, run.stop, run.sweeps, run.seed),
        (runs.states.tolist(), runs.seed),
        judge(Y, Y[3], whole(3)),
        np.array(hrec(Y, real(0.75), real(1), whole(4), whole(100), whole(7))).tolist(),
    )


@pytest.mark.parametrize(
    ("whole", "real"),
    [(np.int64, np.float64), (np.uint8, np.float32), (np.int8, np.float16), (np.array, np.array)],
)
def test_numpy_scalars_are_the_numbers_that_they_hold(whole, real):
    assert repr(everything(whole, real)) == repr(everything(int, float))


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_experiments_take_numpy_scalars_and_arrays(name):
    plain = {**SMALL[name], "seed": 200, "threshold": 0.25, "max_sweeps": 50, "chunk_size": 100}
    kinds = {int: np.uint8, float: np.float32, str: lambda text: np.array(text.split(","))}
    given = {key: kinds[type(value)](value) for key, value in plain.items()}
    expected = run_experiment(name, off=(1, 2), **plain)
    result = run_experiment(name, off=np.array([1, 2]), **given)
    assert repr(result.rows) == repr(expected.rows)
    assert repr(next(result.trials(np.int64(0))).setup) == repr(next(expected.trials(0)).setup)


def test_a_set_goes_wherever_its_cells_do():
    network = train(DIGITS)
    assert (network.weights == train(Y).weights).all()
    assert (recall_many(network, DIGITS, 1).states == Y).all()
    assert (hrec(DIGITS, 0.8, 0.8, 4, seed=1)[0] == Y[3]).all()
    assert (network.net_input(DIGITS) == network.net_input(Y)).all()
    assert judge(DIGITS, Y[3], 3).kind == "recalled"


def test_a_state_may_be_flat_or_a_grid():
    for patterns in (Y, Y.reshape(8, 120), Y.tolist()):
        for state in (Y[3], Y[3].ravel(), Y[3].tolist()):
            assert judge(patterns, state, 3).kind == "recalled"


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: judge(Y, Y[3].T, 3), r"state has shape \(10, 12\)"),
        (lambda: judge(Y, Y[3, 0], 3), "state has shape"),
        (lambda: judge(Y[3], Y[3], 0), "state has shape"),
        (lambda: judge(Y, Y[3].clip(0), 3), "may hold only"),
        (lambda: judge(Y, Y[3], np.int64(8)), "from 0 to 7, not 8"),
        (lambda: judge(Y, Y[3], 3, "done"), "stop must be one of"),
        (lambda: perturb(Y[3].clip(0), 1, 1, 1), "may hold only"),
        (lambda: perturb(Y[3], 1, 1, -1), "seed"),
        (lambda: perturb(Y[3], 1, 1, 1, [0.5]), "trials must hold"),
        (lambda: perturb(Y[3], 10**400, 1, 1), "pmax1"),
        (lambda: run_experiment("noise", Y), "PatternSet"),
    ],
)
def test_what_would_be_misread_is_refused(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


def test_the_temperature_holds_until_its_cool_down_begins():
    dynamics = Dynamics(temperature=1, cool_down=2, cool_from=10)
    assert [dynamics.temperature_at(sweep) for sweep in (0, 10, 11, 12, 13)] == [1, 1, 0.5, 0, 0]
