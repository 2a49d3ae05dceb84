"""The examples in the docs run, and print what the docs say."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import requests

from tests.live import LiveServer

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
LAB_COMMAND = re.compile(r"(hopfield-lab|python3 run\.py)(?! test)\b(.*)")
RUN_ELSEWHERE = (
    # .ci/run and .ci/installs run these or their equals, and tests/cluster/ the last two.
    *("python3 run.py test", ".ci/run", "pip ", "pg_dump", "pg_restore"),
    # These would change the machine that runs the tests.
    *("apt-get", "python3 -m venv", "/opt/", "runuser", "install -m", "systemctl", ".ci/pin"),
)


def examples(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.M)


def pages_with(language):
    found = [page for page in PAGES if examples(page, language)]
    return pytest.mark.parametrize("page", found, ids=lambda page: page.name)


def output_of(command, folder, **options):
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, (command, done.stderr)
    return done.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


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
