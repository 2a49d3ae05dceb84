"""Whatever a student does next, the lab shows what is in force."""

import math
import re
from decimal import Decimal
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from hopfield_lab.core import perturb, recall, train
from hopfield_lab.core.patterns import to_bits
from hopfield_lab.webapp.web.static_files import version
from tests.browser.test_faults import servers_snapshot
from tests.browser.test_lab import (
    CLEAN,
    CUE,
    NOISY,
    STATES,
    THREE,
    Y,
    expect_verdict,
    inverted,
    press,
    set_speed,
)
from tests.browser.visitor import click_cell, expect_canvas, until, wait_for_lab
from tests.wire import Wire

SCRIPTS = f"/static/{version()}/js"


@pytest.fixture
def lab(visit):
    return lambda path, **options: wait_for_lab(visit(path, reduced_motion="reduce", **options))


class Link:
    """Stands between a page and its WebSocket, and can hold back what the server sends."""

    def __init__(self, visit, path):
        self.page, self.held = visit("/healthz", reduced_motion="reduce"), None
        self.page.clock.install()
        self.page.route_web_socket(re.compile(".*"), self._connect)
        self.page.goto(path)
        wait_for_lab(self.page)

    def _connect(self, to_page):
        self._to_page = to_page
        to_page.connect_to_server().on_message(self._pass_on)

    def _pass_on(self, message):
        if self.held is None:
            self._to_page.send(message)
        else:
            self.held.append(message)

    def hold(self):
        self.held = []

    def release(self):
        held, self.held = self.held, None
        for message in held:
            self._to_page.send(message)


def finish(page, words="after"):
    set_speed(page, 8)
    press(page, "Run")
    expect_verdict(page, words)


def test_a_link_opened_again_gives_its_own_run_and_coming_back_resumes(lab):
    page = lab(CLEAN)
    changed = inverted(THREE, 119)
    for leave_and_return in (
        page.reload,
        lambda: (page.goto("/theory"), page.go_back()),
        page.get_by_role("link", name="RO,").click,
    ):
        page.goto(CLEAN + "&lang=en")
        expect_canvas(wait_for_lab(page), THREE)
        click_cell(page, 119)
        expect_verdict(page, "1 wrong cell")
        leave_and_return()
        expect_canvas(wait_for_lab(page), changed)
    expect_verdict(page, "o celulă greșită")
    press(page, "Anulează")
    expect_canvas(page, THREE)
    click_cell(page, 119)
    expect_verdict(page, "o celulă greșită")
    page.goto(page.url)
    expect_verdict(page, "neperturbat")


def test_an_address_with_no_link_resumes_the_tabs_run(lab):
    page = lab("/")
    press(page, "Undamaged")
    expect_verdict(page, "undamaged")
    page.goto("/theory")
    page.get_by_role("link", name="Lab", exact=True).click()
    expect_verdict(page, "undamaged")


def test_a_cue_that_is_not_stored_is_judged_by_the_memory_that_it_reaches(lab):
    page = lab(NOISY + "&patterns=lab&rule=dense&off=7")
    page.get_by_role("button", name="9, not stored").click()
    expect_verdict(page, "“9” is a cue")
    expect_canvas(page, to_bits(Y[7]))
    run = recall(train(Y[:7], "dense"), Y[7], 1)
    (name,) = (name for name, bits in zip("012346.", Y, strict=False) if (bits == run.state).all())
    finish(page, f"Reached “{name}” after {len(run.flips)} flips")
    expect(page.locator(".verdict h2")).to_have_class("good")
    expect(page.locator("#outcome figcaption")).to_have_text(["Cue", "Result"])


def test_the_ending_and_the_reason_for_stopping_are_both_told(lab):
    page = lab(NOISY + "&max_sweeps=1")
    finish(page, "Recognised “3” after 30 flips")
    expect_verdict(page, "It ran out of sweeps")
    press(page, "Invert")
    press(page, "Run")
    expect_verdict(page, "the weights hold the negative")
    expect(page.locator("#outcome figcaption").last).to_contain_text("Result")


def test_a_click_in_mid_run_is_drawn_as_the_students_rise(lab):
    page = lab(NOISY)
    for seq in (1, 2, 3):
        press(page, "Forward one flip")
        expect_canvas(page, STATES[seq])
    cell = next(at for at in range(120) if STATES[0][at] == THREE[at])
    click_cell(page, cell)
    expect(page.locator(".energy-key")).to_contain_text("changed by hand")
    energy = page.inner_text("#energy")
    finish(page, "after 31 flips")

    def points(part):
        path = page.locator(f".energy .{part}").get_attribute("d")
        return [
            (pen, float(x), float(y)) for pen, x, y in re.findall(r"([ML])(\S+) ([\d.]+)", path)
        ]

    (_, x, low), (_, same_x, high) = points("by-hand")
    assert x == same_x and high < low
    own = points("past")
    assert all(y > before[2] for before, (pen, _, y) in pairwise(own[:-1]) if pen == "L")
    page.get_by_label("Flip 31 of 31").fill("3")
    expect(page.locator("#energy")).to_have_text(energy)


EQUATIONS = """async ([scripts, inspections]) => {
  const { render } = await import(`${scripts}/../vendor/lit-html.js`);
  const { equations } = await import(`${scripts}/shared/run/inspection.js`);
  return inspections.map((inspection) => {
    const place = document.createElement("div");
    render(equations(inspection, true), place);
    return place.textContent.replaceAll("−", "-").replace(/\\s+/g, " ");
  });
}"""


def test_every_inspected_line_can_be_checked(lab, server):
    wire, seen = Wire(server.url), []
    for setup in ({}, {"rule": "storkey", "threshold": -0.123}, {"rule": "exponential"}):
        wire.do("setup", start="3", seed=1, pmax1=0.6, pmax2=0.6, **setup)
        seen += [wire.do("inspect", neuron=neuron) for neuron in range(120)]
    wire.do("setup", start="3", seed=1, pmax1=0.6, pmax2=0.6, temperature=0.4)
    seen += [wire.do("inspect", neuron=neuron) for neuron in range(120)]
    wire.drop()
    for found, text in zip(seen, lab(CLEAN).evaluate(EQUATIONS, [SCRIPTS, seen]), strict=True):
        line = re.search(r"= ([\d.]+) - ([\d.]+) - \(?(-?[\d.]+)\)? ([=≈]) ([-+]?[\d.]+)", text)
        up, down, theta, net = map(Decimal, line.group(1, 2, 3, 5))
        half = Decimal("0.5").scaleb(net.as_tuple().exponent)
        assert abs(up - down - theta - net) <= (half if line[4] == "≈" else 0), text
        assert abs(float(net) - found["net"]) <= float(half) * 1.001, text
        if found["temperature"]:
            chance = 100 / (1 + math.exp(-2 * float(net) / 0.4))
            assert abs(int(re.search(r"net/0.4\) ≈ (\d+)%", text)[1]) - chance) < 0.6
            assert "→" not in text


def test_a_hot_run_fits_a_laptop_in_romanian(lab):
    page = lab(NOISY + "&temperature=1.95&max_sweeps=3&lang=ro")
    press(page, "Un neuron")
    click_cell(page, 5)
    expect(page.locator(".energy-key")).to_be_visible()
    page.get_by_label("Viteză").fill("8")
    page.click("#run")
    expect_verdict(page, "Oprit")
    expect(page.locator("#inspector")).to_contain_text("împotriva")
    assert page.locator(".results").evaluate("(all) => all.scrollHeight - all.clientHeight") == 0


def test_a_long_runs_controls_fit_a_small_phone_in_romanian(lab):
    address = NOISY + "&temperature=2&max_sweeps=200&lang=ro"
    page = lab(address, viewport={"width": 360, "height": 740})
    page.get_by_label("Viteză").fill("8")
    page.click("#run")
    expect_verdict(page, "Oprit")
    excess = "(all) => all.map((each) => each.scrollWidth - each.clientWidth)"
    assert page.locator("#run, .sliders .spread").evaluate_all(excess) == [0, 0, 0]
    scrubber, speed = (each.bounding_box() for each in page.locator(".sliders input").all())
    assert scrubber["x"] + scrubber["width"] < speed["x"]


def test_a_hot_run_past_its_log_keeps_its_start_and_totals(lab):
    page = lab(NOISY + "&temperature=2&max_sweeps=400")
    flips = len(recall(train(Y), CUE, 1, temperature=2, max_sweeps=400).flips)
    assert flips > 20_000
    finish(page, "sweep limit")
    expect(page.locator("#playback")).to_contain_text(f"Flip {flips:,} of {flips:,}")
    expect(page.locator("#outcome figcaption").nth(1)).to_contain_text("30 differ")
    press(page, "Share")
    expect(page.get_by_role("dialog")).to_contain_text("long run begin after flip 20,000")
    expect(page.get_by_label("Link", exact=True)).to_have_value(re.compile("^(?!.*checkpoint)http"))
    page.keyboard.press("Escape")
    press(page, "Back to the start")
    expect_canvas(page, STATES[0])


def test_the_last_speed_wins_however_late_the_answers_come(visit):
    link = Link(visit, NOISY + "&temperature=1&max_sweeps=100000")
    page = link.page
    link.hold()
    press(page, "Run")
    set_speed(page, 1)
    link.release()
    expect(page.locator("#run")).to_have_text("Pause")
    for stop in (2, 4, 5, 0):
        set_speed(page, stop)
    while (snapshot := servers_snapshot(page))["speed"] != 1 or not snapshot["playing"]:
        assert snapshot["time"] < 10_000
    expect(page.locator("#playback")).to_contain_text("1 flip/s")


def test_noise_set_while_offline_is_in_force_afterwards(lab, own_server):
    page = lab(CLEAN, on=own_server)
    own_server.kill()
    expect(page.locator("#connection")).to_contain_text("Offline")
    for label, value in (("Ink", "10"), ("Ink", "40"), ("Background", "20")):
        page.get_by_label(label).fill(value)
    press(page, "Share")
    expect(page.locator("#toasts")).to_contain_text("cannot be reached")
    press(page, "Trials 0")
    press(page, "Close")
    own_server.start()
    expect_canvas(page, to_bits(perturb(Y[3], 0.6, 0.8, 1)))
    expect(page.get_by_label("Ink")).to_have_value("40")
    expect(page.get_by_label("Background")).to_have_value("20")
    press(page, "Share")
    expect(page.get_by_role("textbox", name="Link")).to_have_value(re.compile("pmax1=0.6"))


SLIDER = """async (scripts) => {
  const { render } = await import(`${scripts}/../vendor/lit-html.js`);
  const { sliderField } = await import(`${scripts}/shared/fields.js`);
  const slider = { label: "Refused", reading: "", value: 3, max: 9, set: async () => {} };
  render(sliderField(slider), document.getElementById("toasts"));
}"""


def test_a_slider_whose_change_is_refused_goes_back(lab):
    page = lab(CLEAN)
    page.evaluate(SLIDER, SCRIPTS)
    page.get_by_label("Refused").focus()
    page.keyboard.press("End")
    expect(page.get_by_label("Refused")).to_have_value("3")


def test_a_silent_link_says_so_and_is_not_dropped(visit):
    link = Link(visit, NOISY)
    page, run = link.page, servers_snapshot(link.page)["run"]
    link.hold()
    press(page, "Forward one flip")
    page.clock.fast_forward(10_000)
    assert "Offline" in page.inner_text("#connection")
    press(page, "Share")
    expect(page.locator("#toasts")).to_contain_text("cannot be reached")
    link.release()
    expect(page.locator("#connection")).to_be_empty()
    expect_canvas(page, STATES[1])
    assert servers_snapshot(page)["run"] == run


def test_undo_brings_back_the_clicks_that_a_noise_slider_replaced(lab):
    page = lab(NOISY)
    click_cell(page, 119)
    expect(page.locator("#noise")).to_contain_text("then changed by hand")
    page.get_by_label("Ink").focus()
    for _ in range(3):
        page.keyboard.press("ArrowRight")
    expect_canvas(page, to_bits(perturb(Y[3], 0.72, 0.75, 1)))
    expect(page.locator("#toasts")).to_contain_text("Undo brings back")
    page.keyboard.press("Control+z")
    expect_canvas(page, inverted(STATES[0], 119))
    expect(page.get_by_label("Ink")).to_have_value("25")


PARSE = """async ([scripts, texts, whole]) => {
  const { readingsOf } = await import(`${scripts}/shared/i18n.js`);
  return texts.map((text) => readingsOf(text, { whole }));
}"""


@pytest.mark.parametrize(("language", "own", "other"), [("en", ".", ","), ("ro", ",", ".")])
def test_typed_numbers(lab, language, own, other):
    page = lab(f"/?lang={language}")
    wholes = {"1,000": [1000], "1.000": [1000], "1 000": [1000], "2,5": [2.5], "1e3": [1000]}
    numbers = {
        **{text: [] for text in ("", "0x10", "Infinity", "1,2,3", "1,000,5", "1,000.000,000")},
        **{"0,750": [0.75], "0.750": [0.75], " −,5 ": [-0.5], "1000,500": [1000.5]},
        **{"1,000,000": [10**6], "1,000.5": [1000.5], "-1.000,5": [-1000.5]},
        **{f"1{own}500": [1.5], f"1{other}500": [1.5, 1500]},
    }
    for whole, cases in ((True, wholes), (False, numbers)):
        assert page.evaluate(PARSE, [SCRIPTS, list(cases), whole]) == list(cases.values())


def test_a_thousand_is_a_thousand_or_is_queried(lab):
    page = lab(CLEAN)
    page.locator("[name=it]").fill("1,000")
    press(page, "Call")
    page.locator("#network summary").click()
    expect(page.get_by_label("Sweep limit (it)")).to_have_value("1000")
    page.get_by_label("Threshold θ").fill("1,500")
    page.keyboard.press("Enter")
    expect(page.locator("#toasts")).to_contain_text("1,500 could mean 1.5 or 1500")
    expect(page.get_by_label("Threshold θ")).to_have_value("0")


def test_no_hint_points_to_a_hidden_control(lab):
    page = lab(CLEAN + "&hide=drawing.steps")
    expect_verdict(page, "Add some noise, then press Run.")
    expect(page.locator("#inspector")).to_contain_text("To pick one yourself, click it.")
    expect(page.locator("#grid-help")).not_to_contain_text("Space")
    page.goto(CLEAN + "&hide=noise.inspector")
    expect_verdict(page, "Change some cells, then press Run.")
    expect(page.locator("#grid-help")).not_to_contain_text("inspects")


def test_a_synchronous_run_moves_by_sweeps(lab):
    page = lab(NOISY + "&order=synchronous")
    expect(page.get_by_role("button", name="One neuron")).to_be_hidden()
    press(page, "One sweep")
    expect(page.locator("#playback")).to_contain_text("sweep 1")
    after_one = servers_snapshot(page)["state"]
    finish(page)
    press(page, "Back to the start")
    expect_canvas(page, STATES[0])
    page.get_by_label("Flip 0 of").press("ArrowRight")
    expect_canvas(page, after_one)
    press(page, "Back one sweep")
    expect_canvas(page, STATES[0])


def test_one_neurons_step_outlasts_a_reload(lab):
    page = lab(CLEAN)
    press(page, "Run")
    expect_verdict(page, "Already stable")
    press(page, "Back to the start")
    expect_verdict(page, "undamaged")
    press(page, "One neuron")
    expect(page.locator("#inspector")).to_contain_text("so it stays")
    shown = page.inner_text("#inspector")
    page.reload()
    expect(page.locator("#inspector")).to_have_text(shown, use_inner_text=True)
    expect_verdict(page, "Paused")


def test_the_hrec_form_shows_the_run_that_plays(lab):
    page = lab(NOISY)
    page.locator("[name=pmax1]").fill("0.5")
    finish(page)
    expect(page.locator("[name=pmax1]")).to_have_value("0.75")


def test_another_order_keeps_the_focus_and_the_noise(lab):
    page = lab(NOISY)
    finish(page)
    again = page.get_by_role("button", name="Same input, another order")
    again.focus()
    for seed in (2, 3):
        page.keyboard.press("Enter")
        expect(page.locator("#outcome")).to_contain_text(f"Seed {seed} set")
        expect(page.locator("[data-verdict]")).to_be_visible()
        expect(again).to_be_focused()
    snapshot = servers_snapshot(page)
    ask = "async ([path, recipe]) => (await import(path)).damageOf(recipe)"
    assert page.evaluate(ask, [f"{SCRIPTS}/shared/run/recipe.js", snapshot]) == "rerun"
    assert snapshot["cue"] == STATES[0]


def test_a_restore_waits_quietly_for_a_paused_class_to_go_on(visit):
    page, refusals = visit("/healthz", reduced_motion="reduce"), []
    paused = '[{"ok":false,"error":{"code":"paused","message":"Paused."}}]'

    def connect(to_page):
        server = to_page.connect_to_server()

        def pass_on(message):
            if '"seed":77' in message and len(refusals) < 2:
                refusals.append(message)
                to_page.send(f"43{message[2 : message.index('[')]}{paused}")
            else:
                server.send(message)

        to_page.on_message(pass_on)

    page.route_web_socket(re.compile(".*"), connect)
    page.goto(CLEAN)
    deliver = """async (path) => {
      const session = new (await import(path)).Session(() => []);
      return session.deliver("restore", { setup: { start: "4", seed: 77 } });
    }"""
    assert page.evaluate(deliver, f"{SCRIPTS}/shared/run/session.js")["setup"]["seed"] == 77
    assert (len(refusals), page.inner_text("#toasts")) == (2, "")


EDITS_START = """
import { Lab } from "../shared/lab.js";
import { mountPanels } from "./panels.js";
mountPanels(new Lab({ editsStart: true }));
"""


def test_a_lab_can_keep_every_click_for_the_start(visit):
    page = visit("/healthz", reduced_motion="reduce")
    page.route(
        "**/lab/main.js",
        lambda route: route.fulfill(body=EDITS_START, content_type="text/javascript"),
    )
    page.goto(CLEAN)
    click_cell(wait_for_lab(page), 0)
    finish(page, "after 1 flip")
    click_cell(page, 1)
    expect_verdict(page, "with 2 wrong cells")
    press(page, "Forward one flip")
    until(page, "() => /Flip 1/.test(document.getElementById('playback').textContent)")
    click_cell(page, 0)
    expect_verdict(page, "with 1 wrong cell")
    expect_canvas(page, inverted(THREE, 1))
