"""Following the teacher, and a class whose teacher is on another worker."""

import time

import pytest

from hopfield_lab.webapp.app import create_app
from hopfield_lab.webapp.features.classroom import live_class, presentation
from hopfield_lab.webapp.features.classroom.registry import Registry
from hopfield_lab.webapp.web import services
from tests.webapp.people import Pupil, Teacher, until
from tests.webapp.tab import tick


@pytest.fixture
def teacher(app):
    made = Teacher(app)
    made.tab.do("setup", start="3", pmax1=0.7, pmax2=0.7, seed=2)
    return made


def news_of(pupil):
    return [each for message in pupil.heard("class_stage") for each in message["news"]]


def followed(pupil):
    """The state that a page would show, by a plain replay of what the pupil has heard."""
    cells, seq = None, None
    for event, payload in news_of(pupil):
        if event == "snapshot":
            cells, seq = [int(bit) for bit in payload["state"]], payload["seq"]
        elif event == "flips" and cells:
            assert payload["seq"] == seq
            seq += len(payload["neurons"])
            for neuron in payload["neurons"]:
                cells[neuron] ^= 1
    return cells and "".join(map(str, cells))


def test_followers_get_the_presenters_inspector_with_the_run(app, teacher):
    ana = Pupil(app, teacher.code)
    teacher.tab.do("inspector")
    teacher.do("class_present")
    teacher.tab.do("play", speed=1)
    tick(app, 4)
    shown = teacher.tab.do("pause")["inspection"]
    late = Pupil(app, teacher.code)
    late.tab.do("class_follow")
    tick(app, 2)
    assert dict(news_of(ana))["flips"]["inspection"] == shown
    assert dict(news_of(late))["snapshot"]["inspection"] == shown


def test_followers_get_every_flip_and_can_join_in_mid_run(app, teacher):
    ana = Pupil(app, teacher.code)
    teacher.do("class_present")
    teacher.tab.do("play", speed=2)
    tick(app, 4)
    inspection = teacher.tab.do("inspect", neuron=7)
    late = Pupil(app, teacher.code)
    late.tab.do("class_follow")
    tick(app, 2)
    assert dict(news_of(late))["history"]["neurons"]
    teacher.tab.do("edit", cells=[3, 4, 5], value=-1)
    _, settled = teacher.tab.finish(speed=5)
    tick(app)
    for pupil in (ana, late):
        assert followed(pupil) == settled["state"]
        assert dict(news_of(pupil))["settled"] == settled
        assert dict(news_of(pupil))["inspection"]["net"] == inspection["net"]
    assert [event for event, _ in news_of(ana)].count("history") == 1
    assert ana.tab.ask("play")["error"]["code"] == "paused"

    teacher.do("class_present", on=False)
    heard = len(news_of(ana))
    teacher.tab.do("perturb")
    tick(app)
    assert len(news_of(ana)) == heard
    ana.tab.do("play")


def test_too_many_flips_at_once_go_as_the_state_they_led_to(app, teacher, monkeypatch):
    monkeypatch.setattr(presentation, "MOST_FLIPS_SENT", 5)
    ana = Pupil(app, teacher.code)
    teacher.do("class_present")
    _, settled = teacher.tab.finish()
    tick(app)
    assert dict(news_of(ana))["snapshot"]["verdict"] == settled["verdict"]
    assert followed(ana) == settled["state"]


def test_a_presentation_resumes_only_if_it_is_still_the_classs(app, teacher):
    name = teacher.do("class_present")["state"]["presenter"]
    teacher.tab.client.disconnect()
    again = Teacher(app, code=teacher.code, browser=teacher.browser)
    name = again.do("class_present", resume=name)["state"]["presenter"]
    again.do("class_present", on=False)
    assert again.ask("class_present", resume=name)["error"]["code"] == "stale"


def test_students_are_released_when_the_presenter_stays_away(app, teacher, monkeypatch):
    ana = Pupil(app, teacher.code)
    teacher.do("class_present")
    [here] = services.get(Registry, app).classes.values()
    now = time.time() + 2 * live_class.PRESENTER_GRACE
    monkeypatch.setattr(time, "time", lambda: now)
    until(app, lambda: here.classroom.presenter_seen == now)
    assert not ana.tab.ask("play")["ok"]
    teacher.tab.client.disconnect()
    now += 2 * live_class.PRESENTER_GRACE
    ana.hears("class_state", lambda state: state["presenter"] is None)
    ana.tab.do("play")


@pytest.fixture
def far(hub, teacher):
    """A student on a second worker, which hears nothing from the first: the worst case."""
    return Pupil(create_app(hub.config), teacher.code)


def test_another_workers_guards_follow_the_database(teacher, far):
    teacher.do("class_set", paused=True)
    assert far.hears("class_state")["paused"]
    assert far.tab.ask("play")["error"]["code"] == "paused"
    teacher.do("class_set", paused=False)
    far.tab.do("play")


def test_another_worker_turns_out_a_removed_student(teacher, far):
    teacher.do("class_remove", student=far.id)
    far.hears("class_gone")
    assert far.tab.ask("class_follow")["error"]["code"] == "forbidden"


def test_a_teacher_sees_the_work_done_on_another_worker(teacher, far):
    verdict = far.run()["verdict"]

    def last_verdict():
        return (teacher.do("class_watch")["students"][0]["tile"] or {}).get("verdict")

    assert until(far.app, last_verdict)["kind"] == verdict["kind"]
    assert teacher.do("class_replay", student=far.id)["length"] == verdict["flips"]


def test_a_latecomer_elsewhere_prompts_the_presenters_page(app, teacher, far):
    teacher.do("class_present")
    # With a queue between the workers, the presenter's own page would hear this.
    teachers_room = Teacher(far.app, code=teacher.code, browser=teacher.browser)
    far.tab.do("class_follow")
    assert until(far.app, lambda: teachers_room.heard("class_latecomers"))


def test_a_students_own_stream_never_goes_to_the_queue(app, hub, teacher, monkeypatch):
    queued, emit = set(), hub.socketio.server.emit

    def noting(event, *arguments, **options):
        if not options.get("ignore_queue"):
            queued.add(event)
        emit(event, *arguments, **options)

    ana = Pupil(app, teacher.code)
    monkeypatch.setattr(hub.socketio.server, "emit", noting)
    ana.run()
    assert queued == {"class_wall", "class_results"}
