"""Use this release in real browsers, and keep all that it stores and shows.

python -m tests.released.write FOLDER
"""

import json
import re
import shutil
import signal
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.browser.lesson import Lesson, button, press, run_at, settle
from tests.browser.visitor import Visitor, canvas_bits, click_cell, launch_chromium, wait_for_lab
from tests.browser.worksheet_student import Student
from tests.live import LiveServer

ASK = """async ([event, message]) => {
  const entry = document.querySelector("script[type=module]").src;
  const { request, socket } = await import(new URL("../socket.js", entry));
  if (!socket.connected) await new Promise((resolve) => socket.once("connect", resolve));
  return request(event, message);
}"""
FETCH = """async ([path, body]) => {
  const headers = { "Content-Type": "application/json" };
  const answer = await fetch(path, body ? { method: "POST", headers, body } : {});
  return [...new Uint8Array(await answer.arrayBuffer())];
}"""
FIRST_WEEK = """title = "First week"
[[task]]
kind = "weight"
title = "A small weight"
neurons = 4
"""
SECOND_WEEK = '''# The second week.
title.en = "Three shapes"
title.ro = "Trei forme"

[patterns.shapes]
plus = """
..#..
..#..
#####
..#..
..#..
"""
cross = """
#...#
.#.#.
..#..
.#.#.
#...#
"""

[[task]]
kind = "weight"
title = "A weight"
neurons = 6
points = 4

[[task]]
kind = "recover"
title = "Repair the shapes"
patterns = "shapes"
noise = [10, 15]

[[task]]
id = "why"
kind = "writing"
title = "Explain"
text = "Why does the network hold each shape's negative?"

[[task]]
kind = "writing"
title = "Reflect"
text = "What surprised you?"
points = 4

[[task]]
kind = "writing"
title = "Extend"
text = "What would you try next?"

[[task]]
id = "why"
kind = "cycle"
title = "Round and round"
'''
QUERIES = [
    "start=6&pmax1=0.7&pmax2=0.6&seed=5",
    "start=2&pmax1=0.8&seed=6&trial=7&order=synchronous&tie=plus&self_connections=true",
    "patterns=alphabet&start=K&off=0.1&rule=storkey&pmax2=0.8&seed=7&order=sequential",
    "patterns=random-6x6-4-9&rule=dense&degree=4&pmax1=0.7&seed=8&threshold=0.1",
    "start=9&temperature=0.6&cool_down=3&seed=9&rule=projection",
]


def ask(page, event, **message):
    answer = page.evaluate(ASK, [event, message])
    assert answer["ok"], answer
    return answer


def fetch(page, path, body=None):
    return bytes(page.evaluate(FETCH, [path, body and json.dumps(body)]))


def page_data(page, path):
    text = fetch(page, path).decode()
    return json.loads(re.search(r'id="page-data">(.*?)</script>', text)[1])["data"]


def make_set(page, title, characters):
    press(page, "Edit or import…", "New set…")
    page.get_by_label("Characters to store").last.fill(characters)
    press(page, "Create the set")
    expect(page.locator("dialog .memories button")).to_have_count(len(characters))
    page.get_by_label("Title of the set").fill(title)
    page.get_by_label("Characters to store").fill("Z")
    press(page, "Add characters")
    expect(page.locator("dialog .memories button")).to_have_count(len(characters) + 1)
    page.get_by_label("Stored in the network").uncheck()
    expect(page.locator("dialog .memories .off")).to_have_count(1)
    press(page, "Close")
    page.locator("#memories .memories button").first.click()


def call_hrec(page, n):
    page.get_by_role("slider", name="Speed").fill("8")
    for name, value in {"pmax1": 0.8, "pmax2": 0.8, "n": n}.items():
        page.fill(f"[name={name}]", str(value))
    press(page, "Call")
    Student(page).settle()
    settle(page)


def link_of(page):
    press(page, "Share")
    link = page.get_by_label("Link", exact=True).last.input_value()
    press(page, "Close")
    return link.partition("?")[2]


def upload(teacher, text):
    press(teacher, "Use another sheet…")
    file = {"name": "sheet.toml", "mimeType": "text/plain", "buffer": text.encode()}
    teacher.get_by_label("Upload a sheet").set_input_files(file)
    expect(teacher.locator("dialog")).to_have_count(0)


def write_essay(student, number, text):
    student.turn_to(number)
    student.page.fill("#answer textarea", text)
    assert student.hand_in()


def shown_to_teacher(teacher, code):
    home, students = f"/c/{code}", ask(teacher, "class_watch", code=code)["students"]
    board = ask(teacher, "sheet_watch", code=code)
    files = ("results.csv", "students.csv", "teacher/worksheet/gradebook.csv")
    return {
        "state": ask(teacher, "class_watch", code=code)["state"],
        "assigned": {name: board[name] for name in ("tasks", "left_out", "open_up_to", "deadline")},
        "files": {name: fetch(teacher, f"{home}/{name}").decode("utf-8-sig") for name in files},
        "students": [
            {
                "id": each["id"],
                "runs": ask(teacher, "class_runs", code=code, student=each["id"])["runs"],
                "report": json.loads(
                    fetch(teacher, f"{home}/teacher/worksheet/reports/{each['id']}")
                ),
            }
            for each in students
        ],
    }


def use(visit, server, files):
    """Returns the pages of everyone, and what the release showed them."""
    lesson = Lesson(visit, server)
    teacher, first, shown = lesson.teacher, lesson.code, {}
    ana, namesake, dan = (lesson.join(name) for name in ("Ana Țîru", "Ana Țîru", "Dan"))
    call_hrec(ana, 2)
    make_set(ana, "Ana’s letters", "AȘ")
    call_hrec(ana, 1)
    click_cell(ana, 0)
    Student(ana).settle()
    shown["own_work"] = canvas_bits(ana)
    dan.fill("[name=it]", "1")
    call_hrec(dan, 4)
    press(teacher, "Send to everyone", "Send")
    expect(button(ana, "Back to my own work")).to_be_visible()
    run_at(ana, 8)
    shown["place"] = settle(ana)

    sheet = Student(ana.context.new_page().goto(f"/c/{first}/worksheet").frame.page)
    for number in range(1, 13):
        sheet.do(number)
    namesake.goto(f"/c/{first}/worksheet")
    student = Student(namesake)
    student.type("weight", 7)
    student.hand_in()
    student.turn_to(5)
    student.measure(40)
    student.turn_to(10)
    while not namesake.locator("#memories .memories .bad").count():
        namesake.locator("#switches [aria-pressed=false]").first.click()
        student.settle()
    namesake.locator("#memories .memories button:has(.bad)").first.click()
    student.run()
    assert student.hand_in()
    student.turn_to(12)
    namesake.fill("#answer textarea", "A draft")
    expect(namesake.locator("#answer")).to_contain_text("Your draft is saved")

    board = ask(teacher, "sheet_watch", code=first)
    ids, rows = [task["id"] for task in board["tasks"]], board["rows"]
    mark = {"code": first, "student": rows[0]["id"]}
    ask(teacher, "sheet_mark", **mark, task=ids[11], points=8.5, comment="Cite a figure.")
    ask(teacher, "sheet_mark", **mark, task=ids[6], points=3)
    ask(teacher, "sheet_assign", code=first, left_out=[ids[7]], deadline=4e9)
    link = fetch(teacher, f"/c/{first}/teacher/link", {"student": rows[2]["id"]})
    shown["return_link"] = "/c/" + json.loads(link)["url"].partition("/c/")[2]

    teacher.goto("/class/new")
    teacher.get_by_label("Class name").fill("Own sheet")
    press(teacher, "Create class")
    second = lesson.code = teacher.inner_text("#class-code")
    teacher.get_by_role("link", name="Lab", exact=True).click()
    make_set(wait_for_lab(teacher), "For the exam", "TLX")
    teacher.goto(f"/c/{second}/teacher/worksheet")
    upload(teacher, FIRST_WEEK)
    stefan = lesson.join("Ștefan")
    stefan.goto(f"/c/{second}/worksheet")
    Student(stefan).do(1)
    upload(teacher, SECOND_WEEK)
    expect(stefan.locator("#task-title")).to_have_text("1. A weight")
    student = Student(stefan)
    student.do(1)
    student.turn_to(2)
    student.run()
    for number, text in enumerate(("Every product is the same.", "The speed.", "More shapes."), 3):
        write_essay(student, number, text)
    board = ask(teacher, "sheet_watch", code=second)
    mark = {"code": second, "student": board["rows"][0]["id"]}
    ask(teacher, "sheet_mark", **mark, task=board["tasks"][3]["id"], points=3)
    ask(teacher, "sheet_assign", code=second, open_up_to=5)
    ask(teacher, "class_set", code=second, locked=True, ended=True)
    files["first-week.toml"], files["second-week.toml"] = FIRST_WEEK.encode(), SECOND_WEEK.encode()

    guest = wait_for_lab(lesson.visit("/"))
    call_hrec(guest, 3)
    make_set(guest, "Vowels", "EO")
    call_hrec(guest, 2)
    queries = [*QUERIES, link_of(guest)]
    setup = page_data(guest, f"/?{queries[-1]}")["lab"]["link"]
    for format, suffix in {"text": "txt", "csv": "csv", "mat": "mat", "png": "png"}.items():
        files[f"vowels.{suffix}"] = fetch(guest, f"/export/patterns/{format}", setup)
    shown["vowels"] = json.loads(fetch(guest, f"/patterns/{setup['setup']['patterns']}.json"))
    lone = Student(guest.context.new_page().goto("/worksheet").frame.page)
    lone.do(1)
    write_essay(lone, 12, "With no class.")
    shown["lone_report"] = page_data(guest, "/worksheet/report")["reports"][0]
    guest.goto("/?start=4&pmax1=0.7&seed=3")
    edited = Student(guest)
    edited.click([5])
    for _ in range(3):
        guest.locator(".transport button").nth(3).click()
    edited.click([7, 8])
    queries.append(link_of(guest))
    shown["resumed"] = {"path": "/?start=4&pmax1=0.7&seed=3", "cells": canvas_bits(guest)}

    shown["links"], spare = {}, wait_for_lab(lesson.visit("/"))
    for query in queries:
        recipe = page_data(spare, f"/?{query}")["lab"]["link"]
        end = ask(spare, "restore", **{**recipe, "time": 100_000, "seq": None})
        flips = ask(spare, "history", seq=0)["neurons"]
        shown["links"][query] = {"cue": end["cue"], "flips": flips, "state": end["state"]}
    shown["classes"] = {code: shown_to_teacher(teacher, code) for code in (first, second)}

    # What is done while nothing can be saved stays in the browsers.
    with closing(sqlite3.connect(server.data / "lab.sqlite")) as database:
        database.execute("BEGIN IMMEDIATE")
        run_at(dan, 8)
        settle(dan)
        namesake.fill("#answer textarea", "A draft, and more that was never sent")
        for page in (dan, namesake):
            page.context.set_offline(True)
        stored = {
            name: {
                "cookies": {each["name"]: each["value"] for each in page.context.cookies()},
                "local": page.evaluate("({...localStorage})"),
                "session": page.evaluate("({...sessionStorage})"),
            }
            for name, page in zip(
                ("teacher", "ana", "namesake", "dan", "stefan", "guest"),
                (teacher, ana, namesake, dan, stefan, guest),
                strict=True,
            )
        }
        server.process.send_signal(signal.SIGKILL)
        server.process.wait()
        shutil.copytree(server.data, server.data.with_name("copy"))
    return stored, shown


def main(folder):
    expect.set_options(timeout=30_000)
    files = {}
    with tempfile.TemporaryDirectory() as work, sync_playwright() as playwright:
        browser = launch_chromium(playwright)

        def visit(path, server, **options):
            page = Visitor(browser, server, **options).page
            page.goto(path)
            return page

        with LiveServer(Path(work) / "data") as server:
            stored, shown = use(visit, server, files)
        folder.mkdir(exist_ok=True)
        shutil.make_archive(folder / "data", "zip", Path(work) / "copy")
    for name, value in {"browsers": stored, "shown": shown}.items():
        files[f"{name}.json"] = json.dumps(value, ensure_ascii=False).encode()
    for name, content in files.items():
        (folder / name).write_bytes(content)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
