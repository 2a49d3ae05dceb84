"""The manual's examples run, what it points to exists, and its protocol page is complete."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import requests

from hopfield_lab.webapp.app import create_app
from hopfield_lab.webapp.config import Config
from tests.live import LiveServer

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
PROTOCOL = (ROOT / "docs/developers/protocol.md").read_text("utf-8")
SOURCE_FOLDERS = (
    "core",
    "webapp",
    "static",
    "templates",
    "tests",
    "benchmarks",
    "scripts",
    "deploy",
)
SOURCE_SUFFIXES = (".py", ".js", ".css", ".html", ".conf", ".env", ".service", ".toml")
LAB_COMMAND = re.compile(r"(hopfield-lab|python3 run\.py)(?! test)\b(.*)")
RUN_ELSEWHERE = (
    # .ci/run and .ci/installs run these or their equals, and tests/cluster/ the last two.
    *("python3 run.py test", ".ci/run", "pip ", "pg_dump", "pg_restore"),
    # These would change the machine that runs the tests.
    *("apt-get", "python3 -m venv", "/opt/", "runuser", "install -m", "systemctl", ".ci/pin"),
)


def examples(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.M)


def for_pages(pages):
    return pytest.mark.parametrize(
        "page", pages, ids=lambda page: page.relative_to(ROOT).as_posix()
    )


def pages_with(language):
    return for_pages([page for page in PAGES if examples(page, language)])


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.DOTALL | re.M)


def links(page):
    """Each link and picture within the repository, as (file, anchor)."""
    targets = re.findall(r'(?:\]\(|src=")(?!http)([^)"#]*)#?([^)"]*)', prose(page))
    return [((page.parent / file).resolve() if file else page, anchor) for file, anchor in targets]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def named_paths(page):
    """Paths in backticks. A table headed "In `folder/`" has that folder's in its first column."""
    folders = "|".join((*SOURCE_FOLDERS, "docs", r"\.ci"))
    table_folder = None
    for line in prose(page).splitlines():
        if heading := re.match(r"\| In `(\S+/)`", line):
            table_folder = heading[1]
        elif not line.startswith("|"):
            table_folder = None
        elif table_folder:
            _, first_column, line = line.split("|", 2)
            yield from (table_folder + name for name in re.findall(r"`(.+?)`", first_column))
        yield from re.findall(rf"`((?:{folders})/[^` ]*)", line)
        for folder, module in re.findall(r"\b(benchmarks|scripts|tests)\.([a-z_]+)", line):
            yield f"{folder}/{module}.py"


def output_of(command, folder, **options):
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, (command, done.stderr)
    return done.stdout


@for_pages(PAGES)
def test_links_and_pictures_lead_somewhere(page):
    assert [file for file, _ in links(page) if not file.exists()] == []
    assert [(file, name) for file, name in links(page) if name and name not in anchors(file)] == []


def test_every_page_and_picture_is_linked_to():
    linked = {file for page in PAGES for file, _ in links(page) if file != page}
    files = {file.resolve() for file in (ROOT / "docs").rglob("*.*")}
    assert files - linked == set()


@for_pages(PAGES)
def test_the_paths_that_it_names_exist(page):
    assert [path for path in named_paths(page) if not (ROOT / path).exists()] == []


def test_the_pages_that_the_code_names_exist():
    files = [ROOT / "run.py"]
    for folder in SOURCE_FOLDERS:
        files += [each for each in (ROOT / folder).rglob("*") if each.suffix in SOURCE_SUFFIXES]
    texts = "\n".join(file.read_text("utf-8") for file in files)
    named = set(re.findall(r"\bdocs/[\w/-]+\.md", texts))
    assert named and [page for page in named if not (ROOT / page).exists()] == []


@pytest.fixture
def app(tmp_path):
    made = create_app(Config(data=tmp_path))
    yield made
    made.extensions["hub"].db.close()


def test_the_protocol_has_every_request_and_no_other(app):
    tables = re.findall(r"^\| (?:Request|.* sends) \|.*\n((?:\|.*\n)+)", PROTOCOL, re.M)
    first_column = " ".join(row.split("|")[1] for row in "".join(tables).splitlines())
    assert set(re.findall(r"`(\w+)[ `]", first_column)) == set(app.extensions["hub"].requests)


def test_the_protocol_has_every_event():
    source = "\n".join(file.read_text("utf-8") for file in (ROOT / "webapp").rglob("*.py"))
    sent = set(re.findall(r'\.(?:(?:tell|send|emit)\(|append\(\((?="))\s*[^"\n]*"(\w+)",', source))
    assert {"flips", "training", "class_wall", "sheet_row"} <= sent
    assert sent - set(re.findall(r"`(\w+)[ `]", PROTOCOL)) == set()


def test_the_protocol_has_every_route_and_no_other(app):
    section = PROTOCOL.partition("## HTTP routes")[2]
    routes, listed = app.url_map.bind("localhost"), set()
    for method, path in re.findall(r"`(?:(GET|POST) )?(/[^` ?]*)[` ]", section):
        example = re.sub(r"[A-Z]+", "1", path)
        listed.add(routes.match(example, method or "GET", return_rule=True)[0].rule)
    assert listed == {route.rule for route in app.url_map.iter_rules()}


@pytest.mark.slow
@pages_with("python")
def test_python_prints_what_its_comments_say(page, tmp_path):
    code = "\n".join(examples(page, "python"))
    promised = re.findall(r"^print\(.*\)(?:  |\n)# (.*)", code, re.MULTILINE)
    assert output_of([sys.executable, "-X", "utf8", "-c", code], tmp_path).splitlines() == promised


@pages_with("sh")
def test_commands_run(page, tmp_path):
    lines = "".join(examples(page, "sh")).replace("\\\n", "").splitlines()
    with LiveServer(tmp_path / "data") as server:
        code = requests.post(f"{server.url}/class/new", data={"name": "4"}, allow_redirects=False)
        for line in lines:
            line = line.replace("CODE", code.headers["Location"].split("/")[2])
            if command := LAB_COMMAND.match(line):
                run_lab(shlex.split(command[2], comments=True), server, tmp_path)
            elif line.startswith("curl"):
                words = shlex.split(line.replace("http://127.0.0.1:8000", server.url))
                output_of([*words, "--fail"], tmp_path)
            elif line.startswith("python -m tests."):
                output_of([sys.executable, *shlex.split(line, comments=True)[1:]], ROOT)
            else:
                assert line.startswith(RUN_ELSEWHERE), f"No test runs this: {line}"


def run_lab(arguments, server, folder):
    if arguments and not arguments[0].startswith("-"):
        environment = {**os.environ, "HOPFIELD_LAB_DATA": str(server.data)}
        command = [sys.executable, "-m", "hopfield_lab.webapp", *arguments]
        output_of(command, folder, env=environment)
        return
    # Even with --share, a test keeps to loopback.
    with LiveServer(folder / "served", *arguments, "--host", "127.0.0.1") as started:
        assert requests.get(f"{started.url}/healthz").status_code == 200
