"""Browsers that were used with a released version find all their work."""

import pytest
from playwright.sync_api import expect

from tests.browser.lesson import button, press
from tests.browser.visitor import expect_canvas, wait_for_lab
from tests.live import LiveServer
from tests.released.stored import BUILT_IN_CLASS, SHOWN, data_folder, page_of

HOME = f"/c/{BUILT_IN_CLASS}"


@pytest.fixture
def come_back(visit, tmp_path):
    with LiveServer(data_folder(tmp_path)) as server:

        def open_page(name, path):
            page = page_of(visit, server, name)
            page.goto(path)
            if name not in ("guest", "teacher"):
                page.get_by_role("button", name="Continue as").click()
            return wait_for_lab(page)

        yield open_page
    assert "Traceback" not in server.errors()


def test_a_guest_keeps_a_run_trials_and_sets(come_back):
    page = come_back("guest", "/")
    expect(button(page, "Trials 2")).to_be_visible()
    page.get_by_label("Set of patterns").select_option("lab")
    page.get_by_label("Set of patterns").select_option(label="Vowels")
    expect(page.locator("#memories .memories .name")).to_contain_text(["E", "O", "Z"])
    expect(page.locator("#memories .memories .off")).to_contain_text("Z")


def test_a_student_keeps_her_place_and_her_own_work(come_back):
    page = come_back("ana", HOME)
    expect_canvas(page, SHOWN["place"])
    press(page, "Back to my own work")
    expect_canvas(page, SHOWN["own_work"])
    expect(page.locator("#memories option:checked")).to_have_text("Ana’s letters")


def test_what_was_never_sent_is_sent(come_back):
    page = come_back("namesake", f"{HOME}/worksheet")
    expect(page.locator("#answer textarea")).to_have_value("A draft, and more that was never sent")
    expect(page.locator("#answer")).to_contain_text("Your draft is saved")

    come_back("dan", HOME)
    teacher = come_back("teacher", f"{HOME}/teacher")
    teacher.locator(".tile", has_text="Dan").click()
    expect(teacher.locator(".run-list li")).to_have_count(2)
