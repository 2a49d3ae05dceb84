"""Shared computers, other pages and old tabs, in real browsers."""

import csv

import pytest
from playwright.sync_api import expect

from tests.browser.lesson import (
    Lesson,
    another_tab,
    button,
    close_browser,
    expect_bar,
    expect_tile,
    press,
    private_link,
    run_at,
    settle,
    show,
    tile,
)
from tests.browser.visitor import canvas_bits, click_cell, expect_canvas, wait_for_lab
from tests.browser.worksheet_student import Student
from tests.wire import Browser


@pytest.fixture
def lesson(visit, server):
    return Lesson(visit, server)


def draw(page, *cells):
    Student(page).click(cells)
    return canvas_bits(page)


def test_the_next_person_at_a_computer_is_asked_who_they_are(lesson):
    page = lesson.join("Ana")
    drawn = draw(page, 0, 1)
    expect_tile(lesson.teacher, "Ana", drawn)
    page = close_browser(page)
    page.goto(f"/c/{lesson.code}/worksheet")
    press(page, "Continue as Ana")
    expect(page.locator("#task-title")).to_be_visible()

    page.goto("/c")
    page.get_by_label("Class code").fill(lesson.code)
    press(page, "Continue", "I am someone else")
    page.get_by_label("Your name").fill("ana")
    press(page, "Join")
    expect(page.locator("main")).to_contain_text("Ana is already in this class")
    press(page, "That is someone else. Join as a new student")
    expect_bar(page, "ana (2)")
    assert canvas_bits(wait_for_lab(page)) != drawn
    expect(tile(lesson.teacher, "ana (2)").locator(".rejoined")).to_be_visible()
    expect_canvas(lesson.come_back("Ana"), drawn)


def test_a_tab_that_was_left_open_asks_at_the_first_touch(lesson):
    page = lesson.join("Ana")
    before = canvas_bits(page)
    page.evaluate("() => { const now = Date.now; Date.now = () => now() + 3600_000; }")
    for key in ("Space", "Space", "Enter", "Escape"):
        page.keyboard.press(key)
    expect(page.locator("dialog")).to_have_count(0)
    click_cell(page, 0)
    press(page, "Continue as Ana")
    assert canvas_bits(page) == before != draw(page, 0)


def test_a_tab_from_before_a_sign_out_never_acts_for_the_next_student(visit, own_server):
    lesson = Lesson(visit, own_server)
    page = lesson.join("Ana")
    old_tab = another_tab(page)
    run_at(old_tab, 8)
    anas = settle(old_tab)
    press(page, "Sign out")
    expect(page.locator("dialog")).to_contain_text(lesson.personal_codes["Ana"])
    press(page, "Sign out on this device")
    expect(old_tab.locator("#lab")).to_be_hidden()
    page.get_by_label("Your name").fill("Dan")
    press(page, "Join")
    dans = draw(wait_for_lab(page), 0)

    own_server.kill()
    own_server.start()
    expect(old_tab.locator("#connection")).to_be_empty()
    old_tab.get_by_role("link", name="Join again").click()
    press(old_tab, "Continue as Dan")
    assert canvas_bits(wait_for_lab(old_tab)) != anas
    expect(button(old_tab, "Trials 0")).to_be_visible()
    press(old_tab, "My runs")
    expect(old_tab.locator("dialog")).to_contain_text("No run has finished yet.")
    expect_canvas(page, dans)


def test_an_old_tab_does_not_replace_newer_work_after_a_restart(visit, own_server):
    lesson = Lesson(visit, own_server)
    old_tab = lesson.join("Ana")
    expect_tile(lesson.teacher, "Ana", draw(old_tab, 0))
    elsewhere = lesson.come_back("Ana")
    newer = draw(elsewhere, 50, 51, 52)
    elsewhere.context.close()
    own_server.process.terminate()
    own_server.process.wait()
    expect(old_tab.locator("#connection")).to_contain_text("Offline")
    own_server.start()
    expect(old_tab.locator("#connection")).to_be_empty()
    expect(tile(lesson.teacher, "Ana")).not_to_contain_text("Offline")
    Student(old_tab).settle()
    expect_canvas(lesson.come_back("Ana"), newer)


def test_own_work_outlasts_two_exercises_and_the_teachers_state(lesson):
    teacher, ana = lesson.teacher, lesson.join("Ana")
    own = draw(ana, 0, 1)
    for _ in range(2):
        press(teacher, "Send to everyone")
        teacher.get_by_label("Neuron inspector").last.uncheck()
        press(teacher, "Send")
        expect(ana.locator("#toasts")).to_contain_text("has sent an exercise")
        ana.locator("#toasts p").evaluate("line => line.remove()")
        expect(tile(teacher, "Ana").locator(".done")).to_have_count(0)
        ana.locator("#noise button").first.click()
        run_at(ana, 8)
        expect(tile(teacher, "Ana").locator(".done")).to_be_visible()
    expect(teacher.locator("#wall-head")).to_contain_text("done the exercise: 1 of 1")
    expect(ana.locator("#inspector")).to_be_hidden()
    press(ana, "Back to my own work")
    expect_canvas(ana, own)
    expect(ana.locator("#inspector")).to_be_visible()

    press(teacher, "Present")
    expect(ana.locator("#lab")).to_contain_class("following")
    press(teacher, "Stop presenting")
    press(ana, "Carry on from the teacher’s state")
    expect_canvas(ana, canvas_bits(teacher))
    ana.reload()
    press(ana, "Back to my own work")
    expect_canvas(ana, own)
    press(ana, "My runs")
    ana.get_by_text("Where you left off").click()
    expect(ana.locator(".places")).to_contain_text("Exercise 2")


@pytest.mark.parametrize("path", ["/theory", "/experiments", "/c/{code}/worksheet/report"])
def test_a_student_is_in_the_class_on_every_page(lesson, path):
    teacher, ana = lesson.teacher, lesson.join("Ana")
    ana.goto(path := path.format(code=lesson.code))
    expect(tile(teacher, "Ana")).to_contain_text(path.rpartition("/")[2].title())
    press(teacher, "Pause everyone")
    expect_bar(ana, "paused")
    expect(ana.locator("main")).to_have_attribute("inert", "")
    press(teacher, "Resume everyone", "Present", "Ask: where will this end?")
    ana.locator("#vote button").first.click()
    expect(teacher.locator("#vote")).to_contain_text("1 vote")
    press(teacher, "Stop presenting")
    ana.wait_for_url(lambda url: path in url)
    expect(button(ana, "Sign out")).to_be_visible()


def test_links_to_the_lab_stay_in_the_class_until_it_is_deleted(lesson):
    teacher, ana = lesson.teacher, lesson.join("Ana")
    show(ana, "Theory")
    ana.get_by_role("link", name="Open in the lab").last.click()
    expect_bar(ana, "Ana")
    assert f"/c/{lesson.code}?" in ana.url
    wait_for_lab(ana)
    press(teacher, "Settings", "Delete the class", "Delete the class")
    expect_bar(ana, "no longer in this class")
    ana.click(".brand")
    expect(wait_for_lab(ana).locator("#class-bar")).to_have_count(0)


def test_a_vote_outlasts_a_reload_and_a_restart_but_not_the_teachers_leaving(visit, own_server):
    lesson = Lesson(visit, own_server)
    teacher, ana = lesson.teacher, lesson.join("Ana")
    press(teacher, "Settings", "Teach from another device")
    tablet = lesson.visit(private_link(teacher))
    teacher.goto(f"/c/{lesson.code}/teacher?start=3&seed=1&pmax1=0.9&pmax2=0.9")
    press(ana, "My runs")
    press(teacher, "Present", "Ask: where will this end?")
    ana.locator("#vote").get_by_role("button", name="3").click()
    expect(teacher.locator("#vote")).to_contain_text("1 vote")
    teacher.reload()
    expect(teacher.locator("#vote")).to_contain_text("1 vote")
    own_server.kill()
    expect(teacher.locator("#connection")).to_contain_text("Offline")
    own_server.start()
    for page in (teacher, tablet, ana):
        expect(page.locator("#connection")).to_be_empty()
    Student(teacher).settle()
    press(teacher, "9, a fixed point")
    press(tablet, "Close the vote and run")
    expect(ana.locator("#outcome")).to_contain_text("Recognised “3”")
    expect(ana.locator("#vote")).to_contain_text("You were right.")
    press(teacher, "6, a fixed point")
    run_at(teacher, 8)
    expect(ana.locator("#outcome")).to_contain_text("“6”")
    ana.reload()
    expect(ana.locator("#vote")).to_contain_text("You were right.")

    show(teacher, "Theory")
    expect(ana.locator("#run")).to_be_enabled(timeout=10_000)


def test_every_call_of_hrec_reaches_the_trials_and_they_follow_the_student(lesson):
    teacher, ana = lesson.teacher, lesson.join("Ana")
    ana.get_by_role("slider", name="Speed").fill("0")
    for n in (1, 2, 3):
        ana.fill("[name=n]", str(n))
        press(ana, "Call")
        expect(button(ana, f"Trials {n}")).to_be_visible()
    tile(teacher, "Ana").click()
    expect(teacher.locator(".run-list li")).to_have_count(3)
    press(teacher, "A link back to their work")
    link = private_link(teacher)
    phone = lesson.visit(link)
    expect(button(phone, "Trials 3")).to_be_visible()
    phone.evaluate("localStorage.clear()")
    phone.goto(link)
    press(phone, "Trials 3")
    with phone.expect_download() as saving:
        press(phone, "Download CSV")
    rows = list(csv.DictReader(saving.value.path().read_text("utf-8-sig").splitlines()))
    assert [row["pattern"] for row in rows] == ["0", "1", "2"]
    assert {"temperature", "order", "threshold"} <= rows[0].keys()
    assert f"seed={rows[0]['seed']}" in rows[0]["link"]


def test_a_double_click_creates_one_class(visit):
    page = visit("/class/new")
    page.get_by_label("Class name").fill("Lab 4")
    button(page, "Create class").dblclick()
    expect(page.locator("#class-code")).to_be_visible()
    page.goto("/class/new")
    expect(page.locator("main li")).to_have_count(1)
    press(page, "Sign out", "Sign out on this device")
    expect(page.locator("#class-bar")).to_have_count(0)
    expect(page.locator("main li")).to_have_count(0)


def test_the_teacher_removes_false_names_at_once(lesson, server):
    teacher, ana = lesson.teacher, lesson.join("Ana")
    for number in range(3):
        Browser(server.url).join(lesson.code, f"False {number}")
    expect(tile(teacher, "False")).to_have_count(3)
    press(teacher, "Settings", "Remove unused names")
    expect(teacher.get_by_text("Names to remove: 3.")).to_be_visible()
    press(teacher, "Remove unused names")
    expect(tile(teacher, "False")).to_have_count(0)
    expect_tile(teacher, "Ana", draw(ana, 0, 1))
