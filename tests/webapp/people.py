"""A teacher and students, each with a browser's cookies and a tab."""

import time

from hopfield_lab.webapp.server import event_loop
from hopfield_lab.webapp.web import cookies
from tests.webapp.tab import Tab, tick


def until(app, condition):
    """Run the clock, and let saving go on in the background, until `condition()` holds."""
    deadline = time.monotonic() + 20
    while not (result := condition()):
        assert time.monotonic() < deadline, "The condition never held"
        tick(app)
        event_loop.sleep(0.002)
    return result


def cookie_name(app, kind):
    with app.app_context():
        return cookies.name_of(kind)


class Person:
    def __init__(self, app, code, browser):
        self.app, self.code, self.browser = app, code, browser
        self.tab = Tab(app, browser)
        self._heard = []

    def ask(self, event, /, **fields):
        """A request about the class."""
        return self.tab.ask(event, code=self.code, **fields)

    def do(self, event, /, **fields):
        return self.tab.do(event, code=self.code, **fields)

    def heard(self, event):
        """Every payload of `event` so far."""
        self._heard += self.tab.heard()
        return [payload for name, payload in self._heard if name == event]

    def hears(self, event, fits=lambda payload: True):
        return until(self.app, lambda: [each for each in self.heard(event) if fits(each)])[-1]


class Teacher(Person):
    def __init__(self, app, name="Lab 4", code=None, browser=None):
        """Creates a class, unless given the code and browser of one."""
        browser = browser or app.test_client()
        code = code or browser.post("/class/new", data={"name": name}).location.split("/")[2]
        super().__init__(app, code, browser)
        self.first = self.do("class_watch")


class Pupil(Person):
    def __init__(self, app, code, name="Ana", browser=None, **fields):
        """Joins a class. With a browser that has joined already, it is another tab."""
        browser = browser or app.test_client()
        form = {"name": name, "new": "1", **fields}
        assert browser.post(f"/c/{code}", data=form).status_code == 303
        super().__init__(app, code, browser)
        self.first = self.do("class_join")
        self.id = self.first["seat"]["id"]

    def run(self, **setup):
        """Finish a run, and wait until it is saved. Returns its settled message."""
        run = self.tab.do("setup", {"start": "3", "pmax1": 0.75, "pmax2": 0.75, **setup})["run"]
        self.tab.do("play", speed=1000)
        assert self.hears("class_saved", lambda saved: saved["run"] == run)["ok"]
        return self.heard("settled")[-1]
