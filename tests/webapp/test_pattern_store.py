import numpy as np
import pytest

from hopfield_lab.core.errors import InputError
from hopfield_lab.core.noise import random_patterns
from hopfield_lab.core.patterns import PatternSet
from hopfield_lab.webapp.app import create_app
from hopfield_lab.webapp.storage import quota
from hopfield_lab.webapp.storage.pattern_store import store_set
from tests.webapp.tab import Tab


def some_set(count=3, shape=(3, 5), seed=1):
    return PatternSet(random_patterns(count, shape, seed), [f"ș{at}" for at in range(count)])


def used(hub):
    return hub.db.read(lambda session: session.get(quota.Usage, "guests").used)


@pytest.mark.parametrize(("count", "shape"), [(1, (1, 1)), (3, (3, 5)), (1024, (64, 64))])
def test_a_set_outlives_the_server(hub, count, shape):
    patterns = some_set(count, shape)
    set_id = store_set(hub.db, patterns)
    found = create_app(hub.config).extensions["hub"].networks.pattern_set(set_id)
    assert found.names == patterns.names
    assert np.array_equal(found.cells, patterns.cells)


def test_the_id_follows_cells_names_and_shape(hub):
    first = some_set()
    others = [
        some_set(seed=2),
        PatternSet(first.cells, ["a", "b", "c"]),
        PatternSet(first.cells.reshape(3, 5, 3), first.names),
    ]
    assert len({store_set(hub.db, each) for each in [first, *others]}) == 4
    before = used(hub)
    # Links hold this id, so it may never change.
    assert store_set(hub.db, some_set()) == "set-0ada3ee62694fbbeb7d4"
    assert used(hub) == before


def test_a_miss_is_not_remembered(hub, tmp_path):
    elsewhere = create_app(type(hub.config)(data=tmp_path / "other")).extensions["hub"]
    set_id = store_set(elsewhere.db, some_set())
    assert hub.networks.find_stored(set_id) is None
    store_set(hub.db, some_set())
    assert hub.networks.find_stored(set_id).names == some_set().names


def test_a_full_store_refuses_new_sets_and_breaks_no_link(app, hub, monkeypatch):
    set_id = store_set(hub.db, some_set())
    monkeypatch.setitem(quota.GROUP_BYTES, "guests", used(hub))
    with pytest.raises(InputError, match="no room left"):
        store_set(hub.db, some_set(seed=2))
    assert store_set(hub.db, some_set()) == set_id
    assert Tab(app).do("setup", patterns=set_id)["rows"] == 3


def test_large_sets_leave_room_for_small_ones(hub, monkeypatch):
    monkeypatch.setitem(quota.GROUP_BYTES, "guests", 150_000)
    store_set(hub.db, some_set(100, (64, 64)))
    with pytest.raises(InputError, match="no room left"):
        store_set(hub.db, some_set(100, (64, 64), seed=2))
    assert hub.networks.find_stored(store_set(hub.db, some_set()))
