"""A teacher and three students, in real browsers."""

import csv
import json
import re
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.browser.lesson import (
    Lesson,
    button,
    expect_bar,
    expect_tile,
    flips_shown,
    press,
    private_link,
    run_at,
    settle,
    show,
    tile,
)
from tests.browser.visitor import (
    PHONE,
    canvas_bits,
    click_cell,
    expect_canvas,
    until,
    wait_for_lab,
)


def wait_until_place_is_saved(page):
    flips = page.locator("#playback input").first.input_value()
    for _ in range(100):
        served = page.evaluate("fetch(location.href).then((answer) => answer.text())")
        data = json.loads(re.search(r'id="page-data">(.*?)</script>', served)[1])["data"]
        if data["place"] and data["place"]["seq"] == int(flips):
            return
        page.wait_for_timeout(100)
    raise AssertionError(f"The place stayed at {data['place']}")


@pytest.fixture
def lesson(visit, server):
    return Lesson(visit, server)


def test_a_lesson_from_the_first_student_to_the_results(lesson):
    teacher = lesson.teacher
    assert teacher.url.endswith(f"/c/{lesson.code}/teacher")
    ana, stefan = lesson.join("Ana"), lesson.join("Ștefan <i>", **PHONE)
    run_at(ana, 8)
    own_work = settle(ana)
    expect_tile(teacher, "Ana", own_work)
    expect(tile(teacher, "Ana")).not_to_contain_text("Not run yet")

    # An exercise, with each one's own noise and fewer controls. Dan comes late.
    press(teacher, "Send to everyone")
    teacher.get_by_label("Neuron inspector").last.uncheck()
    press(teacher, "Send")
    dan = lesson.join("=Dan")
    for page in (ana, stefan, dan):
        expect(button(page, "Back to my own work")).to_be_visible()
        expect(page.locator("#inspector")).to_be_hidden()
        expect(page.locator("#run")).to_have_text("Run")
    assert len({canvas_bits(page) for page in (ana, stefan, dan)}) == 3
    press(ana, "Back to my own work")
    expect_canvas(ana, own_work)

    press(teacher, "Pause everyone")
    expect(dan.locator("#run")).to_be_disabled()
    expect_bar(stefan, "paused")
    press(teacher, "Resume everyone")
    run_at(dan, 8)
    dans_result = settle(dan)

    # Presenting. Ana reloads in mid-run.
    press(teacher, "Present")
    run_at(wait_for_lab(teacher), 1)
    flips_shown(dan, 3)
    ana.reload()
    flips_shown(teacher, 6)
    teacher.click("#run")
    expect(teacher.locator("#run")).to_have_text("Run")
    press(teacher, "Inspect")
    click_cell(teacher, 57)
    for page in (ana, stefan, dan):
        expect(page.locator("#inspector")).to_contain_text("row 6, column 8")
        expect_canvas(page, canvas_bits(teacher))
    press(teacher, "Stop presenting")
    expect_canvas(ana, own_work)
    press(stefan, "Carry on from the teacher’s state")
    expect_canvas(stefan, canvas_bits(teacher))

    teacher.get_by_role("slider", name="Speed").fill("5")
    show(teacher, "Class")
    tile(teacher, "=Dan").click()
    expect(teacher.locator(".run-list li")).to_have_count(1)
    press(teacher, "Show to everyone")
    expect_bar(stefan, "presenting")
    assert settle(stefan) == dans_result
    press(teacher, "Stop presenting")

    show(teacher, "Results")
    expect(teacher.locator(".total")).to_have_text("2 saved runs")
    run_at(stefan, 8)
    expect(teacher.locator(".total")).to_have_text("3 saved runs")
    expect(teacher.locator(".pooled .dot title, .pooled g > title")).to_contain_text(["25%"])
    expect(teacher.locator(".pooled .band")).to_have_count(1)
    with teacher.expect_download() as download:
        teacher.get_by_role("link", name="Download the runs").click()
    rows = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert [row["name"] for row in rows] == ["Ana", "Ștefan <i>", "'=Dan"]


def test_a_teacher_manages_the_class(lesson):
    teacher = lesson.teacher
    ana, dan = lesson.join("Ana"), lesson.join("Dan")
    press(teacher, "Hide names")
    expect(teacher.locator(".tile .name")).to_have_text(["Student 1", "Student 2"])
    press(teacher, "Hide names", "Lock joining")
    expect(teacher.locator("#joining")).to_contain_text("Joining is locked")
    expect(lesson.visit(f"/c/{lesson.code}").locator("main")).to_contain_text("locked")

    tile(teacher, "Ana").click()
    teacher.get_by_text("Rename").click()
    teacher.get_by_label("Name", exact=True).fill("Ana Pop")
    press(teacher, "Save")
    expect_bar(ana, "Ana Pop")

    # Her place and history follow her to a second tab, and to another computer.
    run_at(ana, 8)
    result = settle(ana)
    tile(teacher, "Ana Pop").click()
    expect(teacher.locator(".run-list li")).to_have_count(1)
    press(teacher, "A link back to their work")
    link = private_link(teacher)
    wait_until_place_is_saved(ana)
    second_tab = ana.context.new_page()
    second_tab.goto(ana.url, referer=ana.url)
    expect_canvas(wait_for_lab(second_tab), result)
    ana.context.close()
    expect(tile(teacher, "Ana Pop")).to_contain_text("Offline")
    elsewhere = lesson.visit(link)
    expect_canvas(wait_for_lab(elsewhere), result)
    press(elsewhere, "My runs")
    expect(elsewhere.locator(".run-list li")).to_have_count(1)
    expect(tile(teacher, "Ana Pop")).not_to_contain_text("Offline")

    tile(teacher, "Dan").click()
    press(teacher, "Remove from the class")
    teacher.locator("dialog .danger").click()
    expect_bar(dan, "no longer in this class")
    expect(teacher.locator(".tile")).to_have_count(1)

    press(teacher, "Settings", "Teach from another device")
    tablet = lesson.visit(private_link(teacher))
    press(teacher, "Settings", "End the class")
    expect_bar(elsewhere, "has ended")
    press(tablet, "Reopen the class")
    assert tablet.url == teacher.url
    expect(elsewhere.locator("#class-bar")).not_to_contain_text("has ended")
    press(tablet, "Settings", "Delete the class")
    press(tablet, "Delete the class")
    expect_bar(teacher, "deleted")
    expect_bar(elsewhere, "no longer in this class")


def test_everyone_continues_after_the_server_is_killed(visit, own_server):
    lesson = Lesson(visit, own_server)
    teacher, students = lesson.teacher, [lesson.join(name) for name in ("Ana", "Bob", "Dan")]
    ana, *others = students
    run_at(ana, 8)
    expect(tile(teacher, "Ana")).not_to_contain_text("Not run yet")
    settle(ana)
    until(
        ana, "() => Object.entries(localStorage).some(([k, v]) => /^unsaved/.test(k) && v == '[]')"
    )
    for page in others:
        run_at(page, 2)
    flips_shown(others[-1], 2)
    own_server.kill()
    expect(ana.locator("#connection")).to_contain_text("Offline")
    own_server.start()
    for name, page in zip(("Ana", "Bob", "Dan"), students, strict=True):
        expect_tile(teacher, name, settle(page))
    show(teacher, "Results")
    expect(teacher.locator(".total")).to_have_text("3 saved runs")

    press(teacher, "Present")
    run_at(wait_for_lab(teacher), 2)
    expect(ana.locator("#run")).to_have_text("Pause")
    own_server.kill()
    own_server.start()
    result = settle(teacher)
    for page in students:
        assert settle(page) == result
        expect(page.locator("#outcome h2")).to_have_text(teacher.inner_text("#outcome h2"))
        expect_bar(page, "presenting")


def test_a_run_that_ends_as_the_server_dies_is_saved_afterwards(visit, own_server):
    lesson = Lesson(visit, own_server)
    ana = lesson.join("Ana")
    # While the database is locked the run cannot be saved, and then the server is gone.
    with closing(sqlite3.connect(own_server.data / "lab.sqlite")) as database:
        database.execute("BEGIN IMMEDIATE")
        run_at(ana, 8)
        settle(ana)
        own_server.kill()
        assert database.execute("SELECT count(*) FROM runs").fetchone() == (0,)
    own_server.start()
    show(lesson.teacher, "Results")
    expect(lesson.teacher.locator(".total")).to_have_text("1 saved run")


def test_the_next_student_at_a_computer_starts_afresh(lesson):
    page = lesson.join("Ana")
    run_at(page, 8)
    settle(page)
    show(page, "Theory")
    press(page, "Sign out", "Sign out on this device")
    page.get_by_label("Your name").fill("Dan")
    press(page, "Join")
    expect(wait_for_lab(page).locator("#run")).to_have_text("Run")
    press(page, "My runs")
    expect(page.locator("dialog")).to_contain_text("No run has finished yet.")
    expect(lesson.teacher.locator(".tile .name")).to_have_text(["Ana", "Dan"])


def test_the_wall_marks_a_student_who_has_done_nothing_for_minutes(visit, server):
    lesson = Lesson(visit, server)
    teacher = lesson.teacher

    def relay(route):
        """Make the server's clock seem five minutes ahead of every tile."""

        def later(found):
            return f'"now":{float(found[1]) + 300}'

        upstream = route.connect_to_server()
        upstream.on_message(lambda text: route.send(re.sub(r'"now":([\d.]+)', later, text)))

    teacher.route_web_socket(re.compile("socket.io"), relay)
    teacher.reload()
    lesson.join("Ana")
    expect(tile(teacher, "Ana")).to_contain_text("Idle for 5 min")
    expect(teacher.locator("#wall-head")).to_contain_text("idle: 1")


def test_the_keyboard_keeps_its_place_whatever_the_teacher_does(lesson):
    teacher, ana = lesson.teacher, lesson.join("Ana")
    ana.locator("#memories [aria-pressed=true]").press("ArrowRight")
    expect(button(ana, "4, a fixed point")).to_be_focused()
    ana.locator("#grid").press("Tab")
    place = button(ana, "Back to the start")
    press(teacher, "Pause everyone")
    expect(place).to_be_disabled()
    expect(place).not_to_be_focused()
    press(teacher, "Resume everyone")
    expect(place).to_be_focused()

    press(teacher, "Present", "Ask: where will this end?")
    expect(ana.locator("#vote section")).to_be_focused()
    ana.keyboard.press("Tab")
    ana.keyboard.press("Enter")
    expect(teacher.locator("#vote")).to_contain_text("1 vote")
    press(teacher, "Stop presenting")
    expect(place).to_be_focused()
    button(ana, "Carry on from the teacher’s state").press("Enter")
    expect(ana.locator("#run")).to_be_focused()
