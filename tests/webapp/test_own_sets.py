import itertools
import json
import random
import re

import pytest

from hopfield_lab.webapp.app import create_app
from hopfield_lab.webapp.config import Config
from hopfield_lab.webapp.features.patterns import own_sets
from hopfield_lab.webapp.storage import quota
from tests.released.stored import BROWSERS, client_of, data_folder
from tests.webapp.people import Pupil, Teacher
from tests.webapp.tab import Tab

REQUESTS = itertools.count(1000)
FIRST, SECOND, THIRD = "a" * 32, "b" * 32, "c" * 32


class Author:
    """Someone who keeps sets."""

    def __init__(self, browser):
        """Opens a page, whose requests then say whom it was made for."""
        page = browser.get("/experiments").text
        person = json.loads(re.search(r'id="page-data">(.*?)</script>', page)[1])["person"]
        self.browser, self.headers = browser, {"Accept": "application/json", "X-Person": person}

    def get(self, path=""):
        return self.browser.get(f"/sets{path}", headers=self.headers).json

    def post(self, path, body):
        return self.browser.post(f"/sets/{path}", json=body, headers=self.headers).json

    def save(self, set_id, replaces, request=None, **content):
        content = {"title": "Mine", "patterns": "lab", **content}
        request = f"{request or next(REQUESTS):032x}"
        return self.post(set_id, {"replaces": replaces, "request": request, "content": content})

    def delete(self, set_id, replaces):
        return self.post(f"{set_id}/delete", {"replaces": replaces})

    def titles(self):
        return [each["title"] for each in self.get()["sets"]]

    def history(self, set_id):
        return [each["title"] for each in self.get(f"/{set_id}/history")["versions"]]


@pytest.fixture
def me(app):
    return Author(app.test_client())


def test_a_set_keeps_its_title_marks_and_rule(me, tab):
    patterns = tab.do("memory_type", text="AB")["setup"]["patterns"]
    content = {"title": "<Ș>", "patterns": patterns, "off": [1, 9], "rule": "dense", "degree": 5}
    saved = me.save(FIRST, 0, **content)["set"]
    assert saved == {"id": FIRST, "version": 1, "saved": saved["saved"], **content}
    assert me.get()["sets"] == [saved]


def test_a_presets_copy_is_not_the_preset(me, hub):
    patterns = me.save(FIRST, 0, patterns="tiny")["set"]["patterns"]
    assert patterns.startswith("set-")
    assert hub.networks.pattern_set(patterns).names == ["A", "B"]


def test_two_sets_with_equal_content_stay_two(me):
    me.save(FIRST, 0)
    me.save(SECOND, 0)
    me.save(SECOND, 1, off=[0])
    assert [(each["id"], each["off"]) for each in me.get()["sets"]] == [(FIRST, []), (SECOND, [0])]


def test_an_old_copy_neither_replaces_nor_deletes_a_newer_one(me):
    me.save(FIRST, 0, title="one")
    me.save(FIRST, 1, title="two")
    for answer in (me.save(FIRST, 0), me.save(FIRST, 1), me.save(FIRST, 3), me.delete(FIRST, 1)):
        assert answer["error"]["code"] == "stale"
    assert me.history(FIRST) == ["one", "two"]


def test_a_request_that_comes_again_happens_once(me):
    first, second = me.save(FIRST, 0, 1, title="one"), me.save(FIRST, 1, 2, title="two")
    me.save(FIRST, 2, title="three")
    assert (me.save(FIRST, 0, 1, title="one"), me.save(FIRST, 1, 2, title="two")) == (first, second)
    # The same edit from another tab is not a repeat, and its result is no longer the newest.
    assert me.save(FIRST, 1, title="two")["error"]["code"] == "stale"
    assert me.history(FIRST) == ["one", "two", "three"]
    assert me.delete(FIRST, 3) == me.delete(FIRST, 3) == {}


def test_a_deleted_sets_links_still_work(me, tab):
    patterns = me.save(FIRST, 0)["set"]["patterns"]
    me.delete(FIRST, 1)
    assert me.titles() == []
    assert me.get(f"/{FIRST}/history")["error"]["code"] == "missing"
    assert me.save(FIRST, 1)["error"]["code"] == "stale"
    assert len(tab.do("setup", patterns=patterns)["stable"]) == 8


def test_nobody_else_sees_or_changes_a_set(app, me):
    me.save(FIRST, 0, 1)
    other = Author(app.test_client())
    assert other.titles() == []
    assert other.get(f"/{FIRST}/history")["error"]["code"] == "missing"
    assert "error" in other.save(FIRST, 0, 1)
    assert "error" in other.save(FIRST, 1, title="Theirs")
    other.delete(FIRST, 1)
    assert me.history(FIRST) == ["Mine"]


def test_the_next_student_at_a_computer_sees_none_of_the_last_ones_sets(app):
    code, browser = Teacher(app).code, app.test_client()
    Pupil(app, code, "Ana", browser)
    computer = Author(browser)
    computer.save(FIRST, 0, title="Ana’s")
    assert computer.titles() == ["Ana’s"]
    browser.post(f"/c/{code}/leave")
    assert Author(browser).titles() == []
    Pupil(app, code, "Dan", browser)
    assert Author(browser).titles() == []
    assert computer.save(SECOND, 0)["error"]["code"] == "forbidden"


def test_a_removed_students_sets_go_and_their_links_stay(app, hub):
    teacher = Teacher(app)
    ana = Pupil(app, teacher.code)
    patterns = Author(ana.browser).save(FIRST, 0)["set"]["patterns"]
    teacher.do("class_delete")
    assert hub.db.read(lambda session: session.query(own_sets.SetVersion).count()) == 0
    assert Tab(app).ask("setup", patterns=patterns)["ok"]


def test_the_history_keeps_the_latest_versions(me, monkeypatch):
    monkeypatch.setattr(own_sets, "MAX_VERSIONS", 3)
    me.save(SECOND, 0)
    for version in range(5):
        me.save(FIRST, version, title=str(version + 1))
    assert (me.history(FIRST), me.history(SECOND)) == (["3", "4", "5"], ["Mine"])


def test_past_the_limit_a_new_set_is_refused_and_the_others_still_change(app, me, monkeypatch):
    monkeypatch.setattr(own_sets, "MAX_SETS", 2)
    me.save(FIRST, 0)
    me.save(SECOND, 0)
    assert "Delete one" in me.save(THIRD, 0)["error"]["message"]
    assert me.save(FIRST, 1, title="New")["set"]["version"] == 2
    assert "set" in Author(app.test_client()).save("d" * 32, 0)
    me.delete(SECOND, 1)
    assert "set" in me.save(THIRD, 0)


def test_a_full_server_refuses_a_version_whole(me, monkeypatch):
    me.save(FIRST, 0)
    monkeypatch.setattr(quota, "OWNER_BYTES", 0)
    assert me.save(FIRST, 1)["error"]["code"] == me.save(SECOND, 0)["error"]["code"] == "storage"
    assert [each["version"] for each in me.get()["sets"]] == [1]


def test_a_title_is_one_short_line(me):
    assert me.save(FIRST, 0, title=" a\0\n b" + "c" * 99)["set"]["title"] == "a b" + "c" * 57


@pytest.mark.parametrize(
    ("set_id", "content", "cause"),
    [
        ("7", {}, "32 hexadecimal"),
        (FIRST, {"title": " \n"}, "a title"),
        (FIRST, {"patterns": "set-" + "0" * 20}, "names no set"),
        (FIRST, {"off": [8]}, "leave at least one"),
        (FIRST, {"patterns": "tiny", "off": [0, 1]}, "leave at least one"),
        (FIRST, {"rule": "magic"}, "magic"),
        (FIRST, {"rule": "dense", "degree": 1}, "from 2"),
    ],
)
def test_a_bad_set_names_its_cause(me, set_id, content, cause):
    assert cause in me.save(set_id, 0, **content)["error"]["message"]
    assert me.titles() == []


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_no_mix_of_stale_tabs_and_repeats_loses_a_saved_version(me, seed):
    chance, sent = random.Random(seed), []
    model = {FIRST: [], SECOND: []}
    for step in range(1, 60):
        set_id = chance.choice(list(model))
        request = (
            set_id,
            chance.randint(max(len(model[set_id]) - 2, 0), len(model[set_id])),
            str(step),
        )
        set_id, replaces, title = chance.choice(sent) if sent and step % 3 == 0 else request
        sent.append((set_id, replaces, title))
        if replaces == len(model[set_id]):
            model[set_id].append(title)
        is_kept = model[set_id][replaces] == title
        assert ("set" in me.save(set_id, replaces, int(title), title=title)) == is_kept
    assert {set_id: me.history(set_id) for set_id in model} == model


@pytest.mark.parametrize("name", ["guest", "ana", "teacher"])
def test_a_released_browsers_list_is_carried_over_once(tmp_path, name):
    app = create_app(Config(data=data_folder(tmp_path)))
    me = Author(client_of(app, name))
    [entry] = json.loads(BROWSERS[name]["local"]["own sets"])
    carried = me.post("carry-over", entry)["set"]
    versions = me.get(f"/{carried['id']}/history")["versions"]
    assert [each["patterns"] for each in versions] == [*entry["earlier"], entry["patterns"]]
    assert (carried["title"], carried["off"]) == (entry["title"], entry["off"])

    me.save(carried["id"], carried["version"], title="Edited since")
    me.post("carry-over", entry)
    assert me.titles() == ["Edited since"]
