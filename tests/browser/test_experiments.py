import csv
import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from hopfield_lab.core.experiments import EXPERIMENTS, run_experiment
from hopfield_lab.core.patterns import to_bits
from tests.browser.visitor import (
    PHONE,
    expect_canvas,
    wait_for_lab,
)
from tests.core.test_experiments import SMALL


def finished(page):
    expect(page.locator("#result")).to_have_attribute("aria-busy", "false")
    return page


def address(name, **more):
    fields = {"name": name, **SMALL[name], **more}
    return "/experiments?" + "&".join(f"{key}={value}" for key, value in fields.items())


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_each_experiment_draws_on_a_phone_and_lists_trials_by_keyboard(visit, name):
    page = finished(visit(address(name, lang="ro"), **PHONE))
    assert page.locator("figure table tbody tr").count() > 3
    page.locator(".mark[tabindex='0']").first.focus()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    expect(page.locator("dialog .trials a").first).to_be_visible()


def test_two_clicks_open_a_failure_in_the_lab_where_it_ends_the_same(visit):
    page = finished(visit("/experiments?pattern=3&trials=50&seed=4", reduced_motion="reduce"))
    result = run_experiment("noise", pattern="3", trials=50, seed=4)
    failure = next(result.trials(8, failed=True))
    page.get_by_role("button", name=re.compile("^“3”, 40%")).click()
    page.locator("dialog .trials a").first.click()
    expect_canvas(wait_for_lab(page), to_bits(failure.cue))
    page.get_by_role("button", name="Run", exact=True).click()
    expect_canvas(page, to_bits(failure.state))


def test_it_works_on_what_the_student_has_in_the_lab(visit):
    page = wait_for_lab(visit("/?patterns=prose&rule=storkey&start=5&pmax1=0.8&off=0"))
    page.get_by_role("link", name="Experiments").click()
    page.get_by_role("button", name="Landscape").click()
    expect(page.get_by_text("The line is your run from the lab")).to_be_visible()
    expect(page).to_have_url(re.compile("first=5.*patterns=prose&off=0&rule=storkey"))


def test_downloads_and_the_link_carry_the_same_numbers(visit):
    page = finished(visit(address("confusion"), color_scheme="dark"))
    with page.expect_download() as table:
        page.get_by_role("button", name="CSV").click()
    with table.value.path().open(encoding="utf-8-sig") as file:
        counts = [int(row["count"]) for row in csv.DictReader(file)]
    assert counts == [
        row["count"] for row in run_experiment("confusion", **SMALL["confusion"]).rows
    ]

    with page.expect_download() as picture:
        page.get_by_role("button", name="Image").click()
    with Image.open(picture.value.path()) as image:
        assert image.width > 1500 and image.getpixel((0, 0))[:3] == (255, 255, 255)
        assert len(image.getcolors(10**6)) > 50

    page.get_by_role("button", name="Share").click()
    link = page.get_by_label("Link", exact=True).input_value()
    table = page.locator("figure table").text_content()
    assert finished(visit(link)).locator("figure table").text_content() == table


def test_a_long_one_fills_in_can_be_cancelled_and_a_longer_one_is_refused(visit):
    page = visit("/experiments?trials=40000")
    expect(page.locator(".mark").first).to_be_attached()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("button", name="Run again")).to_be_visible()
    page.get_by_text("Adjust this experiment").click()
    field = page.get_by_label("Trials for each point")
    field.fill("1000000")
    field.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("It would fit with trials set to")
    field.fill("10")
    field.press("Enter")
    expect(page.get_by_text("880 trials", exact=True)).to_be_visible()


def test_an_experiment_goes_on_after_the_server_restarts(visit, own_server):
    page = visit("/experiments?trials=5000", on=own_server)
    expect(page.locator(".mark").first).to_be_attached()
    own_server.kill()
    own_server.start()
    expect(page.get_by_text("440,000 trials", exact=True)).to_be_visible()
