"""Sheets that teachers write."""

import re
from pathlib import Path

import pytest

from tests.webapp.people import Pupil, Teacher
from tests.webapp.solver import download, problem_of, solve, upload

MANUAL = (Path(__file__).parents[2] / "docs/teachers/writing-a-worksheet.md").read_text("utf-8")
EXAMPLE = re.search(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[1]


@pytest.fixture
def teacher(app):
    return Teacher(app)


def test_the_manuals_sheet_is_solved_on_its_own_patterns(app, teacher):
    assert upload(teacher, EXAMPLE)["ok"]
    ana = Pupil(app, teacher.code)
    assert [solve(ana, number)["task"]["earned"] for number in (1, 2, 3)] == [4, 6, 10]
    assert problem_of(ana, 2)[1].names == ["plus", "cross", "half"]
    assert re.sub(r'(?m)^id = "\w{12}"\n', "", download(teacher)) == EXAMPLE


@pytest.mark.parametrize(
    "content",
    [
        EXAMPLE.encode("utf-8-sig"),
        EXAMPLE.encode("utf-16"),
        EXAMPLE.replace("\n", "\r\n").encode(),
        EXAMPLE.replace('kind = "weight"', 'Kind = "Weight"').replace("[[task]]", "[[Task]]"),
        EXAMPLE.replace("points = 4", 'points = "4"').replace("[10, 15]", '["10", 15]'),
        EXAMPLE.replace("\n..#..\n", "\n\n  . . X . .  \n"),
    ],
    ids=["bom", "utf-16", "crlf", "capitals", "quoted numbers", "spaced drawing"],
)
def test_a_sheet_reads_the_same_as_people_save_it(teacher, content):
    upload(teacher, EXAMPLE)
    clean = teacher.do("sheet_watch")["tasks"]
    assert upload(teacher, content)["ok"]
    assert teacher.do("sheet_watch")["tasks"] == clean


@pytest.mark.slow
@pytest.mark.parametrize(
    "old, new, words",
    [
        ('"weight"', '"wieght"', ["Task 1", "kind", "wieght"]),
        ('"weight"', '"net_input"', ["Task 1", "neurons", "memories"]),
        ('"inverse"', '"overload"', ["Task 3", "patterns", "cannot be broken"]),
        ("points = 6", "pionts = 6", ["Task 2", "pionts"]),
        ("points = 6", "points = -6", ["Task 2", "points"]),
        ("points = 6", "points = nan", ["Task 2", "points"]),
        ("points = 6", "points = 6,5", ["Task 2", "line", "points = 6,5"]),
        ("points = 6", "tries = 2", ["Task 2", "tries"]),
        ("[10, 15]", "0.25", ["Task 2", "noise"]),
        ("[10, 15]", '10\ncharacters = ["star"]', ["Task 2", "characters", "star"]),
        ('patterns = "shapes"', 'patterns = "shaps"', ["Task 2", "patterns", "shaps"]),
        ('patterns = "shapes"', 'patterns = "alphabet"', ["Task 2", "not a fixed point"]),
        ('patterns = "shapes"', 'patterns = "random-64x64-9-1"', ["Task 2", "up to 64"]),
        ('title = "A weight"', "", ["Task 1", "title", "missing"]),
        ('title = "A weight"', 'title = """A weight', ["Task 1, line", "never closed"]),
        ('title = "Repair the shapes"', 'title = "Repair', ["Task 2, line"]),
        ('..#..\n"""', "..#..", ["Line 5", "never closed"]),
        ("title.ro", "title.fr", ["title", "fr"]),
        ("\n#...#\n", "\n#..#\n", ["patterns.shapes", "cross", "5×5"]),
        ("\n#...#\n", "\n#.?.#\n", ["patterns.shapes", "cross", "# for ink"]),
    ],
)
def test_a_mistake_is_reported_with_its_task_and_field(teacher, old, new, words):
    assert old in EXAMPLE
    message = upload(teacher, EXAMPLE.replace(old, new, 1))["error"]["message"]
    assert all(each in message for each in words), message
    assert teacher.do("sheet_watch")["built_in"]


def test_a_mistake_is_reported_in_romanian(teacher):
    message = upload(teacher, EXAMPLE.replace("points = 6", "pionts = 6"), language="ro")["error"][
        "message"
    ]
    assert message.startswith("Sarcina 2: Nu ")


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"\x89PNG\r\n\x1a\n\0\xff\x81",
        b"#" * 300_000,
        b"a = " + b"[" * 9000,
        b"a" + b".a" * 90_000 + b"=1",
    ],
    ids=["empty", "image", "large", "nested", "dotted"],
)
def test_what_is_no_sheet_is_refused(teacher, content):
    assert upload(teacher, content)["error"]["code"] == "invalid"
