"""The worksheet in real browsers: a student in each language, and their teacher."""

import csv
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.lesson import Lesson, press
from tests.browser.visitor import (
    PHONE,
    canvas_bits,
    wait_for_lab,
)
from tests.browser.worksheet_student import CONCLUSIONS, Student

STILL = {"reduced_motion": "reduce"}


def open_class(visit, server):
    lesson = Lesson(visit, server)
    lesson.teacher.goto(f"/c/{lesson.code}/teacher/worksheet")
    return lesson


def open_sheet(lesson, name, query="", **options):
    page = lesson.join(name, **options)
    page.goto(f"/c/{lesson.code}/worksheet{query}")
    return wait_for_lab(page)


def downloaded(page, control):
    with page.expect_download() as download:
        control.click()
    return Path(download.value.path()).read_text("utf-8-sig")


@pytest.mark.parametrize("language, decimal, device", [("en", ".", {}), ("ro", ",", PHONE)])
def test_a_student_does_every_task_and_the_teacher_agrees(visit, server, language, decimal, device):
    lesson = open_class(visit, server)
    teacher = lesson.teacher
    page = open_sheet(lesson, "Ana Țîru", f"?lang={language}", **device)
    student = Student(page, decimal)
    student.type("weight", 7)
    assert not student.hand_in()
    expect(teacher.locator("#mistakes")).to_contain_text("1 student")
    for number in range(1, 13):
        student.do(number)

    cells = teacher.locator(".marks tbody td")
    earned = ["3.33", "10", "8", "10", "10", "8", "6", "6", "10", "10", "7"]
    expect(cells).to_have_text([*(f"✓{points}" for points in earned), "✎", "88.33"])
    press(teacher, "Mark 1 written answer")
    expect(teacher.locator("dialog blockquote")).to_have_text(CONCLUSIONS)
    teacher.get_by_label("Points, out of 10").fill("7,5")
    press(teacher, "Save the mark")
    expect(page.locator("#score")).to_contain_text(f"95{decimal}83")
    gradebook = downloaded(teacher, teacher.get_by_role("link", name="Gradebook"))
    _, line = csv.reader(gradebook.splitlines())
    assert line == ["Ana Țîru", "", "", *earned, "7.5", "95.83", "100", "0"]

    page.locator("#task a").click()
    expect(page.locator(".run")).to_have_count(15)
    expect(page.locator(".plot .chart")).to_have_count(2)
    page.locator(".work").nth(6).locator("a").click()
    replay = Student(page)
    assert replay.run() == "inverse"

    teacher.get_by_role("link", name="All the reports").click()
    saved = downloaded(teacher, teacher.get_by_role("button", name="Save as a web page"))
    assert "Ana Țîru" in saved
    assert "&lt;b&gt;Alike" in saved


def test_work_with_no_class_survives_a_reload_and_a_restart(visit, own_server):
    page = visit("/worksheet", on=own_server, **STILL)
    student = Student(page)
    student.do(1)
    student.turn_to(9)
    student.click([0, 1])
    drawn = canvas_bits(page)
    student.turn_to(12)
    own_server.kill()
    page.fill("#answer textarea", "Typed while the server was down")
    own_server.start()
    expect(page.locator("#answer")).to_contain_text("Your draft is saved")
    page.evaluate("localStorage.clear()")
    page.reload()
    expect(page.locator("#answer textarea")).to_have_value("Typed while the server was down")
    expect(page.locator("#score")).to_have_text("5 / 90 points")
    student.turn_to(9)
    assert canvas_bits(page) == drawn


def test_letters_typed_into_the_editor_break_the_network_too(visit):
    page = visit("/worksheet", **STILL)
    student = Student(page)
    student.turn_to(10)
    press(page, "Edit or import…")
    page.get_by_placeholder("ABCȘȚ").fill("ĂÂȘȚ")
    press(page, "Add characters")
    expect(page.locator("#switches")).to_contain_text("Ș")
    press(page, "Close")
    student.do(10)


def test_the_teacher_paces_the_class_and_sees_who_is_stuck(visit, server):
    lesson = open_class(visit, server)
    teacher = lesson.teacher
    teacher.get_by_label("Open tasks").select_option(label="None yet")
    page = open_sheet(lesson, "Dan")
    expect(page.locator("#task")).to_contain_text("No task is open yet")
    press(teacher, "Open task 1")
    student = Student(page)
    for guess in (7, 8, 9):
        student.type("weight", guess)
        student.hand_in()
    expect(teacher.locator("#stuck")).to_contain_text("Dan")
    expect(page.locator(".task-list button:enabled")).to_have_count(1)

    press(teacher, "Choose tasks…")
    teacher.get_by_label("12. Your conclusions").last.uncheck()
    press(teacher, "Assign these")
    expect(page.locator("#score")).to_have_text("0 / 90 points")
    teacher.get_by_label("Deadline").fill("2020-01-01T12:00")
    press(teacher, "Set deadline", "Stop taking answers")
    expect(teacher.locator("#deadline-state")).to_contain_text("The deadline passed on Jan 1, 2020")
    expect(page.locator("#task")).to_contain_text("The deadline has passed")

    press(teacher, "Use another sheet…")
    sheet = 'title = "Short"\n[[task]]\nkind = "cycle"\ntitle = "Round and round"\n'
    for text in (sheet + "pints = 3", sheet):
        file = {"name": "sheet.toml", "mimeType": "text/plain", "buffer": text.encode()}
        teacher.get_by_label("Upload a sheet").set_input_files(file)
        if text != sheet:
            expect(teacher.locator("dialog .problem")).to_have_text(re.compile("Task 1.*pints"))
    expect(teacher.locator(".effects")).to_contain_text("the work of 1 student no longer counts")
    press(teacher, "Confirm and use this sheet")
    expect(page.locator("#task-title")).to_have_text("1. Round and round")
    teacher.get_by_role("link", name="Answer key").click()
    expect(teacher.locator(".model")).to_contain_text("A two-cycle")


def test_the_class_votes_on_the_presenters_run(visit, server):
    lesson = Lesson(visit, server)
    teacher, code = lesson.teacher, lesson.code
    right, wrong = open_sheet(lesson, "Ana"), lesson.join("Dan", **PHONE)
    teacher.goto(f"/c/{code}/teacher?start=3&seed=1&pmax1=0.9&pmax2=0.9")
    press(wait_for_lab(teacher), "Present")
    press(teacher, "Ask: where will this end?")
    right.locator("#vote").get_by_role("button", name="3").click()
    wrong.locator("#vote").get_by_role("button", name="An inverse").click()
    expect(teacher.locator("#vote")).to_contain_text("2 votes")
    wrong.reload()
    expect(wrong.locator("#vote [aria-pressed=true]")).to_have_text("An inverse")
    press(teacher, "Close the vote and run")
    expect(right.locator("#vote")).to_contain_text("You were right.")
    expect(wrong.locator("#vote")).to_contain_text("Not this time.")
    expect(teacher.locator("#vote .true")).to_have_text("✓ 1 vote")
    press(teacher, "Stop presenting")
    expect(right.locator("#lab")).to_contain_class("concealed")
