"""The lab under a finger, on a screen 390 pixels wide."""

import pytest
from playwright.sync_api import expect

from tests.browser.lesson import press
from tests.browser.visitor import (
    PHONE,
    canvas_bits,
    cell_point,
    expect_canvas,
    until,
    wait_for_lab,
)
from tests.browser.worksheet_student import Student

IS_UNCOVERED = """(selector) => {
  const element = document.querySelector(selector);
  const { top, bottom, left, right } = element.getBoundingClientRect();
  const at = (y) => document.elementFromPoint((left + right) / 2, y);
  return [top + 2, bottom - 2].every((y) => element.contains(at(y)));
}"""


@pytest.fixture
def phone(visit):
    return lambda path: wait_for_lab(visit(path, reduced_motion="reduce", **PHONE))


def swipe(page, *corners):
    """Real touches, so that the browser decides whether they scroll."""
    send = page.context.new_cdp_session(page).send
    x, y = corners[0]
    send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [{"x": x, "y": y}]})
    for to_x, to_y in corners[1:]:
        for step in range(1, 11):
            point = {"x": x + (to_x - x) * step / 10, "y": y + (to_y - y) * step / 10}
            send("Input.dispatchTouchEvent", {"type": "touchMove", "touchPoints": [point]})
        x, y = to_x, to_y
    send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def expect_together(page, *selectors):
    for selector in selectors:
        until(page, IS_UNCOVERED, selector)


def test_a_sideways_drag_draws_and_a_swipe_only_scrolls(phone):
    page = phone("/?start=3&seed=1")
    press(page, "Clear")
    expect_canvas(page, "0" * 120)
    page.evaluate("scrollTo(0, 0)")
    swipe(page, *(cell_point(page, cell) for cell in (11, 15, 55)))
    drawn = "".join(str(int(cell in (11, 12, 13, 14, 15, 25, 35, 45, 55))) for cell in range(120))
    expect_canvas(page, drawn)
    assert page.evaluate("scrollY") == 0
    swipe(page, cell_point(page, 114), cell_point(page, 16))
    until(page, "() => scrollY > 100")
    assert canvas_bits(page) == drawn


def test_the_grid_stays_in_view_with_each_panel(phone):
    page = phone("/")
    for panel in ("#memories", "#charts", "#noise"):
        page.locator(panel).evaluate("(panel) => panel.scrollIntoView()")
        expect_together(page, "#grid", f"{panel} h2")
    press(page, "Inspect")
    page.touchscreen.tap(*cell_point(page, 44))
    expect(page.locator("#inspector")).to_contain_text("Neuron 45")
    expect_together(page, "#grid", "#inspector")


def test_task_4_shows_the_grid_run_and_the_energy_together(phone):
    student = Student(phone("/worksheet"))
    student.turn_to(4)
    page = student.page
    page.locator("#playback").evaluate("(panel) => panel.scrollIntoView()")
    expect_together(page, "#grid", "#run", "#charts .energy")
    page.locator("#answer input").first.focus()
    expect(page.locator(".grid-view")).not_to_have_css("position", "sticky")
