"""A lesson in Firefox and in WebKit, Safari's engine. `.ci/browsers` installs both."""

import os
from pathlib import Path
from shutil import which

import pytest
from selenium import webdriver
from selenium.common import StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from hopfield_lab.core import hinit
from hopfield_lab.core.patterns import to_bits
from tests.browser.visitor import HOST, READ_CANVAS

THREE = to_bits(hinit()[-1][3])


def firefox():
    if not (which("firefox") and which("geckodriver")):
        pytest.skip("Firefox and geckodriver are not installed")
    options = webdriver.FirefoxOptions()
    options.add_argument("--headless")
    options.set_preference("network.dns.localDomains", HOST)
    options.set_preference("network.proxy.type", 0)
    return webdriver.Firefox(options, webdriver.FirefoxService(which("geckodriver"))), HOST


def webkit():
    program = next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser"), None)
    if not (program and which("WebKitWebDriver") and os.environ.get("DISPLAY")):
        pytest.skip("WebKit's driver is not installed, or there is no display")
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(program)
    options.add_argument("--automation")
    environment = {**os.environ, "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
    service = webdriver.WebKitGTKService(which("WebKitWebDriver"), env=environment)
    return webdriver.WebKitGTK(options, service), "127.0.0.1"


class Window:
    def __init__(self, driver, address):
        self.driver, self.address = driver, address
        self.until = WebDriverWait(driver, 20, 0.05, [StaleElementReferenceException]).until

    def open(self, path):
        self.driver.get(self.address + path)

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def find(self, selector, text=""):
        def match(_):
            return next((each for each in self.all(selector) if text in self.text(each)), None)

        return self.until(match, f"No {selector} with “{text}”")

    def text(self, element):
        return element.get_property("textContent")

    def expect_canvas(self, bits):
        script = f"return ({READ_CANVAS})([12, 10])"
        self.until(lambda driver: driver.execute_script(script) == bits, f"Not drawn: {bits}")

    def click_cell(self, cell):
        grid, (row, col) = self.find("#grid"), divmod(cell, 10)
        x, y = grid.size["width"] * (col - 4.5) / 10, grid.size["height"] * (row - 5.5) / 12
        actions = webdriver.ActionChains(self.driver, duration=0)
        actions.move_to_element_with_offset(grid, round(x), round(y)).click().perform()


@pytest.fixture(params=[firefox, webkit])
def window(request, server):
    driver, host = request.param()
    with driver:
        driver.set_window_size(1280, 900)
        yield Window(driver, f"http://{host}:{server.port}")


def test_a_student_joins_draws_runs_and_answers(window, server):
    window.driver.get(f"{server.url}/class/new?lang=en")
    window.find("[name=name]").send_keys("Networks")
    window.find("form .primary").click()
    code = window.text(window.find("#class-code")).strip()
    window.driver.delete_all_cookies()

    window.open(f"/c/{code}?lang=en")
    window.find("[name=name]").send_keys("Ana")
    window.find("form .primary").click()
    window.find("#student-name", "Ana")
    window.find(".new-code button").click()
    window.find("#noise button", "Undamaged").click()
    window.expect_canvas(THREE)
    window.click_cell(55)
    window.expect_canvas(THREE[:55] + "10"[int(THREE[55])] + THREE[56:])
    window.find("#run").click()
    window.find(".verdict", "Recognised “3” after 1 flip")
    window.expect_canvas(THREE)

    window.find("#share-button").click()
    window.find("dialog button", "Copy").click()
    window.find("dialog .toasts", "Copied.")

    window.open(f"/c/{code}/worksheet")
    i, j = (int(each) - 1 for each in window.text(window.find("#answer label")) if each.isdigit())
    rows = [
        [
            float(window.text(cell).replace("−", "-"))
            for cell in row.find_elements(By.TAG_NAME, "td")
        ]
        for row in window.all("table.given tbody tr")
    ]
    total = sum(row[i] * row[j] for row in rows)
    window.find("[name=weight]").send_keys(f"{total:.0f}/{len(rows[0])}")
    window.find("#hand-in").click()
    assert "5 / 5 points" in window.text(window.find("#feedback .success"))
