"""Random lessons, checked against a plain model of who has done what.

Two teachers, shared browsers and tabs that are never closed. After every step, all that was
acknowledged must still be there, and nothing may stand under another task or person.
"""

import random
import re
import tomllib
from collections import Counter
from dataclasses import dataclass, field
from itertools import count

import pytest

from hopfield_lab.webapp.app import create_app
from hopfield_lab.webapp.config import Config
from tests.webapp.people import Person, Teacher
from tests.webapp.solver import download, upload
from tests.webapp.tab import Tab, recipe_of

STEPS = 150
MOST_STUDENTS = 6


@dataclass(eq=False)
class Question:
    words: str
    points: int = 10
    id: str | None = None


@dataclass
class Work:
    draft: str = ""
    handed_in: str = ""
    share: float | None = None


@dataclass(eq=False)
class Group:
    teacher: Teacher
    sheet: list[Question]
    removed: list[Question] = field(default_factory=list)
    read: list = field(default_factory=list)
    """Work that the teacher has opened, and may mark much later."""


@dataclass(eq=False)
class Student:
    group: Group
    id: int
    personal_code: str
    work: dict[Question, Work] = field(default_factory=dict)
    seeds: set[int] = field(default_factory=set)
    own_work: str | None = None


@dataclass(eq=False)
class Computer:
    client: object
    signed_in: list[Student] = field(default_factory=list)
    secret: int = 0


@dataclass(eq=False)
class Page:
    computer: Computer
    student: Student
    tab: Tab = None
    secret: int = 0
    run: dict | None = None
    seen: dict = field(default_factory=dict)

    @property
    def may_act(self):
        return self.secret == self.computer.secret and self.student in self.computer.signed_in

    def ask(self, event, **fields):
        return self.tab.ask(event, code=self.student.group.teacher.code, **fields)


class Lesson:
    def __init__(self, folder, seed):
        self.folder, self.random, self.numbers = folder, random.Random(seed), count(1)
        self.app = create_app(Config(data=folder))
        self.groups = [Group(Teacher(self.app), [self.question(), self.question()]) for _ in "ab"]
        self.computers = [Computer(self.app.test_client()) for _ in range(3)]
        self.students, self.pages, self.outcomes = [], [], Counter()
        for group in self.groups:
            self.hand_out(group)

    def question(self):
        return Question(" ".join(f"word{next(self.numbers)}" for _ in range(3)))

    def hand_out(self, group):
        with_ids, text = self.random.random() < 0.5, 'title = "Week"\n'
        for each in group.sheet:
            text += f'[[task]]\nkind = "writing"\ntitle = "Explain"\ntext = "{each.words}"\n'
            text += f"points = {each.points}\n" + f'id = "{each.id}"\n' * bool(with_ids and each.id)
        assert upload(group.teacher, text, confirm="1")["ok"]
        for each, table in zip(
            group.sheet, tomllib.loads(download(group.teacher))["task"], strict=True
        ):
            each.id = table["id"]

    def connect(self, page):
        person = f"{page.student.group.teacher.code}-{page.student.id}"
        page.tab = Tab(
            self.app, page.computer.client, query_string=f"person={person}&tab={id(page)}"
        )
        page.secret = page.computer.secret
        if page.run:
            page.tab.do("restore", page.run)
        assert page.ask("class_join")["ok"] == page.may_act
        if not page.seen:
            for question in page.student.group.sheet:
                self.look(page, question)

    def sit(self, computer, student):
        if student not in computer.signed_in:
            if any(each.group is student.group for each in computer.signed_in):
                computer.signed_in, computer.secret = [], computer.secret + 1
            computer.signed_in.append(student)
        self.pages = [*self.pages[-7:], Page(computer, student)]
        self.connect(self.pages[-1])

    def any_page(self):
        return self.random.choices(self.pages, [4 if page.may_act else 1 for page in self.pages])[0]

    def expect(self, answer, allowed, kind):
        assert answer["ok"] == allowed, (kind, answer)
        self.outcomes[kind, answer.get("error", {}).get("code")] += 1
        return allowed

    # What people do.

    def join(self):
        group, computer = self.random.choice(self.groups), self.random.choice(self.computers)
        if len(self.students) < MOST_STUDENTS:
            form = {"name": f"Student {next(self.numbers)}"}
            assert computer.client.post(f"/c/{group.teacher.code}", data=form).status_code == 303
            first = Person(self.app, group.teacher.code, computer.client).do("class_join")
            self.students.append(Student(group, first["seat"]["id"], first["personal_code"]))
            self.sit(computer, self.students[-1])

    def come_back(self):
        student, computer = self.random.choice(self.students), self.random.choice(self.computers)
        form = {"personal_code": student.personal_code}
        assert computer.client.post(f"/c/{student.group.teacher.code}/return", data=form).location
        self.sit(computer, student)

    def sign_out(self):
        computer = self.random.choice(self.computers)
        if computer.signed_in:
            computer.client.post(f"/c/{computer.signed_in[0].group.teacher.code}/leave")
            computer.signed_in, computer.secret = [], computer.secret + 1

    def be_signed_out(self):
        student = self.random.choice(self.students)
        student.group.teacher.do("class_sign_out", student=student.id)
        for computer in self.computers:
            computer.signed_in = [each for each in computer.signed_in if each is not student]

    def look(self, page, question):
        answer = page.ask("sheet_open", task=question.id)
        if self.expect(answer, page.may_act, "look"):
            draft = page.student.work.get(question, Work()).draft
            assert (answer["task"]["text"], answer["task"]["draft"].get("text", "")) == (
                question.words,
                draft,
            )
            page.seen[question] = draft, answer["task"]["versions"]["draft"]

    def write(self):
        page = self.any_page()
        question = self.random.choice(page.student.group.sheet)
        if question not in page.seen or self.random.random() < 0.15:
            self.look(page, question)
        seen, version = page.seen.get(question, (None, "none"))
        work, text = page.student.work.get(question, Work()), f"text {next(self.numbers)}"
        event = self.random.choice(["sheet_draft", "sheet_answer"])
        answer = page.ask(event, task=question.id, values={"text": text}, replaces=version)
        if self.expect(answer, page.may_act and seen == work.draft and work.share is None, "write"):
            page.student.work[question], work.draft = work, text
            work.handed_in = text if event == "sheet_answer" else work.handed_in
            page.seen[question] = text, answer.get("task", answer)["versions"]["draft"]

    def read(self):
        student = self.random.choice(self.students)
        question = self.random.choice(student.group.sheet)
        if (work := student.work.get(question)) and work.handed_in:
            task = student.group.teacher.do("sheet_work", student=student.id, task=question.id)[
                "task"
            ]
            seen = work.handed_in, work.share, question.points
            student.group.read.append((student, question, seen, task["versions"]["mark"]))

    def mark(self):
        group = self.random.choice(self.groups)
        if group.read:
            student, question, seen, version = group.read.pop(0)
            work, share = student.work[question], next(self.numbers) / 1000
            fields = {"student": student.id, "task": question.id, "replaces": version}
            answer = group.teacher.ask("sheet_mark", **fields, points=share * question.points)
            is_current = seen == (work.handed_in, work.share, question.points)
            if self.expect(answer, question in group.sheet and is_current, "mark"):
                work.share = share

    def run(self):
        page, seed = self.any_page(), next(self.numbers)
        recipe = {"setup": {"seed": seed, "pmax1": 0.8}, "time": 10_000}
        if self.expect(page.ask("class_save", recipe=recipe), page.may_act, "run"):
            page.student.seeds.add(seed)

    def draw_and_be_sent_exercises(self):
        page = self.any_page()
        if not page.may_act:
            return
        student, teacher = page.student, page.student.group.teacher
        if student.own_work:
            assert page.ask("class_return")["state"] == student.own_work
        drawn = "".join(self.random.choices("01", k=120))
        student.own_work = page.tab.do("draw", state=drawn)["state"]
        for _ in range(self.random.randint(1, 2)):
            teacher.tab.do("setup", seed=next(self.numbers), pmax1=0.7)
            teacher.do("class_send")
            assert page.ask("class_take")["has_own_work"]
            page.run = recipe_of(page.tab.do("perturb"))

    def edit_sheet(self):
        group = self.random.choice(self.groups)
        sheet, edit = (
            group.sheet,
            self.random.choice(["add", "remove", "restore", "points", "order"]),
        )
        if edit == "add" and len(sheet) < 4:
            sheet.insert(0, self.question())
        elif edit == "remove" and len(sheet) > 1:
            group.removed.append(sheet.pop(self.random.randrange(len(sheet))))
        elif edit == "restore" and group.removed:
            sheet.append(group.removed.pop(0))
        elif edit == "points":
            self.random.choice(sheet).points = self.random.choice([4, 10, 25])
        self.random.shuffle(sheet)
        self.hand_out(group)

    def restart(self):
        """What was only in memory is gone. Every tab reconnects, with the present cookies."""
        self.app.extensions["hub"].db.close()
        self.app = create_app(Config(data=self.folder))
        for group in self.groups:
            group.teacher.browser.application = self.app
            group.teacher = Teacher(
                self.app, code=group.teacher.code, browser=group.teacher.browser
            )
        for computer in self.computers:
            computer.client.application = self.app
        for page in self.pages:
            self.connect(page)

    def check(self, student):
        teacher = student.group.teacher
        report = teacher.browser.get(
            f"/c/{teacher.code}/teacher/worksheet/reports/{student.id}"
        ).json
        assert [task["text"] for task in report["tasks"]] == [
            each.words for each in student.group.sheet
        ]
        for task, question in zip(report["tasks"], student.group.sheet, strict=True):
            work = student.work.get(question, Work())
            handed_in = "".join(each["values"]["text"] for each in task["attempts"])
            assert (task["draft"].get("text", ""), handed_in) == (work.draft, work.handed_in)
            mark = (
                None
                if work.share is None
                else pytest.approx(work.share * question.points, abs=0.0051)
            )
            assert task["mark"] == mark
        rows = teacher.browser.get(f"/c/{teacher.code}/results.csv").text
        assert (
            set(map(int, re.findall(rf"(?m)^{student.id},.*\bseed=(\d+)", rows))) == student.seeds
        )


WEIGHTS = {
    Lesson.write: 30,
    Lesson.read: 14,
    Lesson.come_back: 10,
    Lesson.mark: 8,
    Lesson.edit_sheet: 7,
    Lesson.join: 5,
    Lesson.run: 5,
    Lesson.draw_and_be_sent_exercises: 5,
    Lesson.sign_out: 2,
    Lesson.restart: 2,
    Lesson.be_signed_out: 1,
}


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_nothing_acknowledged_is_lost_or_filed_elsewhere(tmp_path, seed):
    lesson = Lesson(tmp_path, seed)
    lesson.join()
    for step in lesson.random.choices(list(WEIGHTS), list(WEIGHTS.values()), k=STEPS):
        step(lesson)
        for student in lesson.students:
            lesson.check(student)
    met = {("write", None), ("write", "forbidden"), ("write", "stale"), ("mark", None)}
    assert met <= lesson.outcomes.keys(), "The lesson was too tame to show anything"
