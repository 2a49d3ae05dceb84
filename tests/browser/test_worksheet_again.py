"""The worksheet on its second use: other tabs, a closed browser, an edited sheet."""

import pytest
from playwright.sync_api import expect

from tests.browser.lesson import Lesson, another_tab, button, close_browser, press
from tests.browser.visitor import canvas_bits, expect_canvas, until, wait_for_lab
from tests.browser.worksheet_student import Student

ESSAY = "#answer textarea"


@pytest.fixture
def lesson(visit, server):
    made = Lesson(visit, server)
    made.teacher.goto(f"/c/{made.code}/teacher/worksheet")
    return made


def at_task(lesson, name, number):
    page = lesson.join(name)
    page.goto(f"/c/{lesson.code}/worksheet")
    Student(page).turn_to(number)
    return page


def write(page, text, *, hand_in=False):
    page.fill(ESSAY, text)
    if hand_in:
        assert Student(page).hand_in()
    else:
        expect(page.locator("#answer")).to_contain_text("Your draft is saved")


def test_a_second_tab_follows_the_essay(lesson):
    page = at_task(lesson, "Ana", 12)
    other = another_tab(page)
    write(page, "A whole essay")
    expect(other.locator(ESSAY)).to_have_value("A whole essay")
    other.locator(ESSAY).press("End")
    other.locator(ESSAY).press("!")
    expect(page.locator(ESSAY)).to_have_value("A whole essay!")


def test_two_versions_written_apart_are_both_kept(visit, own_server):
    page = visit("/worksheet", on=own_server, reduced_motion="reduce")
    Student(page).turn_to(12)
    other = another_tab(page)
    expect(other.locator(ESSAY)).to_be_visible()
    own_server.kill()
    page.fill(ESSAY, "Written here")
    other.fill(ESSAY, "Written there")
    own_server.start()
    until(page, "() => !document.getElementById('connection').textContent")
    until(other, "() => !document.getElementById('connection').textContent")
    for tab in (page, other):
        Student(tab).settle()
    [late] = [tab for tab in (page, other) if tab.locator(".other-version").count()]
    late.reload()
    press(late, "Keep both")
    for tab in (page, other):
        until(tab, "() => /here\\s+Written t?here/.test(document.querySelector('textarea').value)")


def test_an_essay_is_saved_while_the_browsers_storage_is_full(lesson):
    page = at_task(lesson, "Ana", 12)
    page.evaluate(
        """() => {
          for (let size = 2 ** 22, n = 0; size >= 1; n++) {
            try { localStorage.setItem(n, "x".repeat(size)); } catch { size /= 2; }
          }
        }"""
    )
    write(page, "Sent all the same")
    elsewhere = lesson.come_back("Ana")
    elsewhere.goto(page.url)
    expect(elsewhere.locator(ESSAY)).to_have_value("Sent all the same")


def test_task_10_resumes_after_the_browser_is_closed(lesson):
    page = at_task(lesson, "Ana", 10)
    with page.expect_websocket() as opened:
        page.reload()
    sent = []
    opened.value.on("framesent", lambda frame: sent.append(frame))
    for _ in range(3):
        page.locator("#switches [aria-pressed=false]").first.click()
        Student(page).settle()
    stored = page.locator("#switches [aria-pressed=true]").all_inner_texts()
    page.evaluate("dispatchEvent(new Event('pagehide'))")
    Student(page).settle()
    assert any("sheet_keep_run" in frame for frame in sent)
    page, address = close_browser(page), page.url
    page.goto(address)
    press(page, "Continue as Ana")
    expect(page.locator("#switches [aria-pressed=true]")).to_have_text(stored)


def test_in_task_9_clicks_add_up_across_runs(lesson):
    page = at_task(lesson, "Ana", 9)
    student, start = Student(page), canvas_bits(page)
    given = int(page.inner_text("#clicks").split()[0])
    student.run()
    student.click([cell := 59])
    expect_canvas(page, start[:cell] + "10"[int(start[cell])] + start[cell + 1 :])
    assert abs(int(page.inner_text("#clicks").split()[0]) - given) == 1
    page.goto(f"{page.url}/blank")
    crosses = page.locator(".work").nth(8).locator(".marks").first.get_attribute("d")
    assert crosses.count("M") == given


def test_marking_is_safe_from_a_new_version_and_a_second_enter(lesson):
    teacher = lesson.teacher
    ana, dan = at_task(lesson, "Ana", 12), at_task(lesson, "Dan", 12)
    write(ana, "First", hand_in=True)
    write(dan, "Only a draft")
    teacher.get_by_label("Deadline").fill("2020-01-01T12:00")
    press(teacher, "Mark 1 written answer")
    expect(teacher.locator("dialog blockquote")).to_have_text("First")
    write(ana, "Second", hand_in=True)
    teacher.get_by_label("Comment for the student").fill("Say more.")
    press(teacher, "Save the mark")
    expect(teacher.locator("dialog .problem")).to_contain_text("has changed")
    expect(teacher.locator("dialog blockquote")).to_have_text("Second")
    expect(teacher.locator("dialog h2").first).to_be_focused()
    press(teacher, "Save the mark")
    expect(ana.locator("#feedback")).to_contain_text("Say more.")

    press(teacher, "Set deadline", "Stop taking answers", "Mark 2 written answers")
    teacher.get_by_label("Points, out of 10").fill("8")
    for _ in range(2):
        teacher.keyboard.press("Enter")
    expect(teacher.locator("dialog")).to_contain_text("It was not handed in")
    expect(teacher.locator("dialog")).to_have_count(1)
    teacher.get_by_label("Points, out of 10").fill("3")
    teacher.keyboard.press("Enter")
    expect(teacher.locator(".marks tbody .done")).to_have_text(["✓8", "✓3"])


def test_comments_go_once_round_the_queue_and_a_late_draft_is_told_apart(lesson):
    teacher, pages = lesson.teacher, {}
    for name in ("Ana", "Dan", "Eva"):
        write(pages.setdefault(name, at_task(lesson, name, 12)), f"By {name}", hand_in=True)
    write(pages["Ana"], "Later thoughts")
    teacher.get_by_label("Deadline").fill("2020-01-01T12:00")
    press(teacher, "Set deadline", "Stop taking answers", "Mark 3 written answers")
    expect(pages["Ana"].locator(".other-version")).to_contain_text("By Ana")
    expect(pages["Ana"].get_by_text("You can change it")).to_be_hidden()
    for name in pages:
        expect(teacher.locator("dialog blockquote").first).to_have_text(f"By {name}")
        teacher.get_by_label("Comment for the student").fill("Say more.")
        teacher.click("dialog .primary")
    expect(teacher.locator("dialog")).to_have_count(0)


def test_a_double_click_opens_one_task(lesson):
    teacher, page = lesson.teacher, at_task(lesson, "Ana", 1)
    teacher.get_by_label("Open tasks").select_option(label="Up to task 2")
    button(teacher, "Open task 3").hover()
    for count in (1, 2):
        teacher.mouse.down(click_count=count)
        teacher.mouse.up(click_count=count)
        expect(button(teacher, "Open task 4")).to_be_visible()
    Student(page).settle()
    expect(page.locator(".task-list button:enabled")).to_have_count(3)


def test_the_teacher_is_asked_about_a_reworded_task(lesson):
    teacher = lesson.teacher

    def upload(text):
        sheet = f'title = "T"\n[[task]]\nkind = "writing"\ntitle = "Explain"\ntext = "{text}"'
        press(teacher, "Use another sheet…")
        file = {"name": "sheet.toml", "mimeType": "text/plain", "buffer": sheet.encode()}
        teacher.get_by_label("Upload a sheet").set_input_files(file)

    upload("Why does a run end?")
    expect(teacher.locator("dialog")).to_have_count(0)
    page = at_task(lesson, "Ana", 1)
    write(page, "The energy falls.", hand_in=True)
    upload("Tell me what stops it")
    expect(teacher.get_by_label("It is a new task")).to_be_checked()
    expect(teacher.locator(".effects")).to_contain_text("no longer counts")
    teacher.get_by_label("with the work of 1 student").check()
    expect(teacher.locator(".effects")).to_contain_text("stays under it")
    expect(page.locator("#task")).to_contain_text("Why does a run end?")
    press(teacher, "Confirm and use this sheet")
    expect(page.locator("#task")).to_contain_text("Tell me what stops it")
    expect(wait_for_lab(page).locator(ESSAY)).to_have_value("The energy falls.")


def test_a_report_has_the_whole_sheets_total_and_true_captions(lesson):
    page = at_task(lesson, "Ana", 7)
    Student(page).do(7)
    lesson.teacher.get_by_label("Open tasks").select_option(label="Up to task 2")
    expect(page.locator(".task-list button:enabled")).to_have_count(2)
    expect(page.locator("#score")).to_have_text("6 / 100 points")
    page.locator("#task a").click()
    expect(page.locator(".printout > header")).to_contain_text("6 / 100 points")
    expect(page.locator(".run figcaption")).to_have_text(["Original", "Perturbed", "Result"])
