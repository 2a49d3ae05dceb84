"""“Let students in”, as the teacher meets it."""

import pytest
from playwright.sync_api import expect

from hopfield_lab.webapp.web.addresses import network_addresses
from tests.browser.lesson import Lesson, button, press
from tests.browser.visitor import accessibility_violations, wait_for_lab

pytestmark = pytest.mark.skipif(not network_addresses(), reason="this computer is on no network")


def test_the_teacher_lets_students_in_and_a_restart_shuts_them_out(visit, own_server):
    teacher = Lesson(visit, own_server).teacher
    for way_out in ("button", "restart"):
        expect(teacher.locator(".scan")).to_have_count(0)
        press(teacher, "Let students in")
        expect(teacher.locator(".scan img")).to_be_visible()
        assert accessibility_violations(teacher) == []
        if way_out == "button":
            press(teacher, "Close to the network", "Close to the network")
        else:
            own_server.kill()
            own_server.start()
        expect(button(teacher, "Let students in")).to_be_visible()


def test_a_link_can_be_shared_with_no_class(visit, own_server):
    page = wait_for_lab(visit("/", on=own_server))
    press(page, "Share", "Let students in")
    expect(button(page, "Close to the network")).to_be_visible()


def test_a_student_is_told_that_the_teacher_starts_the_class(visit):
    page = visit("/class/new", extra_http_headers={"Via": "a proxy"})
    expect(page.locator("h1")).to_have_text("Only the teacher starts a class")
    assert accessibility_violations(page) == []
