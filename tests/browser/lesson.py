"""A teacher and the students who join, and what they do in their browsers."""

from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.browser.visitor import canvas_bits, until, wait_for_lab

TILE_BITS = """(name) => {
  const tile = [...document.querySelectorAll(".tile")].find((it) => it.innerText.includes(name));
  const ink = tile.querySelector(".picture path");
  const middle = (cell) => new DOMPoint((cell % 10) + 0.5, Math.floor(cell / 10) + 0.5);
  return ink && Array.from({ length: 120 }, (_, cell) => +ink.isPointInFill(middle(cell))).join("");
}"""


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def press(page, *names):
    for name in names:
        button(page, name).last.click()


def show(teacher, view):
    teacher.get_by_role("link", name=view, exact=True).click()


def tile(teacher, name):
    return teacher.locator(".tile", has_text=name)


def expect_tile(teacher, name, bits):
    until(teacher, f"([name, bits]) => ({TILE_BITS})(name) === bits", [name, bits])


def expect_bar(page, words):
    expect(page.locator("#class-bar")).to_contain_text(words)


def settle(page):
    expect(page.locator("[data-verdict]")).to_be_visible()
    return canvas_bits(page)


def run_at(page, speed):
    """`speed` counts along the slider: 0 is one flip a second, and 8 is instant."""
    page.get_by_role("slider", name="Speed").fill(str(speed))
    page.click("#run")


def flips_shown(page, at_least):
    until(page, "(n) => document.querySelector('#playback input').valueAsNumber >= n", at_least)


def private_link(teacher):
    expect(button(teacher, "Copy the link")).to_be_visible()
    assert "/enter/" not in teacher.content()
    press(teacher, "Show it, with a QR code")
    link = teacher.locator("dialog").last.get_by_label("Link", exact=True).input_value()
    press(teacher, "Close", "Close")
    return urlsplit(link).path


class Lesson:
    def __init__(self, visit, server):
        self.visit = lambda path, **options: visit(path, server, reduced_motion="reduce", **options)
        self.personal_codes = {}
        self.teacher = self.visit("/class/new")
        self.teacher.get_by_label("Class name").fill("Rețele <b>4</b>")
        press(self.teacher, "Create class")
        self.code = self.teacher.inner_text("#class-code")

    def come_back(self, name, **options):
        """The same student, in another browser."""
        page = self.visit(f"/c/{self.code}", **options)
        page.get_by_label("Your personal code").fill(self.personal_codes[name])
        press(page, "Back to my work", "Got it")
        return wait_for_lab(page)

    def join(self, name, **options):
        page = self.visit("/c", **options)
        page.get_by_label("Class code").fill(self.code.lower())
        press(page, "Continue")
        page.get_by_label("Your name").fill(name)
        press(page, "Join")
        expect_bar(page, name)
        self.personal_codes[name] = page.inner_text(".personal-code")
        page.locator(".new-code button").click()
        return wait_for_lab(page)


def another_tab(page, path=None):
    tab = page.context.new_page()
    tab.goto(path or page.url, referer=page.url)
    return wait_for_lab(tab)


def close_browser(page):
    """Close its tabs, and forget the cookies that do not outlast it. Returns a new, empty tab."""
    context = page.context
    lasting = [cookie for cookie in context.cookies() if cookie["expires"] > 0]
    for tab in context.pages:
        tab.close()
    context.clear_cookies()
    context.add_cookies(lasting)
    return context.new_page()
