"""A student's work in the lab outlasts old tabs, exercises and restarts, and the wall is true."""

import pytest

from hopfield_lab.webapp.features.classroom import places
from hopfield_lab.webapp.features.classroom.registry import Registry
from hopfield_lab.webapp.web import services
from tests.webapp.people import Person, Pupil, Teacher, until
from tests.webapp.tab import embedded, recipe_of, tick

NOISY = {"start": "3", "pmax1": 0.75, "pmax2": 0.75, "seed": 1}


@pytest.fixture
def teacher(app):
    return Teacher(app)


@pytest.fixture
def ana(app, teacher):
    return Pupil(app, teacher.code)


def draw(pupil, *cells):
    return pupil.tab.do("edit", cells=cells, value=-1)


def send(teacher, ana, **setup):
    teacher.tab.do("setup", NOISY | setup)
    teacher.do("class_send")
    return ana.do("class_take")


def saved(app):
    """Wait until every place is on disk."""
    tick(app, 3)
    until(app, lambda: not any(live.saver for live in services.get(Registry, app).classes.values()))


def latest(app, ana):
    saved(app)
    place = ana.do("class_runs")["places"][0]["place"]
    return Person(app, ana.code, ana.browser).do("class_return", place=place)["state"]


def stored_tile(app, teacher):
    saved(app)
    return teacher.do("class_watch")["students"][0]


def test_a_new_page_opens_on_the_click_that_was_just_made(app, ana):
    draw(ana, 3)
    saved(app)
    drawn = draw(ana, 4, 5)["state"]
    ana.tab.client.disconnect()
    place = embedded(ana.browser.get(f"/c/{ana.code}"))["data"]["place"]
    assert Person(app, ana.code, ana.browser).tab.do("restore", place)["state"] == drawn


def test_a_very_long_run_is_sent_from_its_own_start(app, teacher, ana):
    start = teacher.tab.do("setup", NOISY)["state"]
    checkpoint = {"state": "1" * 120, "flips": 20_000}
    assert send(teacher, ana, checkpoint=checkpoint, since=50_000)["state"] == start


def test_neither_a_replay_nor_a_link_counts_as_the_exercise(app, teacher, ana):
    def finish(person):
        person.tab.do("play", speed=1000)
        run = person.tab.do("snapshot")["run"]
        person.hears("class_saved", lambda saved: saved["run"] == run)
        return stored_tile(app, teacher)["tile"]["done"]

    ana.run(seed=5)
    exercise = send(teacher, ana)
    ana.do("class_replay", run=ana.do("class_runs")["runs"][0]["id"])
    assert finish(ana) == 0
    ana.do("class_take")
    ana.do("class_replay", recipe={"setup": NOISY | {"seed": 6}})
    assert finish(ana) == 0

    assert ana.do("class_take")["state"] == exercise["state"]
    link = Person(app, ana.code, ana.browser)
    link.tab.do("setup", NOISY | {"seed": 7})
    assert not link.do("class_join", fresh=True)["on_exercise"]
    assert (finish(link), finish(ana)) == (0, 1)


def test_work_on_the_exercise_resumes_and_a_replay_replaces_none(app, teacher, ana):
    ana.run()
    own = draw(ana, 0, 1, 2)["state"]
    send(teacher, ana)
    begun = draw(ana, 10, 11, 12)["state"]
    assert ana.do("class_return")["state"] == own
    ana.do("class_replay", run=ana.do("class_runs")["runs"][0]["id"])
    assert ana.do("class_take")["state"] == begun
    saved(app)
    kept = [each["place"] for each in ana.do("class_runs")["places"]]
    assert own in [ana.do("class_return", place=place)["state"] for place in kept]


@pytest.mark.parametrize("joins_first", [False, True])
def test_an_old_tab_that_reconnects_replaces_nothing(app, teacher, ana, joins_first):
    old = draw(ana, 3)
    saved(app)
    ana.tab.client.disconnect()
    elsewhere = Pupil(app, ana.code, browser=ana.browser)
    newer = draw(elsewhere, 4, 5, 6)["state"]
    tile = stored_tile(app, teacher)["tile"]

    back = Person(app, ana.code, ana.browser)
    steps = [lambda: back.tab.do("restore", recipe_of(old)), lambda: back.do("class_join")]
    for step in steps[:: -1 if joins_first else 1]:
        step()
    back.tab.do("inspect", neuron=0)
    assert stored_tile(app, teacher)["tile"] == tile
    assert latest(app, back) == newer

    # Working in it makes a second place, beside the first.
    draw(back, 7)
    saved(app)
    states = [
        back.do("class_return", place=each["place"])["state"]
        for each in back.do("class_runs")["places"]
    ]
    assert newer in states[1:]


def test_a_tab_that_goes_on_working_keeps_one_place(app, ana):
    for cell in range(3, 7):
        state = draw(ana, cell)["state"]
        saved(app)
    assert (len(ana.do("class_runs")["places"]), latest(app, ana)) == (1, state)


def test_own_work_outlasts_exercises_that_were_worked_on(app, teacher, ana, monkeypatch):
    monkeypatch.setattr(places, "MOST_PLACES", 3)
    own = draw(ana, 3, 4)["state"]
    for seed in range(0, 60, 10):
        send(teacher, ana, seed=seed)
        worked = ana.tab.do("perturb")["state"]
    saved(app)
    kept = ana.do("class_runs")["places"]
    assert [each["exercise"] for each in kept] == [6, 5, 4, None]
    back = ana.do("class_return")
    assert (back["state"], back["on_exercise"]) == (own, False)
    assert ana.do("class_return", place=kept[0]["place"])["state"] == worked


def test_own_work_outlasts_carrying_on_and_a_reload(app, teacher, ana):
    own = draw(ana, 3, 4)["state"]
    carried = ana.do("class_carry_on", recipe={"setup": NOISY})
    reloaded = Person(app, ana.code, ana.browser)
    reloaded.tab.do("restore", recipe_of(carried))
    assert reloaded.do("class_join")["has_own_work"]
    assert reloaded.do("class_return")["state"] == own


def test_undoing_an_exercise_makes_the_drawing_their_own_again(app, teacher, ana):
    own = draw(ana, 3)
    send(teacher, ana)
    ana.tab.do("restore", recipe_of(own))
    saved(app)
    further = draw(ana, 4)["state"]
    send(teacher, ana, seed=2)
    assert ana.do("class_return")["state"] == further


def test_a_tile_has_the_verdict_of_its_own_grid(app, teacher, ana):
    ana.run(seed=1)
    assert stored_tile(app, teacher)["tile"]["verdict"]["kind"] == "recalled"
    send(teacher, ana, seed=2)
    student = stored_tile(app, teacher)
    assert (student["tile"]["verdict"], student["tile"]["begun"], student["done"]) == (
        None,
        False,
        0,
    )
    ana.tab.finish()
    ended = recipe_of(ana.tab.do("snapshot"))
    ana.tab.client.disconnect()
    back = Person(app, ana.code, ana.browser)
    back.tab.do("restore", ended)
    back.do("class_join")
    student = stored_tile(app, teacher)
    assert (student["tile"]["verdict"]["kind"], student["done"]) == ("recalled", 1)


def test_a_tile_comes_to_rest_after_the_class_has_ended(teacher, ana):
    ana.tab.do("setup", NOISY)
    ana.tab.do("play", speed=5)
    teacher.do("class_set", ended=True)
    teacher.hears("class_wall", lambda news: any(each["verdict"] for each in news.get("tiles", [])))


def test_a_student_who_reads_is_online_and_keeps_their_tile(app, teacher, ana):
    ana.run()
    tile = stored_tile(app, teacher)["tile"]
    ana.tab.client.disconnect()
    reader = Person(app, ana.code, ana.browser)
    reader.do("class_join", page="theory")
    reader.tab.do("setup", NOISY)
    reader.tab.finish()
    assert stored_tile(app, teacher)["tile"] == tile
    assert teacher.do("class_watch")["reading"] == [[ana.id, "theory"]]
    assert reader.do("class_runs")["total"] == 1


def test_identical_runs_count_once_and_a_limit_is_no_failure(app, teacher):
    for name in "ABC":
        Pupil(app, teacher.code, name).run(seed=1, max_sweeps=1)
    [point] = teacher.do("class_pool")["networks"][0]["points"]
    assert (point["runs"], point["y"]) == (1, 1)
    assert point["low"] < 0.3


def test_a_vote_outlasts_a_reload_and_is_judged_by_its_own_run(app, teacher, ana):
    asked = teacher.tab.do("setup", NOISY)
    name = teacher.do("class_present")["state"]["presenter"]
    teacher.do("vote_ask")
    ana.do("vote_cast", poll=ana.do("vote_get")["poll"]["id"], choice="memory 3")
    teacher.tab.client.disconnect()
    reloaded = Teacher(app, code=teacher.code, browser=teacher.browser)
    reloaded.tab.do("restore", recipe_of(asked))
    reloaded.do("class_present", resume=name)
    assert reloaded.do("vote_get")["poll"]["tally"] == {"memory 3": 1}
    assert ana.do("vote_get")["poll"]["outcome"] is None
    reloaded.tab.do("setup", start="6")
    reloaded.do("vote_close")
    assert ana.do("vote_get")["poll"]["outcome"] == "memory 3"
