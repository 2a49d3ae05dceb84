"""A task keeps its work, whatever is done to the sheet."""

import re
import time
import tomllib

import pytest

from hopfield_lab.webapp.features.worksheet.sheet_file import built_in, built_in_source
from tests.webapp.people import Person, Pupil, Teacher
from tests.webapp.solver import answer, download, gradebook, problem_of, solve, upload


def essay(title, text, more=""):
    return f'[[task]]\nkind = "writing"\ntitle = "{title}"\ntext = "{text}"\n{more}\n'


HEAD = 'title = "Week 1"\n'
WHY = essay("Explain", "Why does a run always end?")
HOW = essay("Explain", "How much can one network store?")
NEW = essay("Warm up", "What is a neuron?")


@pytest.fixture
def teacher(app):
    return Teacher(app)


@pytest.fixture
def ana(app, teacher):
    return Pupil(app, teacher.code)


def write_and_mark(teacher, ana, number, text, points):
    assert answer(ana, number, text=text)["ok"]
    teacher.do("sheet_mark", student=ana.id, task=problem_of(ana, number)[0], points=points)


def work(teacher, ana):
    """Each task's question, what was handed in for it, and its points."""
    path = f"/c/{teacher.code}/teacher/worksheet/reports/{ana.id}"
    return [
        (task["text"].split()[0], task["draft"].get("text"), task["earned"])
        for task in teacher.browser.get(path).json["tasks"]
    ]


def test_the_built_in_ids_do_not_depend_on_any_option(teacher):
    written = [task["id"] for task in tomllib.loads(download(teacher))["task"]]
    assert written == [task.id for task in built_in().tasks]


@pytest.mark.parametrize("with_ids", [False, True])
def test_an_essay_stays_with_its_question(teacher, ana, with_ids):
    upload(teacher, HEAD + WHY + HOW)
    write_and_mark(teacher, ana, 2, "About 0.14 N.", 8.5)
    _, why, how = re.split(r"(?=\[\[task)", download(teacher) if with_ids else HEAD + WHY + HOW)
    assert upload(teacher, HEAD + NEW + why + how) == {"ok": True}
    kept = ("How", "About 0.14 N.", 8.5)
    assert work(teacher, ana) == [("What", None, 0), ("Why", None, 0), kept]
    assert upload(teacher, HEAD + how) == {"ok": True}
    assert work(teacher, ana) == [kept]


def test_removing_a_task_with_work_is_confirmed_and_can_be_taken_back(teacher, ana):
    upload(teacher, HEAD + WHY + HOW)
    write_and_mark(teacher, ana, 1, "Energy falls.", 6)
    warned = upload(teacher, HEAD + HOW)
    [effect] = warned["effects"]
    assert (warned["ok"], effect["students"], len(work(teacher, ana))) == (False, 1, 2)
    assert "no longer counts" in effect["message"]
    assert upload(teacher, HEAD + HOW + NEW, confirm="1")["ok"]
    assert work(teacher, ana) == [("How", None, 0), ("What", None, 0)]
    assert upload(teacher, HEAD + HOW + WHY)["ok"]
    assert work(teacher, ana)[1] == ("Why", "Energy falls.", 6)


@pytest.mark.parametrize("choice, kept", [(None, True), ("", False)])
def test_a_reworded_task_without_an_id_is_asked_about(teacher, ana, choice, kept):
    upload(teacher, HEAD + WHY + HOW)
    write_and_mark(teacher, ana, 1, "Energy falls.", 6)
    edited = HEAD + HOW + essay("Explain", "Why does every run end?")
    [question] = upload(teacher, edited)["questions"]
    assert (question["number"], question["chosen"]) == (2, problem_of(ana, 1)[0])
    upload(teacher, edited, confirm="1", **({} if choice is None else {"task-2": choice}))
    assert work(teacher, ana)[1] == (("Why", "Energy falls.", 6) if kept else ("Why", None, 0))


def test_tasks_that_cannot_be_told_apart_are_never_guessed(teacher, ana):
    upload(teacher, HEAD + WHY + WHY)
    write_and_mark(teacher, ana, 1, "First", 1)
    write_and_mark(teacher, ana, 2, "Second", 2)
    [question] = upload(teacher, HEAD + WHY)["questions"]
    assert (question["chosen"], len(question["choices"])) == ("", 2)
    second = question["choices"][1]["id"]
    twice = upload(teacher, HEAD + WHY * 3, confirm="1", **{"task-1": second, "task-2": second})
    assert "cannot both" in twice["error"]["message"]
    upload(teacher, HEAD + WHY, confirm="1", **{"task-1": second})
    assert work(teacher, ana) == [("Why", "Second", 2)]


def test_a_task_that_is_copied_with_its_id_gets_one_of_its_own(teacher, ana):
    upload(teacher, HEAD + WHY)
    write_and_mark(teacher, ana, 1, "Energy falls.", 6)
    original = download(teacher).removeprefix(HEAD)
    copy = original.replace("Why does a run always end", "What is a neuron")
    assert upload(teacher, HEAD + copy + original)["ok"]
    assert work(teacher, ana) == [("What", None, 0), ("Why", "Energy falls.", 6)]
    assert len({task["id"] for task in tomllib.loads(download(teacher))["task"]}) == 2


def test_another_question_under_an_old_id_is_pointed_out(teacher, ana):
    upload(teacher, HEAD + essay("One", "Why does a run always end?", "id = 1"))
    answer(ana, 1, text="Energy falls.")
    [effect] = upload(teacher, HEAD + essay("Two", "What is a neuron?", "id = 1"))["effects"]
    assert "worded differently" in effect["message"]


def test_an_essays_question_never_changes_in_silence(teacher, ana):
    answer(ana, 12, text="Valleys.")
    edited = built_in_source().replace("When does a Hopfield", "Why does a Hopfield")
    [effect] = upload(teacher, edited)["effects"]
    assert "worded differently" in effect["message"]


def test_next_weeks_task_of_the_same_kind_does_not_inherit_points(teacher, ana):
    solve(ana, 1)
    next_week = HEAD + '[[task]]\nkind = "weight"\ntitle = "Week 2"\n'
    [question] = upload(teacher, next_week)["questions"]
    assert question["chosen"] == ""
    upload(teacher, next_week, confirm="1")
    assert gradebook(teacher)[1][-3] == "0"


def test_moving_an_open_task_down_opens_no_other(teacher, ana):
    upload(teacher, HEAD + NEW + WHY + HOW)
    teacher.do("sheet_assign", open_up_to=2)
    upload(teacher, HEAD + NEW + HOW + WHY)
    assert [task["open"] for task in ana.do("sheet_open")["tasks"]] == [True, False, False]


def test_a_no_break_space_is_named(teacher):
    assert "no-break" in upload(teacher, HEAD.replace("= ", "=\xa0") + WHY)["error"]["message"]


def test_adding_an_id_or_widening_a_tolerance_costs_nothing(teacher, ana):
    sheet = (
        HEAD
        + '[[task]]\nkind = "half_noise"\ntitle = "Half"\n[[task]]\nkind = "cycle"\ntitle = "C"\n'
    )
    upload(teacher, sheet)
    solve(ana, 1)
    teacher.do("sheet_assign", left_out=[problem_of(ana, 2)[0]])
    for edited in (
        sheet.replace('"Half"', '"Half"\ntolerance = 6'),
        sheet.replace('"Half"', '"Half"\ntolerance = 6\nid = "half"') + 'id = "cycle"\n',
    ):
        assert upload(teacher, edited) == {"ok": True}
        assert [task["earned"] for task in ana.do("sheet_open")["tasks"]] == [10]
        assert problem_of(ana, 1)[1].options.tolerance == 6
    assert [task["id"] for task in tomllib.loads(download(teacher))["task"]] == ["half", "cycle"]


def test_new_settings_are_for_those_who_have_not_begun(app, teacher, ana):
    solve(ana, 3)
    before, dan = problem_of(ana, 3)[1].noise, Pupil(app, teacher.code, "Dan")
    edited = built_in_source().replace('"recover"', '"recover"\nnoise = 7\ncharacters = [1, 2]')
    [effect] = upload(teacher, edited)["effects"]
    assert effect["message"].startswith("1 student has begun it, and keeps their points")
    upload(teacher, edited, confirm="1")
    assert [problem_of(each, 3)[1].noise for each in (ana, dan)] == [before, 7]
    assert [solve(each, 3)["task"]["earned"] for each in (ana, dan)] == [8, 8]


def test_a_mark_keeps_its_share_of_the_points(teacher, ana):
    write_and_mark(teacher, ana, 12, "Valleys.", 8.5)
    head, _, last = built_in_source().rpartition("points = 10")
    for points, mark in ((5, "4.25"), (0, "0"), (20, "17")):
        edited = f"{head}points = {points}{last}"
        assert "scaled" in upload(teacher, edited)["effects"][0]["message"]
        upload(teacher, edited, confirm="1")
        assert gradebook(teacher)[1][-4] == mark
    back = {"built_in": True, "confirm": 1}
    teacher.browser.post(f"/c/{teacher.code}/teacher/worksheet/sheet.toml", json=back)
    assert (gradebook(teacher)[1][-4], teacher.do("sheet_watch")["built_in"]) == ("8.5", True)


def test_the_same_tasks_stay_open_when_one_is_put_above_them(teacher, ana):
    upload(teacher, HEAD + WHY + HOW)
    teacher.do("sheet_assign", open_up_to=1)
    upload(teacher, HEAD + NEW + WHY + HOW)
    assert [task["open"] for task in ana.do("sheet_open")["tasks"]] == [True, True, False]


def test_the_download_keeps_comments_and_puts_each_id_first(teacher):
    sheet = HEAD + "# one\n" + WHY + "# two\n" + HOW
    upload(teacher, sheet.replace("\n", "\r\n"))
    assert re.findall(r'# (\w+)\n\[\[task]]\nid = "\w+"\nkind', download(teacher)) == ["one", "two"]
    inline = HEAD + 'Task = [{kind = "cycle", title = "a"}, {kind = "weight", title = "b", ID = 2}]'
    upload(teacher, inline)
    assert upload(teacher, download(teacher))["ok"]
    assert download(teacher).lower().count("id =") == 2


def test_there_is_one_total_when_fewer_tasks_are_open(teacher, ana):
    solve(ana, 1)
    solve(ana, 7)
    teacher.do("sheet_assign", open_up_to=2)
    page = ana.browser.get(f"/c/{ana.code}/worksheet/report").text
    earned = sum(map(float, re.findall(r'"earned": ([\d.]+)', page)))
    assert (earned, page.count('"counts": true')) == (11, 12)
    assert gradebook(teacher)[1][-3:-1] == ["11", "100"]
    assert "every run has ended" not in page  # the text of a task that is not open


def test_a_mark_never_lands_on_text_that_the_teacher_has_not_seen(app, teacher, ana):
    which = {"student": ana.id, "task": problem_of(ana, 12)[0]}
    answer(ana, 12, text="First")
    seen = teacher.do("sheet_work", **which)["task"]["versions"]["mark"]
    answer(ana, 12, text="Second")
    for named in ({}, {"replaces": seen}):
        assert teacher.ask("sheet_mark", **which, points=9, **named)["error"]["code"] == "stale"
    assert teacher.do("sheet_work", **which)["task"]["draft"] == {"text": "Second"}
    other_tab = Person(app, teacher.code, teacher.browser)
    other_tab.do("sheet_work", **which)
    teacher.do("sheet_mark", **which, points=9)
    assert other_tab.ask("sheet_mark", **which, points=None)["error"]["code"] == "stale"
    assert gradebook(teacher)[1][-4] == "9"


@pytest.mark.parametrize("closing", [("sheet_assign", "deadline"), ("class_set", "ended")])
def test_a_saved_draft_comes_up_for_marking_when_no_more_is_taken(teacher, ana, closing):
    (event, field), task = closing, problem_of(ana, 12)[0]
    ana.do("sheet_draft", task=task, values={"text": "Half a thought"})

    def cell():
        return teacher.do("sheet_watch")["rows"][0]["cells"][task]

    assert cell()["status"] == "begun"
    teacher.do(event, **{field: time.time() - 1 if field == "deadline" else True})
    assert (cell()["status"], cell()["not_handed_in"]) == ("unmarked", True)
    assert gradebook(teacher)[1][-4:] == ["", "0", "100", "1"]
    teacher.do("sheet_mark", student=ana.id, task=task, points=3)
    assert cell()["earned"] == 3


def test_a_mark_counts_as_an_answer(teacher, ana):
    solve(ana, 1)
    task = problem_of(ana, 2)[0]
    teacher.do("sheet_mark", student=ana.id, task=task, points=4)
    state = ana.do("sheet_open", task=task)
    assert (state["waiting_for"], state["task"]["concealed"]) == ([], False)
    assert ana.tab.ask("inspect", neuron=0)["ok"]


def test_an_old_draft_never_replaces_a_newer_one(app, ana):
    task, old_tab = problem_of(ana, 12)[0], Person(app, ana.code, ana.browser)
    seen = old_tab.do("sheet_open", task=task)["task"]["versions"]["draft"]
    ana.do("sheet_draft", task=task, values={"text": "A whole essay"})
    assert old_tab.heard("sheet_changed") and not ana.heard("sheet_changed")
    for event in ("sheet_draft", "sheet_answer"):
        for named in ({}, {"replaces": seen}):
            refused = old_tab.ask(event, task=task, values={"text": "x"}, **named)
            assert refused["error"]["code"] == "stale"
    assert old_tab.do("sheet_open", task=task)["task"]["draft"] == {"text": "A whole essay"}
    old_tab.do("sheet_answer", task=task, values={"text": "A whole essay!"})


def test_one_wrong_value_costs_one_try_however_it_is_written(ana):
    for typed in ("0.9", "0,9", "0.90", "9/10", "8", "90%", "8.0"):
        state = answer(ana, 1, weight=typed)
    assert state["task"]["wrong"] == 2


def test_the_lab_of_a_broken_network_starts_from_what_broke_it(ana):
    task, problem = problem_of(ana, 10)
    broken = problem.solve()[0].recipe
    setup = {
        name: getattr(broken.setup, name) for name in ("patterns", "off", "start", "seed", "trial")
    }
    state = ana.do("sheet_answer", task=task, recipe={"setup": setup})
    assert tuple(state["task"]["setup"]["off"]) == broken.setup.off != problem.setup.off
