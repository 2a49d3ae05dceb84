"""The real page on a bad link, at a full server, at the longest frames, and across workers."""

import itertools

import pytest
from playwright.sync_api import expect

from hopfield_lab.webapp.app import create_app
from hopfield_lab.webapp.config import Config
from hopfield_lab.webapp.sockets import streams
from hopfield_lab.webapp.web.static_files import version
from tests.browser.lesson import expect_tile, flips_shown, press, run_at, settle
from tests.browser.visitor import (
    PHONE,
    canvas_bits,
    click_cell,
    expect_canvas,
    wait_for_lab,
)
from tests.cluster.services import Cluster
from tests.faults.bad_link import BadLink
from tests.live import LiveServer
from tests.webapp.tab import Tab
from tests.wire import NOISY, PASSPHRASE, Wire

NO_WEBSOCKETS = (
    "WebSocket = class extends WebSocket { constructor(url) { super(url + '&sid=0'); } }"
)


def servers_snapshot(page):
    ask = "async (path) => (await import(path)).request('snapshot')"
    return page.evaluate(ask, f"/static/{version()}/js/shared/socket.js")


@pytest.mark.parametrize("transport", ["websocket", "polling"])
def test_a_slow_link_that_drops_loses_no_flip_and_no_click(visit, server, transport):
    expected = Wire(server.url).recall()
    with BadLink(server) as link:
        page = visit("/healthz", on=link, reduced_motion="reduce")
        asked = []
        page.on("request", lambda request: asked.append(request.url))
        if transport == "polling":
            page.add_init_script(NO_WEBSOCKETS)
        page.goto("/?start=3&seed=1&pmax1=0.75&pmax2=0.75")
        run_at(wait_for_lab(page), 2)
        for flips in (4, 14):
            flips_shown(page, flips)
            link.drop()
        assert settle(page) == expected["state"]
        assert servers_snapshot(page)["seq"] == expected["seq"]

        click_cell(page, 0)
        link.drop()
        clicked = "10"[int(expected["state"][0])] + expected["state"][1:]
        expect(page.locator("[data-verdict]")).to_be_hidden()
        expect_canvas(page, clicked)
        assert servers_snapshot(page)["state"] == clicked
        assert any("transport=polling" in url for url in asked) == (transport == "polling")


def test_the_full_page_lets_a_newcomer_in_once_there_is_room(visit, tmp_path):
    with LiveServer(tmp_path / "data", "--capacity", 1) as server:
        inside = wait_for_lab(visit(on=server))
        newcomer = visit(on=server, **PHONE)
        expect(newcomer.get_by_role("heading")).to_have_text("The lab is full")
        inside.reload()
        wait_for_lab(inside).close()
        expect(newcomer.locator("#lab")).to_be_visible(timeout=70_000)


DRAW = """async ([path, messages]) => {
  const store = new (await import(path)).RunStore();
  const drawnAt = [];
  for (let now = 1000; !store.verdict; now++) {
    performance.now = () => now;
    while (messages[0]?.[0] <= now) store.apply(...messages.shift().slice(1));
    store.catchUp(now);
    while (drawnAt.length < store.seq) drawnAt.push(now);
  }
  return drawnAt;
}"""


def test_the_longest_frames_are_still_drawn_one_flip_at_a_time(visit, tmp_path, monkeypatch):
    """Both clocks are made up. Every other frame comes 80 ms late."""
    monkeypatch.setattr(streams, "frame_length", lambda hub: streams.LONGEST_FRAME)
    app = create_app(Config(data=tmp_path))
    tab = Tab(app)
    tab.do("setup", {**NOISY, "temperature": 1.0, "max_sweeps": 4})
    messages, lateness = [(1000, "snapshot", tab.do("play", speed=20))], itertools.cycle([0, 80])
    for now in range(1000, 20_000):
        app.extensions["hub"].clock.tick(now / 1000)
        if heard := tab.heard():
            late = next(lateness)
            messages += [(now + late, *each) for each in heard]
    drawn = visit("/theory").evaluate(
        DRAW, [f"/static/{version()}/js/shared/run/store.js", messages]
    )
    gaps = [after - before for before, after in itertools.pairwise(drawn)]
    assert len(drawn) > 8 * len(messages[2:-1]) > 16
    assert sum(gaps) / len(gaps) == pytest.approx(50, abs=3)
    assert max(gaps) <= 100 and sorted(gaps)[len(gaps) // 20] >= 25


def test_a_class_behind_nginx_outlasts_a_worker_and_redis(browser, tmp_path):
    def open_on(worker, path):
        context = browser.new_context(ignore_https_errors=True, reduced_motion="reduce")
        page = context.new_page()
        # socket.js names its tab after a random number.
        numbers = page.evaluate("[...Array(63).keys()].map((n) => (n + 1) / 64)")
        names = page.evaluate("(all) => all.map((n) => n.toString(36).slice(2))", numbers)
        chosen = numbers[names.index(cluster.tab_on(worker, names))]
        page.add_init_script(f"Math.random = () => {chosen}")
        page.goto(cluster.nginx.url + path)
        return page

    with Cluster(tmp_path) as cluster:
        teacher = open_on(0, "/class/new")
        teacher.get_by_label("Class name").fill("Lab 4")
        teacher.get_by_label("Passphrase").fill(PASSPHRASE)
        press(teacher, "Create class")
        student = open_on(1, f"/c/{teacher.inner_text('#class-code')}")
        student.add_init_script(NO_WEBSOCKETS)  # polling is what needs sticky sessions
        student.get_by_label("Your name").fill("Ana")
        press(student, "Join")
        run_at(wait_for_lab(student), 2)
        flips_shown(student, 3)
        cluster.workers[1].kill()
        expect_tile(teacher, "Ana", settle(student))

        cluster.workers[1].start()
        cluster.tab_on(1)
        student.reload()
        press(teacher, "Present")
        expect_canvas(wait_for_lab(student), canvas_bits(wait_for_lab(teacher)))
        cluster.redis.stop()
        run_at(teacher, 8)
        missed = settle(teacher)
        cluster.redis.start()
        expect_canvas(student, missed)
        for page in (teacher, student):
            page.context.close()
        assert "Traceback" not in cluster.logs()
