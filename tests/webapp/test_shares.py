"""One careless person uses up their own share of memory, disk and processor, and nobody else's."""

import gc
import io
import weakref
from types import SimpleNamespace

import pytest
from sqlalchemy import func, select

from hopfield_lab.core import network_cache
from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp.runs import networks
from hopfield_lab.webapp.server import event_loop, fair_share, workers
from hopfield_lab.webapp.server.fair_share import Person, Requester, give_way, working_for
from hopfield_lab.webapp.server.housekeeping import Housekeeping
from hopfield_lab.webapp.server.threads import Turns, in_turn
from hopfield_lab.webapp.sockets import requests as socket_requests
from hopfield_lab.webapp.storage import quota
from hopfield_lab.webapp.storage.pattern_store import StoredSet
from tests.webapp.people import Pupil, Teacher, until
from tests.webapp.tab import Tab

NETWORK_BYTES = 530_000
"""About what `network` takes."""


@pytest.fixture
def teacher(app):
    return Teacher(app)


@pytest.fixture
def no_collector():
    """The server collects cycles rarely, so memory must be freed without it."""
    gc.disable()
    yield
    gc.enable()


def network(tab, seed, side=16):
    return tab.ask("setup", patterns=f"random-{side}x{side}-2-{seed}", rule="storkey")


def guest(app):
    browser = app.test_client()
    browser.get("/")
    return browser


class Large:
    def __reduce__(self):
        return str, ("nothing",)


def refuse(*_):
    raise InputError("No.")


@pytest.mark.usefixtures("no_collector")
@pytest.mark.parametrize("way", ["thread", "read", "write", "worker"])
def test_refused_work_keeps_nothing(hub, way):
    ways = {
        "thread": lambda large: in_turn(refuse, large),
        "read": lambda large: hub.db.read(lambda session: refuse(large)),
        "write": lambda large: hub.db.write(lambda session: refuse(large)),
        "worker": lambda large: workers.run(networks.preset, large),
    }
    large = Large()
    remains = weakref.ref(large)
    with pytest.raises(InputError):
        ways[way](large)
    del large
    until(hub.socketio.sockio_mw.flask_app, lambda: remains() is None)


@pytest.mark.usefixtures("no_collector")
def test_a_persons_networks_are_bounded_until_a_tab_closes(app, teacher, monkeypatch):
    monkeypatch.setattr(networks, "PERSON_BYTES", 2.5 * NETWORK_BYTES)
    ana = Pupil(app, teacher.code)
    second, third = Tab(app, ana.browser), Tab(app, ana.browser)
    assert all(network(ana.tab, seed)["ok"] for seed in range(5))
    assert network(second, 5)["ok"]
    assert "Close one" in network(third, 6)["error"]["message"]
    assert network(Pupil(app, teacher.code, "Dan").tab, 7)["ok"]
    ana.tab.client.disconnect()
    until(app, lambda: network(third, 6)["ok"])


def test_a_full_server_keeps_room_for_small_networks_and_the_teacher(app, teacher, monkeypatch):
    for name, count in {"COMMON": 2.2, "RESERVE": 0.6, "LITTLE": 0.5}.items():
        monkeypatch.setattr(networks, f"{name}_BYTES", count * NETWORK_BYTES)
    tabs = [Tab(app, guest(app)) for _ in range(3)]
    assert [network(tab, seed)["ok"] for seed, tab in enumerate(tabs)] == [True, True, False]
    assert network(tabs[2], 0)["ok"], "a network that is there costs nothing more"
    assert network(Tab(app, guest(app)), 3, side=12)["ok"]
    assert network(teacher.tab, 4)["ok"]


def test_a_large_idle_network_is_forgotten(hub, tab, monkeypatch):
    monkeypatch.setattr(network_cache, "LARGE_BYTES", 0)
    network(tab, 1)
    weights = weakref.ref(tab.connection.player.timeline.model.network)
    network(tab, 2)
    hub.networks.cache.forget_idle()
    assert weights()
    monkeypatch.setattr(network_cache, "IDLE_SECONDS", -1)
    hub.networks.cache.forget_idle()
    assert weights() is None


def test_a_browsers_tabs_are_bounded(app, monkeypatch):
    monkeypatch.setattr(socket_requests, "MOST_TABS_EACH", 2)
    browser = guest(app)
    assert [Tab(app, browser).client.is_connected() for _ in range(3)] == [True, True, False]
    assert Tab(app, guest(app)).client.is_connected()


def test_long_work_gets_its_share_of_the_loop_over_all_of_a_persons_requests(monkeypatch):
    clock = SimpleNamespace(now=0.0, busy=0.0)
    fake_time = SimpleNamespace(monotonic=lambda: clock.now, thread_time=lambda: clock.busy)

    def sleep(seconds=0):
        clock.now += seconds and seconds + 1e-9

    monkeypatch.setattr(fair_share, "time", fake_time)
    monkeypatch.setattr(fair_share, "event_loop", SimpleNamespace(sleep=sleep))
    person = Person()

    def work(slices):
        with working_for(Requester(person)):
            for _ in range(slices):
                clock.now += 0.01
                clock.busy += 0.01
                give_way()

    work(200)
    assert clock.now == pytest.approx(2)
    for _ in range(10):
        work(100)
    assert clock.now == pytest.approx(100, abs=0.1)
    with pytest.raises(InputError, match="more than 30 s"):
        work(3100)


def test_work_after_an_http_request_is_not_counted_as_its_senders(app):
    during = []
    app.add_url_rule("/whose", "whose", lambda: during.append(fair_share.current()) or "")
    browser = app.test_client()
    browser.get("/")
    browser.get("/whose")
    assert during[0].browser.guest
    assert fair_share.current().person is not during[0].person


def test_turns_go_round_people_and_skip_those_who_left():
    turns, order, left = Turns(2), [], []
    greedy = Person()

    def ask(name, person):
        try:
            with working_for(Requester(person, lambda: name in left)), turns.take():
                order.append(name)
                while not left:
                    event_loop.sleep(0.001)
        except InputError as error:
            order.append(error.code)

    for name, person in [("first", greedy), ("gone", greedy), ("last", greedy), ("b", Person())]:
        event_loop.spawn(ask, name, person)
    while len(order) < 2:
        event_loop.sleep(0.001)
    left.append("gone")
    while len(order) < 4:
        event_loop.sleep(0.001)
    assert order == ["first", "b", "cancelled", "last"]


def test_checking_a_sheet_stops_when_its_teacher_has_left(teacher, monkeypatch):
    looks = iter(range(10**6))
    monkeypatch.setattr(event_loop, "has_hung_up", lambda environ: next(looks) > 5)
    sheet = b'title = "Long"\n' + b'[[task]]\nkind = "half_noise"\ntitle = "Half"\n' * 40
    answer = teacher.browser.post(
        f"/c/{teacher.code}/teacher/worksheet/sheet.toml",
        data={"file": (io.BytesIO(sheet), "long.toml")},
        headers={"Accept": "application/json"},
    )
    assert answer.json["error"]["code"] == "cancelled"


def student_tab(app, teacher, name):
    pupil = Pupil(app, teacher.code, name)
    pupil.tab = Tab(app, pupil.browser, query_string=f"person={teacher.code}-{pupil.id}")
    pupil.do("class_join")
    return pupil


def new_set(tab, number):
    return tab.ask("memory_add", patterns="lab", name="x", state=f"{number:0120b}")


def test_room_is_each_owners_and_only_what_nothing_names_is_reclaimed(
    app, hub, teacher, monkeypatch
):
    ana, dan = (student_tab(app, teacher, name) for name in ("Ana", "Dan"))
    names = ("needless", "linked", "own", "run", "trial", "exercise", "of 0.1")
    sets = {name: new_set(ana.tab, at + 1)["setup"]["patterns"] for at, name in enumerate(names)}
    dans = new_set(dan.tab, 99)["setup"]["patterns"]
    ana.browser.post("/share", json={"setup": {"patterns": sets["linked"]}})
    content = {"title": "Mine", "patterns": sets["own"]}
    saved = {"replaces": 0, "request": "b" * 32, "content": content}
    assert ana.browser.post(f"/sets/{'a' * 32}", json=saved).status_code == 200
    ana.run(patterns=sets["run"])
    ana.tab.do("trial_add", trials=[{"recipe": {"setup": {"patterns": sets["trial"]}}}])
    teacher.tab.do("setup", patterns=sets["exercise"])
    teacher.do("class_send")

    def as_released(session):
        row = session.get(StoredSet, sets["of 0.1"])
        row.maker = row.last_used = None

    def used():
        key = f"{teacher.code}-{ana.id}"
        return hub.db.read(lambda session: session.get(quota.Usage, key).used)

    hub.db.write(as_released)
    monkeypatch.setattr(quota, "RECOUNT_PAUSE", 0)
    monkeypatch.setattr(quota, "OWNER_BYTES", used() + 3000)
    refused = next(each for at in range(100, 200) if not (each := new_set(ana.tab, at))["ok"])
    assert "You have used your room" in refused["error"]["message"]
    assert new_set(dan.tab, 98)["ok"]

    monkeypatch.setattr(quota, "UNUSED_SECONDS", -1)
    assert new_set(ana.tab, 200)["ok"]
    kept = hub.db.read(lambda session: set(session.scalars(select(StoredSet.id))))
    assert [name for name, set_id in sets.items() if set_id not in kept] == ["needless"]
    assert dans in kept


def test_a_set_that_is_open_in_a_tab_counts_as_used(app, hub, teacher):
    ana = student_tab(app, teacher, "Ana")
    name = new_set(ana.tab, 1)["setup"]["patterns"]
    ana.tab.do("setup", patterns=name)
    hub.db.write(lambda session: setattr(session.get(StoredSet, name), "last_used", 1.0))
    Housekeeping(hub).note_open_sets()
    assert hub.db.read(lambda session: session.get(StoredSet, name).last_used) > 1e9


def test_guests_cannot_take_the_room_of_a_class(app, hub, teacher, monkeypatch):
    monkeypatch.setitem(quota.GROUP_BYTES, "guests", 0)
    visitor, trial = Tab(app, guest(app)), {"recipe": {}}
    assert new_set(visitor, 1)["error"]["code"] == "storage"
    assert visitor.ask("trial_add", trials=[trial])["error"]["code"] == "storage"
    ana = student_tab(app, teacher, "Ana")
    assert new_set(ana.tab, 1)["ok"] and ana.tab.ask("trial_add", trials=[trial])["ok"]
    assert hub.db.read(lambda session: session.scalar(select(func.count(StoredSet.id)))) == 1


def test_unused_names_go_at_once_and_those_with_work_or_present_stay(app, teacher):
    worked, answered, here, looked = (Pupil(app, teacher.code, name) for name in "ABCD")
    worked.run()
    answered.do("sheet_draft", task=answered.do("sheet_open")["task"]["id"], values={})
    looked.do("sheet_open")
    for pupil in (worked, answered, looked):
        pupil.tab.client.disconnect()
    for name in ("junk", "more junk"):
        app.test_client().post(f"/c/{teacher.code}", data={"name": name})
    found = teacher.do("class_remove_idle")["ids"]
    assert len(found) == 3 and found[0] == looked.id
    app.test_client().post(f"/c/{teacher.code}", data={"name": "Late"})
    assert teacher.do("class_remove_idle", up_to=found[-1])["ids"] == found
    assert teacher.hears("class_removed_idle")["ids"] == found
    assert [each["name"] for each in teacher.do("class_watch")["students"]] == [*"ABC", "Late"]
    assert here.run()
