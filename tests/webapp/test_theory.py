"""Each figure does what the text beside it says."""

import html
import re

import msgspec
import numpy as np
import pytest

from hopfield_lab.core import preset, recall_many
from hopfield_lab.core.stability import overlaps
from hopfield_lab.webapp.features.theory.figures import figures
from hopfield_lab.webapp.runs.timeline import Timeline

ENDINGS = {
    "memory": ["recalled", "recalled"],
    "architecture": ["recalled"],
    "equations": ["recalled"],
    "hebb": ["other", "other"],
    "energy": ["recalled"],
    "order": ["cycle", "other"],
    "spurious": ["mixture", "inverse"],
    "capacity": ["recalled", "spurious", "spurious"],
    "modern": ["recalled", "spurious", "recalled"],
}


@pytest.mark.parametrize("name", figures())
def test_a_figure_ends_as_described(tab, name):
    endings = []
    for setup in figures()[name].choices.values():
        tab.do("setup", msgspec.to_builtins(setup))
        flips, settled = tab.finish()
        assert flips
        endings.append(settled["verdict"]["kind"])
    assert endings == ENDINGS[name]


@pytest.fixture
def runs(hub):
    """runs(name) gives a figure's runs, finished."""

    def finished(setup):
        timeline = Timeline(hub.networks.get(setup), setup)
        timeline.advance()
        return timeline

    return lambda name: [finished(setup) for setup in figures()[name].choices.values()]


def stored(run):
    return run.model.network.patterns


def wrong(run, states):
    return (states != run.original).sum(axis=-1)


def test_memory_returns_the_whole_from_a_damaged_pattern_and_from_a_part(runs):
    noisy, covered = runs("memory")
    assert len(stored(noisy)) == len(stored(covered)) == 8
    assert wrong(noisy, noisy.cue) > 20
    assert (covered.cue[:60] == covered.original[:60]).all() and (covered.cue[60:] == -1).all()


def test_architecture_has_five_neurons_two_patterns_and_each_kind_of_line(runs):
    (run,) = runs("architecture")
    weights = run.model.network.weights
    assert stored(run).shape == (2, 5)
    assert (weights == weights.T).all() and not weights.diagonal().any()
    assert set(np.sign(weights[np.triu_indices(5, 1)])) == {-1, 0, 1}


def test_in_equations_most_neurons_stay_and_a_dot_is_what_flips(runs):
    (run,) = runs("equations")
    assert len(run.flips) < 120 / 2
    run.seek(0)
    while not run.run.stop:
        dots = run.run.unstable()
        flipped = run.advance(updates=1).neurons
        assert bool(flipped) == dots[run.run.last_updated]


def test_hebb_takes_one_start_to_the_one_memory_that_is_stored(runs):
    zero, one = runs("hebb")
    assert (zero.cue == one.cue).all()
    for run, memory in zip((zero, one), preset("lab").cells[:2], strict=True):
        assert stored(run).tolist() == [memory.ravel().tolist()]
        assert abs(overlaps(stored(run), run.cue)) < 0.25
        assert abs(overlaps(stored(run), run.run.state)) == 1


def test_energy_falls_at_every_flip_and_a_click_can_raise_it(runs):
    (run,) = runs("energy")
    assert (np.diff([run.first_energy, *run.flips.energies]) < 0).all()
    run.seek(10)
    before = run.run.energy
    run.edit((run.flips.neurons[9],), None, 0)
    assert run.run.energy > before


def test_in_order_neurons_2_and_5_give_way_at_once_or_in_turn(runs):
    together, in_turn = runs("order")
    assert together.model.network.weights[1, 4] < 0
    assert together.cue[1] == together.cue[4]
    assert together.flips.neurons == [1, 4, 1, 4]
    assert in_turn.flips.neurons in ([1], [4])


def test_spurious_states_are_stable_and_a_mixture_overlaps_its_three_by_about_a_half(runs):
    mixture, inverse = runs("spurious")
    assert mixture.run.stop == inverse.run.stop == "stable"
    three = [place for _, place in mixture.verdict().mixture]
    assert overlaps(stored(mixture)[three], mixture.run.state) == pytest.approx([0.5] * 3, abs=0.1)
    assert (inverse.run.state == -inverse.original).all()


def test_capacity_is_exact_then_a_few_cells_wrong_then_lost_in_any_order(runs):
    few, more, many = runs("capacity")
    assert [stored(run).shape for run in (few, more, many)] == [(5, 120), (14, 120), (40, 120)]
    assert (few.cue == more.cue).all() and (few.cue == many.cue).all()
    assert 120 / (2 * np.log(120)) < 14 < 0.138 * 120
    damage = wrong(few, few.cue)
    for run, least, most in ((few, 0, 0), (more, 1, 4), (many, damage, 120)):
        ends = recall_many(run.model.network, [run.cue] * 50, run.seed).states
        assert (ends[0] == run.run.state).all()
        assert least <= wrong(run, ends).min() <= wrong(run, ends).max() <= most


def test_modern_recalls_the_very_patterns_and_starts_that_hebb_lost(runs):
    dense, hebb, exponential = runs("modern")
    assert len(stored(hebb)) == 26
    for lost, kept in ((runs("capacity")[-1], dense), (hebb, exponential)):
        assert (stored(lost) == stored(kept)).all() and (lost.cue == kept.cue).all()
        assert wrong(lost, lost.run.state) > 20
        assert wrong(kept, kept.run.state) == 0


def test_a_damaged_link_to_the_lab_is_explained(app):
    answer = app.test_client().get("/theory/lab?cue=12")
    assert answer.status_code == 400 and "cue" in answer.text


def test_the_python_example_runs(app, capsys):
    page = app.test_client().get("/theory").text
    exec(html.unescape(re.search("<code>(.*?)</code>", page, re.DOTALL)[1]), {})
    assert capsys.readouterr().out == "True\n"
