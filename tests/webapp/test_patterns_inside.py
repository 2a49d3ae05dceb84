from base64 import b64decode

import numpy as np
import pytest

from hopfield_lab.core import preset, train
from hopfield_lab.core.rules import RULES

WEIGHTED = [name for name, rule in RULES.items() if rule.has_weights]


def assert_shows(answer, expected):
    levels = np.frombuffer(b64decode(answer["levels"]), np.int8).reshape(answer["rows"], -1)
    assert answer["limit"] == pytest.approx(np.abs(expected).max())
    assert np.allclose(levels / 127 * answer["limit"], expected, atol=answer["limit"] / 250)


def block_means(table, side):
    starts = range(0, len(table), side)
    return np.array([[table[i : i + side, j : j + side].mean() for j in starts] for i in starts])


@pytest.mark.parametrize("rule", WEIGHTED)
def test_the_views_show_the_weights(tab, rule):
    tab.do("setup", rule=rule)
    weights = train(preset("lab").cells, rule).weights
    assert_shows(tab.do("weights"), weights)
    assert_shows(tab.do("weights", around=[70, 3]), weights[64:, :64])
    assert_shows(tab.do("weights", around=[70, 119]), weights[64:, 64:])
    assert np.allclose(tab.do("weights_of", neuron=17)["weights"], weights[17], atol=1e-7)


@pytest.mark.parametrize("rule", ["hebb", "projection"])
def test_a_large_matrix_is_averaged_even_if_its_blocks_are_uneven(tab, rule):
    name = "random-23x23-5-1"
    tab.do("setup", patterns=name, rule=rule)
    answer = tab.do("weights")
    assert answer["pixel"] == 3
    assert_shows(answer, block_means(train(preset(name).cells, rule).weights, 3))


@pytest.mark.parametrize("self_connections", [False, True])
@pytest.mark.parametrize("upto", [1, 3, 8])
def test_hebbs_matrix_builds_up(tab, upto, self_connections):
    tab.do("setup", self_connections=self_connections)
    weights = train(preset("lab").cells[:upto], self_connections=self_connections).weights
    assert_shows(tab.do("weights", upto=upto), weights)
    assert np.allclose(tab.do("weights_of", neuron=5, upto=upto)["weights"], weights[5], atol=1e-7)


def test_a_tiny_network_comes_in_numbers(tab):
    tab.do("setup", patterns="tiny")
    assert tab.do("weights")["numbers"][0] == [0, 0, 0.4, -0.4, 0]


def test_overlaps_name_the_most_alike_pair(tab):
    tab.do("setup", patterns="alphabet")
    found = preset("alphabet")
    x = found.cells.reshape(len(found), -1).astype(float)
    table = x @ x.T / x.shape[1]
    answer = tab.do("weights_overlaps")
    assert_shows(answer, table)
    first, second = map(found.names.index, answer["pairs"][0]["names"])
    assert table[first, second] == answer["pairs"][0]["overlap"] == np.triu(table, 1).max()


def test_one_memory_has_no_pairs(tab):
    tab.do("setup", patterns="random-1x1-1-1")
    assert tab.do("weights_overlaps")["pairs"] == []
    assert tab.do("weights")["numbers"] == [[0]]


@pytest.mark.parametrize("rule", ["dense", "exponential"])
def test_the_recalled_memory_gains_its_share(tab, rule):
    tab.do("setup", rule=rule, start="3", pmax1=0.7, pmax2=0.7, seed=1)
    flips, _ = tab.finish()
    before, after = (tab.do("weights_shares", seq=seq)["shares"] for seq in (0, len(flips)))
    assert sum(each["share"] for each in before) == pytest.approx(1)
    assert (after[0]["name"], after[0]["overlap"]) == ("3", 1)
    assert after[0]["share"] > before[0]["share"]


@pytest.mark.parametrize("options", [{}, {"threshold": 0.3}, {"self_connections": True}])
def test_the_votes_add_up_to_the_net_input_of_the_weakest_cell(tab, options):
    tab.do("setup", patterns="alphabet", **options)
    found = preset("alphabet")
    pattern = found.cells[found.names.index("E")]
    margins = (train(found.cells, **options).net_input(pattern) * pattern).ravel()
    answer = tab.do("weights_votes", name="E")
    total = sum(each["vote"] for each in answer["votes"]) + answer["rest"] + answer["threshold"]
    assert answer["votes"][0]["name"] == "E"
    assert total == pytest.approx(margins.min()) == margins[answer["neuron"]]


@pytest.mark.parametrize(
    ("rule", "event", "fields", "cause"),
    [
        ("dense", "weights", {}, "no weight matrix"),
        ("storkey", "weights", {"upto": 2}, "Only Hebb"),
        ("storkey", "weights_votes", {"name": "3"}, "Only Hebb"),
        ("hebb", "weights_shares", {}, "has weights"),
        ("hebb", "weights_of", {"neuron": 120}, "from 0 to 119"),
        ("hebb", "weights", {"around": [0, 120]}, "from 0 to 119"),
        ("dense", "weights_shares", {"seq": 1}, "no flip"),
        ("hebb", "compare", {"rule": "oja"}, "must be one of"),
    ],
)
def test_a_view_that_does_not_apply_says_why(tab, rule, event, fields, cause):
    tab.do("setup", rule=rule)
    assert cause in tab.ask(event, fields)["error"]["message"]


@pytest.mark.parametrize("rule", RULES)
def test_a_compared_run_repeats_in_the_lab(tab, rule):
    own = tab.do("setup", patterns="alphabet", pmax1=0.8, pmax2=0.8, self_connections=True)
    compared = tab.do("compare", rule=rule)
    assert tab.do("snapshot") == own
    assert tab.do("setup", compared["setup"])["cue"] == compared["cue"] == own["cue"]
    flips, settled = tab.finish()
    assert (flips, settled["verdict"]) == (compared["neurons"], compared["verdict"])


def test_an_endless_run_is_compared_up_to_a_bound(tab):
    tab.do("setup", temperature=5, max_sweeps=10**9)
    assert tab.do("compare", rule="hebb")["verdict"] is None
