"""What the lab page asks of the server: one request for a click, and none for the inspector."""

import json
import re
import sys

import msgspec
import pytest
from playwright.sync_api import expect

from tests.browser.lesson import Lesson, button, flips_shown, press, run_at, settle
from tests.browser.test_faults import servers_snapshot
from tests.browser.test_lab import NOISY, STATES, inverted
from tests.browser.visitor import cell_point, expect_canvas, wait_for_lab
from tests.wire import eventually

ENDLESS = "/?start=3&seed=1&temperature=2&max_sweeps=100000"
# All in one task, so that no flip is drawn and no answer is read between them.
CLICK = """(points) => {
  for (const [clientX, clientY] of points) {
    for (const type of ["pointerdown", "pointerup"]) {
      const options = { clientX, clientY, pointerId: 1, isPrimary: true, bubbles: true };
      document.getElementById("grid").dispatchEvent(new PointerEvent(type, options));
    }
  }
}"""


def click(page, *cells):
    page.evaluate(CLICK, [cell_point(page, cell) for cell in cells])


class Tap:
    """Notes a page's requests, and can hold back what the server sends it."""

    def __init__(self, page, path):
        self.page, self.requests, self.held = page, [], None
        page.route_web_socket(re.compile(".*"), self._connect)
        page.goto(path)
        wait_for_lab(page)
        self.wait_until(lambda: "inspector" in self.names() or "hide=" in path)

    def _connect(self, to_page):
        self.to_page, self.to_server = to_page, to_page.connect_to_server()
        to_page.on_message(self._note)
        self.to_server.on_message(self._pass_on)

    def _note(self, message):
        if message.startswith("42"):
            self.requests.append(json.loads(message.lstrip("0123456789")))
        self.to_server.send(message)

    def _pass_on(self, message):
        if self.held is None:
            self.to_page.send(message)
        else:
            self.held.append(message)

    def names(self):
        return [name for name, _ in self.requests]

    def wait_until(self, condition):
        for _ in range(3000):
            if condition():
                return
            self.page.wait_for_timeout(10)
        raise AssertionError(f"The condition never held. The page asked: {self.names()}")

    def hold_until(self, text, count=1):
        self.held = []
        self.wait_until(lambda: sum(text in message for message in self.held) >= count)

    def release(self):
        while self.held:
            self.to_page.send(self.held.pop(0))
        self.held = None


@pytest.fixture
def tap(visit):
    return lambda path: Tap(visit("/healthz", reduced_motion="reduce"), path)


def flip_on_screen(page):
    return int(page.locator("#playback input").first.input_value())


def edits_of(page):
    return [(edit["seq"], edit["cells"]) for edit in servers_snapshot(page)["edits"]]


def shape(value):
    """A message without its values. Setups and verdicts have only the fields that apply."""
    if isinstance(value, dict):
        return {
            name: shape(each) for name, each in value.items() if name not in ("setup", "verdict")
        }
    return [shape(each) for each in value[:1]] if isinstance(value, list) else None


@pytest.mark.skipif(sys.platform != "linux", reason="The benchmark uses epoll")
def test_the_load_benchmark_makes_the_pages_requests(tap, server):
    from benchmarks.load_students import Crowd, Student

    asked = []

    class Noted(Student):
        def ask(self, event, message, then):
            asked.append([event, json.loads(msgspec.json.encode(message))])
            super().ask(event, message, then)

    lab = tap(NOISY)
    lab.wait_until(lambda: "trial_add" in lab.names())
    opening = lab.requests[:]
    assert sorted(lab.names()) == ["inspector", "restore", "trial_add"]
    run_at(lab.page, 8)
    lab.wait_until(lambda: lab.names().count("trial_add") == 2)
    lab.page.get_by_role("slider", name="Speed").fill("2")
    lab.requests.clear()
    press(lab.page, "New noise")
    flips_shown(lab.page, 1)
    expect(lab.page.locator("#run")).to_have_text("Pause")
    click(lab.page, 0)
    lab.wait_until(lambda: "trial_add" in lab.names())
    assert lab.names() == ["perturb", "edit", "trial_add"]

    crowd = Crowd([server.port], Noted)
    crowd.grow_to(1)
    eventually(lambda: crowd.run(0.1) or any(each.get("trials") for _, each in asked))
    crowd.close()
    assert not crowd.faults
    theirs, ours = (
        {json.dumps([name, shape(message)], sort_keys=True) for name, message in requests}
        for requests in (asked, opening[1:] + lab.requests)
    )
    assert theirs == ours | {'["restore", {}]'} and opening[0][0] == "restore"


@pytest.mark.parametrize("cells", [[0], [0, 1]], ids=["one click", "two quick clicks"])
def test_clicks_land_at_the_flip_on_screen_while_later_flips_wait(tap, cells):
    lab = tap(ENDLESS)
    run_at(lab.page, 3)
    flips_shown(lab.page, 2)
    lab.hold_until('"flips"', 12)
    seen = flip_on_screen(lab.page)
    lab.requests.clear()
    click(lab.page, *cells)
    lab.release()
    flips_shown(lab.page, seen + 2)
    assert lab.names() == ["edit"] * len(cells)
    assert edits_of(lab.page) == [(seen, [cell]) for cell in cells]


def test_a_click_joins_a_run_that_has_ended_on_the_server_alone(tap):
    lab = tap(NOISY)
    run_at(lab.page, 2)
    flips_shown(lab.page, 1)
    lab.hold_until('"settled"')
    seen = flip_on_screen(lab.page)
    click(lab.page, 0)
    expect_canvas(lab.page, inverted(STATES[seen], 0))
    lab.release()
    assert settle(lab.page) == servers_snapshot(lab.page)["state"]
    assert edits_of(lab.page) == [(seen, [0])]


def test_a_long_stroke_stops_the_server_too(tap):
    lab = tap(ENDLESS)
    run_at(lab.page, 3)
    flips_shown(lab.page, 2)
    lab.page.mouse.move(*cell_point(lab.page, 0))
    lab.page.mouse.down()
    lab.wait_until(lambda: "seek" in lab.names())
    stopped = servers_snapshot(lab.page)
    assert (stopped["playing"], stopped["seq"]) == (False, flip_on_screen(lab.page))
    lab.page.mouse.up()
    flips_shown(lab.page, stopped["seq"] + 2)
    assert edits_of(lab.page) == [(stopped["seq"], [0])]


def test_a_click_and_the_inspector_outlast_a_lost_connection(tap):
    lab = tap(ENDLESS)
    run_at(lab.page, 3)
    flips_shown(lab.page, 2)
    lab.hold_until('"flips"', 12)
    seen = flip_on_screen(lab.page)
    click(lab.page, 0)
    lab.to_page.close()
    lab.to_server.close()
    lab.held = None
    flips_shown(lab.page, seen + 2)
    assert edits_of(lab.page) == [(seen, [0])]
    assert servers_snapshot(lab.page)["inspection"]


def test_a_click_that_comes_after_the_class_is_paused_changes_nothing(visit, server):
    lesson = Lesson(visit, server)
    ana = lesson.join("Ana")
    lab = Tap(ana, ana.url)
    run_at(ana, 0)
    flips_shown(ana, 1)
    lab.held = []
    press(lesson.teacher, "Pause everyone")
    lab.wait_until(lambda: any('"playing":false' in message for message in lab.held))
    click(ana, 0)
    lab.wait_until(lambda: any('"code":"paused"' in message for message in lab.held))
    lab.release()
    stopped = servers_snapshot(ana)
    assert (stopped["edits"], stopped["playing"]) == ([], False)
    expect_canvas(ana, stopped["state"])


def test_the_inspector_follows_a_run_with_no_requests(tap):
    lab = tap(ENDLESS)
    run_at(lab.page, 3)
    for _ in range(3):
        heading = lab.page.locator("#inspector h2")
        expect(heading).not_to_have_text(heading.text_content())
    expect(lab.page.locator("#inspector canvas")).to_be_visible()
    assert lab.names()[lab.names().index("play") :] == ["play"]


def test_a_hidden_inspector_is_sent_nothing(tap):
    lab = tap(ENDLESS + "&hide=inspector")
    run_at(lab.page, 3)
    lab.hold_until('"flips"', 8)
    assert "inspector" not in lab.names() and '"net"' not in "".join(lab.held)


class Crowded(Tap):
    def _pass_on(self, message):
        super()._pass_on(re.sub(r'"wait":[\d.]+', '"wait":600', message))


def test_waiting_trials_are_sent_before_signing_out_and_a_watched_call_once(visit, server):
    ana = Lesson(visit, server).join("Ana")
    lab = Crowded(ana, ana.url)
    lab.wait_until(lambda: "trial_add" in lab.names())
    ana.get_by_role("slider", name="Speed").fill("8")
    press(ana, "Call")
    expect(button(ana, "Trials 1")).to_be_visible()
    assert lab.names().count("trial_add") == 1
    press(ana, "Sign out")
    lab.wait_until(lambda: lab.names().count("trial_add") == 2)
    [trial] = next(message for name, message in lab.requests[::-1] if name == "trial_add")["trials"]
    assert trial["verdict"]


def test_a_press_near_the_end_of_a_run_stops_the_server_at_once(tap):
    lab = tap(NOISY)
    for seq in range(len(STATES) - 2):
        lab.page.locator("#playback button").nth(3).click()
        flips_shown(lab.page, seq + 1)
    lab.held = []
    run_at(lab.page, 0)
    lab.wait_until(lambda: any('"playing":true' in message for message in lab.held))
    lab.to_page.send(next(message for message in lab.held if '"playing":true' in message))
    expect(lab.page.locator("#run")).to_have_text("Pause")
    # The press lasts for one turn of the page's event loop.
    pause = "await new Promise((resolve) => setTimeout(resolve)); document.getElementById"
    slow_click = "async " + CLICK.replace("document.getElementById", pause)
    lab.page.evaluate(slow_click, [cell_point(lab.page, 0)])
    lab.wait_until(lambda: "edit" in lab.names())
    assert lab.names()[-2:] == ["seek", "edit"]


def test_a_crowded_server_gets_the_trials_together_when_the_table_is_opened(visit):
    lab = Crowded(visit("/healthz", reduced_motion="reduce"), NOISY)
    lab.wait_until(lambda: "trial_add" in lab.names())
    run_at(lab.page, 8)
    for count in (1, 2):
        expect(button(lab.page, f"Trials {count}")).to_be_visible()
        press(lab.page, "New noise")
    press(lab.page, "Trials 3")
    lab.wait_until(lambda: lab.names().count("trial_add") == 2)
    sent = [len(message["trials"]) for name, message in lab.requests if name == "trial_add"]
    assert sent == [0, 3]
    lab.page.reload()
    expect(button(lab.page, "Trials 3")).to_be_visible()
