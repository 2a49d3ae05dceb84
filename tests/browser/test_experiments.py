import csv
import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from hopfield_lab.core.experiments import EXPERIMENTS, run_experiment
from hopfield_lab.core.patterns import to_bits
from hopfield_lab.webapp.web.i18n import catalogue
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


def downloaded(page, button):
    with page.expect_download() as download:
        button.click()
    return download.value.path()


def csv_of(page, figure, delimiter=","):
    path = downloaded(page, figure.get_by_role("button", name="CSV"))
    with path.open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


# For each figure of lines: its columns for x, for a measured y, and for a dashed y.
LINES = {
    "noise": [("noise", "share", "")] * 2,
    "capacity": [("load", y, f"theory_{y}") for y in ("stable", "overlap", "share", "error")],
    "temperature": [("temperature", "overlap", "theory")] * 2,
    "landscape": [None, ("flips", "energy", "")],
}


def as_read(text):
    """A number in a figure's table, give or take its rounding."""
    scale = 100 if text.endswith("%") else 1
    return pytest.approx(float(text.strip("%").replace("−", "-")) / scale, abs=0.006)


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_a_figures_csv_holds_every_point_that_it_plots(visit, name):
    more = {"sweeps": 10} if name == "temperature" else {}
    page = finished(visit(address(name, **more)))
    expected = run_experiment(name, **SMALL[name] | more).rows
    for figure, line in zip(page.locator("figure").all(), LINES.get(name, [None]), strict=True):
        rows = csv_of(page, figure)
        if line is None:
            assert [(row["trials"], row.get("count", "")) for row in rows] == [
                (str(row["trials"] or ""), str(row.get("count", ""))) for row in expected
            ]
            continue
        x, y, dashed = line
        plotted = figure.locator("tbody tr").evaluate_all(
            "rows => rows.map(row => [...row.cells].slice(0, 3).map(cell => cell.textContent))"
        )
        assert len(plotted) > 5
        assert [(row["series"], float(row[x]), float(row[y] or row[dashed])) for row in rows] == [
            (series, as_read(across), as_read(up)) for series, across, up in plotted
        ]


def test_the_csv_obeys_the_excel_setting_after_a_reload_too(visit):
    page = finished(visit(address("noise")))
    assert csv_of(page, page.locator("figure").last)[-1]["series"] == "All patterns"
    page.get_by_label("My Excel").check()
    page.reload()
    expect(finished(page).get_by_label("My Excel")).to_be_checked()
    assert csv_of(page, page.locator("figure").last, ";")[-1]["noise"] == "0,5"


def test_an_image_is_headed_with_the_sets_title_and_the_rules_that_it_shows(visit):
    page = finished(visit(address("noise", patterns="prose", rule="storkey")))
    page.evaluate("""() => {
      const { fillText } = CanvasRenderingContext2D.prototype;
      window.written = [];
      CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) {
        written.push(text);
        fillText.call(this, text, ...rest);
      };
    }""")
    for button in page.get_by_role("button", name="Image").all():
        downloaded(page, button)
    assert page.evaluate("written") == [
        "The rules compared",
        "The eight in the lab's text · Storkey, Dense",
        "576 trials · Seed 1",
        "Recall against noise",
        "The eight in the lab's text · Storkey",
        "288 trials · Seed 1",
    ]


def test_a_link_shows_the_same_whatever_was_done_since(visit):
    page = finished(visit(address("landscape", seed=3)))
    link, table = page.url, page.locator("figure table").all_text_contents()
    page.get_by_label("Learning rule").select_option("dense")
    expect(page).to_have_url(re.compile("rule=dense"))
    page.goto("/?start=4&pmax1=0.7&seed=5")
    wait_for_lab(page).get_by_role("link", name="Experiments").click()
    expect(page.get_by_text("The line is your run from the lab")).to_be_visible()
    page.goto(link)
    assert finished(page).locator("figure table").all_text_contents() == table
    assert page.url == link


def test_a_refusal_uses_the_fields_label_unit_and_language(visit):
    page = finished(visit(address("noise", lang="ro")))
    page.get_by_text("Reglează experimentul").click()
    label = catalogue("ro")["Most noise"] + " (%)"
    page.get_by_label(label).fill("150,5")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_have_text(
        f"{label} trebuie să fie un număr între 1 și 100, nu 150,5."
    )


def test_downloads_and_the_link_carry_the_same_numbers(visit):
    page = finished(visit(address("confusion"), color_scheme="dark"))
    counts = [int(row["count"]) for row in csv_of(page, page)]
    assert counts == [
        row["count"] for row in run_experiment("confusion", **SMALL["confusion"]).rows
    ]

    with Image.open(downloaded(page, page.get_by_role("button", name="Image"))) as image:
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
    expect(page.get_by_role("alert")).to_contain_text("fit with Trials for each point set to")
    field.fill("10")
    field.press("Enter")
    expect(page.get_by_text("880 trials", exact=True)).to_be_visible()


def test_the_focus_outlasts_cancel_and_the_experiments_end(visit):
    page = visit("/experiments?trials=4000&seed=77")
    page.get_by_role("button", name="Cancel").press("Enter")
    expect(page.get_by_role("button", name="Run again")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("#result").get_by_role("button", name="Share")).to_be_focused()


def test_share_and_trials_answer_when_the_link_goes_silent(visit, own_server):
    page = finished(visit("/experiments?trials=5", on=own_server))
    page.route(re.compile("/experiments/(share|trials)"), lambda route: None)
    page.get_by_role("button", name="Share").click()
    own_server.kill()
    expect(page.locator("dialog .problem")).to_have_text("The server cannot be reached.")
    page.keyboard.press("Escape")
    page.locator(".mark").first.dispatch_event("click")
    expect(page.locator("dialog .problem")).to_have_text("The server cannot be reached.")


def test_an_experiment_goes_on_after_the_server_restarts(visit, own_server):
    page = visit("/experiments?trials=5000", on=own_server)
    expect(page.locator(".mark").first).to_be_attached()
    own_server.kill()
    own_server.start()
    expect(page.get_by_text("440,000 trials", exact=True)).to_be_visible()
