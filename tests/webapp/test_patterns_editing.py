import numpy as np
import pytest

from hopfield_lab.core.glyphs import glyph
from hopfield_lab.core.patterns import to_bits
from tests.webapp.tab import Tab

STRIPES = "10" * 60


@pytest.fixture
def edit(tab, hub):
    """Make an edit, load its result, and return the setup's fields and the set."""

    def make(event, begin=None, **fields):
        setup = tab.do(event, **(begin or {}), **fields)["setup"]
        tab.do("setup", setup)
        return setup, hub.networks.pattern_set(setup["patterns"])

    return make


def test_a_drawing_becomes_a_memory_that_another_tab_can_load(app, edit):
    setup, found = edit("memory_add", name="mine", state=STRIPES)
    assert found.names == [*"012346.9", "mine"]
    snapshot = Tab(app).do("setup", patterns=setup["patterns"], start="mine")
    assert (snapshot["state"], len(snapshot["stable"])) == (STRIPES, 9)


def test_typed_characters_keep_their_accents_and_get_free_names(edit):
    _, found = edit("memory_type", text="ș Ț3")
    assert found.names[8:] == ["ș", "Ț", "3 (2)"]
    assert np.array_equal(found.cells[8], glyph("ș", (12, 10)))


def test_random_patterns_follow_their_seed_and_fill_a_set(edit, tab):
    first, _ = edit("memory_random", count=3, seed=5)
    assert edit("memory_random", count=3, seed=5)[0] == first
    full, found = edit("memory_random", first, count=1013)
    assert found.names[-1] == "r1016"
    assert "1 to 1024" in tab.ask("memory_random", **full, count=1)["error"]["message"]


def test_switches_and_the_start_follow_their_patterns(edit):
    setup, _ = edit("memory_update", {"start": "3"}, index=1, stored=False)
    assert setup == {"patterns": "lab", "off": [1], "start": "3"}
    setup, found = edit("memory_update", setup, index=1, to=7)
    assert (found.names, setup["off"]) == (list("02346.91"), [7])
    setup, found = edit("memory_update", setup, index=2, name=" three ", state=STRIPES)
    assert (setup["start"], to_bits(found.cells[2])) == ("three", STRIPES)
    setup, found = edit("memory_remove", setup, index=2)
    assert (found.names, setup["off"], setup["start"]) == (list("0246.91"), [6], None)


def test_a_new_set_starts_blank_and_its_blank_gives_way(edit):
    setup, found = edit("memory_new_set", rows=3, cols=64)
    assert (found.cells.shape, found.cells.max()) == ((1, 3, 64), -1)
    assert edit("memory_type", setup, text="HI")[1].names == ["H", "I"]
    assert edit("memory_new_set", rows=20, cols=14, text="AB")[1].cells.shape == (2, 20, 14)


@pytest.mark.parametrize(
    ("event", "fields", "cause"),
    [
        ("memory_add", {"name": "a", "state": "101"}, "120 characters"),
        ("memory_add", {"name": "a", "state": STRIPES, "patterns": "set-0"}, "names no set"),
        ("memory_type", {"text": "漢"}, "font has no"),
        ("memory_type", {"text": " "}, "at least one character"),
        ("memory_random", {"count": 10**9}, "1 to 1024"),
        ("memory_update", {"index": 0, "name": "1"}, "both named"),
        ("memory_update", {"index": 0, "name": " "}, "visible characters"),
        ("memory_update", {"index": 8}, "from 0 to 7"),
        ("memory_update", {"patterns": "tiny", "off": [0], "index": 1, "stored": False}, "stay"),
        ("memory_remove", {"patterns": "random-2x2-1-1", "index": 0}, "stay stored"),
        ("memory_new_set", {"rows": 65, "cols": 1}, "up to 64×64"),
    ],
)
def test_a_bad_edit_names_its_cause(tab, event, fields, cause):
    assert cause in tab.ask(event, fields)["error"]["message"]


def test_a_far_move_goes_to_the_end(edit):
    assert edit("memory_update", index=0, to=1023)[1].names[-1] == "0"


def test_objections_are_those_of_the_diagnosis(tab):
    tab.do("setup", patterns="alphabet")
    objecting = tab.do("memory_objections", name="E")["objecting"]
    assert "1" in objecting
    assert objecting == tab.do("diagnose", name="E")["objecting"]
