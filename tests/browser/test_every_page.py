"""Every page and dialog, in both languages and both themes, on a laptop and on a small phone.

None may break WCAG 2.2 AA or scroll sideways. The `visit` fixture fails on a console error, and on
a request to another host.
"""

import pytest
from playwright.sync_api import expect

from hopfield_lab.core.experiments import EXPERIMENTS
from hopfield_lab.webapp.web import i18n
from tests.browser.lesson import Lesson, press, private_link, run_at, settle
from tests.browser.test_experiments import address
from tests.browser.test_patterns import TRANSFER
from tests.browser.visitor import accessibility_violations, wait_for_lab
from tests.browser.worksheet_student import Student
from tests.live import LiveServer

# The first is what a browser leaves of a 1366 by 768 screen.
WINDOWS = [{"width": 1366, "height": 650}, {"width": 360, "height": 640}]
TOO_WIDE = """(width) => [document.documentElement, ...document.querySelectorAll("dialog[open]")]
  .filter((box) => box.scrollWidth > Math.min(width, box.clientWidth))
  .map((box) => box.localName)"""
TWO_FRAMES = "async () => { for (const _ of [1, 2]) await new Promise(requestAnimationFrame); }"
LAB = "#lab[aria-busy=false]"
PRINTOUT = "#print:enabled"


class Audit:
    """Collects faults, so that one run lists them all."""

    def __init__(self, language):
        self.language, self.faults = language, []
        # The languages pair themes with windows in opposite ways, so every pair is seen.
        self.themes = ["light", "dark"] if language == "en" else ["dark", "light"]

    def open(self, page, path, ready="main h1"):
        path, _, fragment = path.partition("#")
        page.goto(f"{path}{'&' if '?' in path else '?'}lang={self.language}#{fragment}")
        self.check(page, ready)

    def press(self, page, name):
        press(page, i18n.translate(name, self.language))

    def dialog(self, page, button, ready="dialog"):
        self.press(page, button)
        self.check_and_close(page, ready)

    def check_and_close(self, page, ready):
        self.check(page, ready)
        page.keyboard.press("Escape")
        expect(page.locator("dialog")).to_have_count(0)

    def check(self, page, ready):
        expect(page.locator(ready).first).to_be_visible()
        expect(page.locator("html")).to_have_attribute("lang", self.language)
        for theme, window in zip(self.themes, WINDOWS, strict=True):
            page.emulate_media(color_scheme=theme)
            page.set_viewport_size(window)
            page.evaluate(TWO_FRAMES)
            found = accessibility_violations(page)
            found += [("too wide", box) for box in page.evaluate(TOO_WIDE, window["width"])]
            self.faults += [f"{page.url} at {ready}, {theme}, {window}: {each}" for each in found]
        page.set_viewport_size(WINDOWS[0])


@pytest.fixture(params=i18n.LANGUAGES)
def audit(request):
    return Audit(request.param)


def test_the_audit_notices_faults(visit):
    page, audit = visit("/c"), Audit("en")
    page.locator("main").evaluate("main => main.innerHTML = '<h1>Wide</h1><input>'")
    page.locator("h1").evaluate("heading => heading.style.width = '400px'")
    audit.check(page, "h1")
    assert [fault.split(": (")[1].split(",")[0] for fault in audit.faults] == [
        "'label'",
        "'label'",
        "'too wide'",
    ]


def test_the_lab_and_its_dialogs(visit, audit):
    page = visit("about:blank", reduced_motion="reduce")
    audit.open(page, "/", LAB)
    page.click("#network summary")
    page.locator("#playback input").last.fill("8")
    page.click("#run")
    audit.check(page, "[data-verdict]")
    audit.dialog(page, "Share", "dialog .qr")
    audit.dialog(page, "How we read the lab", ".readings")
    audit.dialog(page, "See the weights", ".heat")
    audit.dialog(page, "Compare rules", "[data-rule=exponential] .ending")
    audit.open(page, "/?patterns=alphabet", LAB)
    audit.dialog(page, "Why?", "dialog .picture")
    audit.dialog(page, "Edit or import…", ".pad")
    page.evaluate(TRANSFER, ["paste", "1 0 0 1 1 1\n0 1 1 0 1 0\n"])
    audit.check(page, ".reading")
    assert audit.faults == []


def test_the_experiments(visit, audit):
    page = visit("about:blank")
    for name in EXPERIMENTS:
        audit.open(page, address(name), "#result[aria-busy=false] figure")
    for summary in page.locator("#settings summary").all():
        summary.click()
    page.locator(".mark[tabindex='0']").first.press("Enter")
    audit.check_and_close(page, "dialog .trials a")
    audit.check(page, "#settings input")
    assert audit.faults == []


def test_the_pages_that_need_no_class(visit, audit):
    page = visit("about:blank")
    audit.open(page, "/theory", "[data-figure=architecture] .diagram")
    for path in ("/class/new", "/c", "/c?code=NONE", "/no-such-page"):
        audit.open(page, path)
    audit.open(page, "/worksheet", "#task-title")
    for copy in ("report", "blank"):
        audit.open(page, f"/worksheet/{copy}", PRINTOUT)
    assert audit.faults == []


def test_the_page_of_a_full_server(visit, audit, tmp_path):
    with LiveServer(tmp_path / "data", "--capacity", 1) as server:
        wait_for_lab(visit(on=server))
        heading = i18n.translate("The lab is full", audit.language)
        audit.open(visit("about:blank", on=server), "/", f"h1:text-is('{heading}')")
    assert audit.faults == []


def test_the_pages_of_a_class(visit, server, audit):
    lesson = Lesson(visit, server)
    teacher, home = lesson.teacher, f"/c/{lesson.code}"
    student = lesson.join("Ana-Maria " * 5 + "Pop")
    run_at(student, 8)
    settle(student)
    press(teacher, "Settings", "Teach from another device")
    link = private_link(teacher)
    # Without its script, the page of a private link stays instead of letting its visitor in.
    stranger = lesson.visit("about:blank")
    stranger.route("**/enter.js*", lambda route: route.fulfill(content_type="text/javascript"))
    for path in (home, f"{home}/teacher", link):
        audit.open(stranger, path)

    audit.open(student, "/theory", "#student-name")
    audit.open(student, home, LAB)
    audit.dialog(student, "My runs", ".run-list li")
    audit.open(teacher, f"{home}/teacher#results", ".pooled .band")
    audit.open(teacher, f"{home}/teacher#class", ".tile")
    teacher.click(".tile")
    audit.check_and_close(teacher, ".run-list li")
    audit.dialog(teacher, "Settings")
    audit.dialog(teacher, "Send to everyone")
    audit.press(teacher, "Present")
    audit.press(teacher, "Ask: where will this end?")
    for page in (teacher, student):
        audit.check(page, "#vote .options")
    student.locator("#vote button").first.click()
    audit.press(teacher, "Close the vote and run")
    audit.check(student, "#vote .true")
    audit.press(teacher, "Stop presenting")
    audit.check(student, "#class-bar .primary")
    assert audit.faults == []


def test_joining_leaving_and_coming_back(visit, server, audit):
    lesson = Lesson(visit, server)
    teacher, home = lesson.teacher, f"/c/{lesson.code}"
    page = lesson.join("Ana Pop")
    run_at(page, 8)
    settle(page)
    audit.open(page, home, LAB)
    page.get_by_role("button", name=i18n.translate("Trials", audit.language)).click()
    audit.check_and_close(page, "dialog tbody tr")
    audit.dialog(page, "Sign out", "dialog .personal-code")
    press(teacher, "Pause everyone")
    audit.open(page, "/theory", "main[inert]")
    press(teacher, "Resume everyone")

    audit.open(page, f"/c?code={lesson.code}")
    audit.press(page, "I am someone else")
    page.fill("[name=name]", "pop ana")
    audit.press(page, "Join")
    audit.check(page, "[role=alert]")
    audit.press(page, "That is someone else. Join as a new student")
    audit.check(page, ".new-code")
    audit.open(teacher, f"{home}/teacher#class", ".rejoined")
    assert audit.faults == []


def test_the_worksheet_of_a_class(visit, server, audit):
    lesson = Lesson(visit, server)
    teacher, page = lesson.teacher, lesson.join("Ana")
    sheet, marks = f"/c/{lesson.code}/worksheet", f"/c/{lesson.code}/teacher/worksheet"
    audit.open(page, sheet, "#task-title")
    student = Student(page, "," if audit.language == "ro" else ".")
    for number in range(1, 13):
        student.do(number) if number in (1, 2, 6, 8, 12) else student.turn_to(number)
        audit.check(page, "#task-title")
    audit.open(page, f"{sheet}/report", PRINTOUT)

    audit.open(teacher, marks, ".marks tbody td")
    teacher.click(".marks tbody .unmarked")
    audit.check_and_close(teacher, "dialog blockquote")
    audit.dialog(teacher, "Choose tasks…")
    audit.dialog(teacher, "Use another sheet…")
    audit.press(teacher, "Use another sheet…")
    reworded = b'title = "T"\n[[task]]\nkind = "writing"\ntitle = "Explain"\ntext = "Why?"'
    file = {"name": "sheet.toml", "mimeType": "text/plain", "buffer": reworded}
    teacher.set_input_files("dialog [type=file]", file)
    audit.check(teacher, ".effects")
    for copy in ("key", "reports"):
        audit.open(teacher, f"{marks}/{copy}", PRINTOUT)
    assert audit.faults == []
