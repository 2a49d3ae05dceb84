"""Retake the manual's screenshots: python -m scripts.screenshots

It starts a server on loopback, and plays a short lesson in Chromium.
"""

import io
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Browser, Page, expect, sync_playwright

from tests.browser.lesson import flips_shown, press, run_at, settle, show
from tests.browser.visitor import installed_chromium, wait_for_lab
from tests.browser.worksheet_student import Student
from tests.live import LiveServer

IMAGES = Path(__file__).parents[1] / "docs" / "images"
HOST = "lab.example"
PASSPHRASE = "screenshots"
RUNS = [("3", 0.75), ("6", 0.6), ("2", 0.8), ("9", 0.5), ("4", 0.7), ("1", 0.1), ("0", 0.55)]
"""Each student's character and pmax."""


def save(name: str, page: Page, part: str | None = None) -> None:
    page.mouse.move(0, 0)
    shot = (page.locator(part).last if part else page).screenshot(animations="disabled")
    image = Image.open(io.BytesIO(shot)).convert("RGB")
    image.quantize(128, Image.Quantize.FASTOCTREE).save(IMAGES / f"{name}.png", optimize=True)


def visit(browser: Browser, path: str, height: int = 560) -> Page:
    """A page in a browser profile of its own."""
    page = browser.new_page(
        base_url=f"http://{HOST}",
        viewport={"width": 1280, "height": height},
        reduced_motion="reduce",
    )
    page.goto(path)
    return page


def noisy(start: str, pmax: float, seed: int = 1) -> str:
    return f"?start={start}&pmax1={pmax}&pmax2={pmax}&seed={seed}"


def without_a_class(browser: Browser) -> None:
    page = wait_for_lab(visit(browser, "/" + noisy("3", 0.75), height=790))
    for flips in range(1, 13):
        press(page, "Forward one flip")
        flips_shown(page, flips)
    save("lab", page)
    press(page, "Edit or import…")
    expect(page.get_by_role("button", name="New set…")).to_be_visible()
    save("editor", page, "dialog[open]")
    page.goto("/experiments")
    expect(page.locator("[aria-busy=false] svg .band").first).to_be_visible()
    save("experiment", page)
    page.close()


def join(browser: Browser, code: str, number: int) -> Page:
    page = visit(browser, f"/c/{code}")
    page.get_by_label("Your name").fill(f"Student {number}")
    press(page, "Join")
    page.locator(".new-code button").click()
    return wait_for_lab(page)


def with_a_class(browser: Browser) -> None:
    teacher = visit(browser, "/class/new", height=690)
    teacher.get_by_label("Class name").fill("Neural networks, lab 4")
    teacher.get_by_label("Passphrase").fill(PASSPHRASE)
    press(teacher, "Create class")
    code = teacher.inner_text("#class-code")
    students = [join(browser, code, number + 1) for number in range(len(RUNS))]
    for seed, (page, run) in enumerate(zip(students, RUNS, strict=True)):
        page.goto(f"/c/{code}" + noisy(*run, seed))
        run_at(wait_for_lab(page), 8)
        settle(page)
    expect(teacher.locator(".tile", has_text="Not run yet")).to_have_count(0)
    save("wall", teacher)

    for pmax in (0.5, 0.6, 0.65, 0.7, 0.75):
        teacher.goto(f"/c/{code}/teacher" + noisy("3", pmax))
        press(wait_for_lab(teacher), "Send to everyone")
        save("send", teacher, "dialog[open]")
        press(teacher, "Send")
        for page in students:
            expect(page.locator("[data-verdict]")).to_have_count(0)
            run_at(page, 8)
            settle(page)
    show(teacher, "Results")
    expect(teacher.locator(".pooled .band")).to_have_count(1)
    expect(teacher.get_by_text("Sent. Those who come later")).to_be_hidden()
    save("results", teacher)

    for number, page in enumerate(students[:4]):
        page.goto(f"/c/{code}/worksheet")
        student = Student(page)
        for task in range(1, 4 - number):
            student.do(task)
    save("worksheet", students[3])
    teacher.set_viewport_size({"width": 1280, "height": 730})
    teacher.goto(f"/c/{code}/teacher/worksheet")
    expect(teacher.locator(".marks tbody tr")).to_have_count(len(RUNS))
    save("marks", teacher)


def main() -> None:
    expect.set_options(timeout=30_000)
    options = ["--host", "127.0.0.1", "--public-url", f"http://{HOST}", "--passphrase", PASSPHRASE]
    with (
        tempfile.TemporaryDirectory() as folder,
        LiveServer(Path(folder) / "data", *options) as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(
            executable_path=installed_chromium(),
            args=[f"--host-resolver-rules=MAP {HOST} 127.0.0.1:{server.port}", "--no-proxy-server"],
        )
        without_a_class(browser)
        with_a_class(browser)


if __name__ == "__main__":
    main()
