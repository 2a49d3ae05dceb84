"""Teach a small class with an installed copy. .ci/installs runs this outside the checkout."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

import requests
from live import LiveServer
from wire import NOISY, Wire


def check_pages(server):
    for path in ("/", "/?lang=ro", "/experiments", "/worksheet", "/theory", "/class/new"):
        page = requests.get(server.url + path)
        assert page.status_code == 200, path
        for asset in set(re.findall(r'"(/static/[^"]+)"', page.text)):
            assert requests.get(server.url + asset).status_code == 200, asset


def enter(server, path, name):
    """Send a form, and open a socket with the cookies that it gave."""
    browser = requests.Session()
    landed = browser.post(server.url + path, data={"name": name})
    cookie = "; ".join(f"{key}={value}" for key, value in browser.cookies.items())
    return browser, Wire(server.url, cookie=cookie), landed.url.split("/")[4]


def check_class(server):
    browser, teacher, code = enter(server, "/class/new", "Lab 4")
    _, student, _ = enter(server, f"/c/{code}", "Ștefan")
    teacher.do("class_watch", code=code)
    student.do("class_join", code=code)
    student.do("setup", **NOISY)
    student.do("play", speed=500)
    assert student.hears("settled")["verdict"]["kind"] == "recalled"
    assert student.in_step
    assert student.hears("class_saved")["ok"]
    teacher.hears("class_wall", lambda wall: wall.get("tiles"))
    assert "Ștefan" in browser.get(f"{server.url}/c/{code}/results.csv").content.decode()

    # Experiments run in worker processes, which must find the installed package too.
    student.do("experiment", name="noise", settings={"trials": 10})
    finished = student.hears("experiment_progress", lambda news: news["done"] == news["total"])
    assert finished["rows"]


if __name__ == "__main__":
    command = Path(sys.executable).with_name("hopfield-lab")
    printed = subprocess.check_output([command, "recall", "--pattern", "3", "--seed", "1"])
    assert b'Recognised "3"' in printed
    # On Windows a worker may hold the log open for a moment after the server is killed.
    temporary = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
    with temporary as folder, LiveServer(Path(folder, "data")) as server:
        check_pages(server)
        check_class(server)
        assert server.errors() == "", server.errors()
    print("It works on Python", sys.version.split()[0])
