import csv
import re

import pytest
from playwright.sync_api import expect

from hopfield_lab.core import hinit, perturb, recall, train
from hopfield_lab.core.patterns import to_bits
from tests.browser.visitor import (
    PHONE,
    READ_CANVAS,
    canvas_bits,
    cell_point,
    click_cell,
    expect_canvas,
    until,
    wait_for_lab,
)

Y = hinit()[-1]
THREE = to_bits(Y[3])
CUE = perturb(Y[3], 0.75, 0.75, 1)
NOISY = "/?start=3&seed=1&pmax1=0.75&pmax2=0.75"
CLEAN = "/?start=3&seed=1"


def states_of_the_run():
    state = CUE.flatten()
    states = [to_bits(state)]
    for neuron in recall(train(Y), CUE, 1).flips:
        state[neuron] *= -1
        states.append(to_bits(state))
    return states


STATES = states_of_the_run()


@pytest.fixture
def lab(visit):
    return lambda path, **options: wait_for_lab(visit(path, reduced_motion="reduce", **options))


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def set_speed(page, stop):
    page.get_by_label("Speed").fill(str(stop))


def expect_verdict(page, text):
    expect(page.locator(".verdict")).to_contain_text(text)


def inverted(bits, *cells):
    return "".join("10"[int(bit)] if at in cells else bit for at, bit in enumerate(bits))


def test_the_canvas_passes_through_the_run_and_another_browser_is_undisturbed(lab):
    page, other = lab(NOISY), lab(NOISY)
    page.evaluate(f"""() => {{
      window.seen = [];
      (function watch() {{
        const bits = ({READ_CANVAS})([12, 10]);
        if (bits !== seen.at(-1)) seen.push(bits);
        requestAnimationFrame(watch);
      }})();
    }}""")
    press(page, "Run")
    expect_verdict(page, "Recognised “3” after 30 flips")
    expect_canvas(page, THREE)
    places = [STATES.index(bits) for bits in page.evaluate("seen")]
    assert places == sorted(places)
    assert len(places) > 10
    assert canvas_bits(other) == STATES[0]


def test_it_opens_damaged_and_fits_a_laptop_without_scrolling(lab):
    page = lab("/")
    expect_verdict(page, "wrong cells")
    set_speed(page, 8)
    press(page, "Run")
    expect(page.locator(".equations")).to_be_visible()
    overflowing = "all => all.filter((each) => each.scrollHeight > each.clientHeight).length"
    assert page.locator("html, .column").evaluate_all(overflowing) == 0


def test_click_drag_keyboard_and_undo(lab):
    page = lab(CLEAN)
    click_cell(page, 119)
    expect_verdict(page, "with 1 wrong cell")
    page.mouse.move(*cell_point(page, 0))
    page.mouse.down()
    page.mouse.move(*cell_point(page, 4))
    page.mouse.up()
    expect_verdict(page, "with 6 wrong cells")
    for key in ("ArrowDown", "ArrowDown", "Home", "Space"):
        page.keyboard.press(key)
    expect(page.locator("#grid-voice")).to_have_text("row 3, column 1, ink")
    expect_verdict(page, "with 7 wrong cells")
    page.keyboard.press("Control+z")
    expect_canvas(page, inverted(THREE, 119, 0, 1, 2, 3, 4))
    press(page, "Undo")
    expect_canvas(page, inverted(THREE, 119))


def test_on_a_phone_the_grid_run_and_the_verdict_share_a_screen(lab):
    page = lab(CLEAN, **PHONE)
    page.touchscreen.tap(*cell_point(page, 55))
    page.get_by_role("button", name="Run", exact=True).tap()
    expect_verdict(page, "Recognised “3” after 1 flip")
    for part in ("#grid", "#run", ".verdict h2"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)


def test_sliders_and_quick_damage(lab):
    page = lab(CLEAN)
    page.get_by_label("Ink").fill("40")
    expect(page.locator("#noise")).to_contain_text("40% · pmax1 = 0.60")
    expect_canvas(page, to_bits(perturb(Y[3], 0.6, 1, 1)))
    press(page, "Undamaged")
    expect_canvas(page, THREE)
    press(page, "Cover half")
    expect_canvas(page, THREE[:60] + "0" * 60)
    press(page, "Clear")
    expect_canvas(page, "0" * 120)
    press(page, "Undamaged")
    expect_canvas(page, THREE)
    press(page, "Invert")
    press(page, "Run")
    expect_verdict(page, "Already stable, 0 flips")
    expect_verdict(page, "the weights hold the negative too")


def test_step_go_back_scrub_and_inspect(lab):
    page = lab(NOISY)
    for seq in (1, 2):
        press(page, "Forward one flip")
        expect_canvas(page, STATES[seq])
    press(page, "Back one flip")
    expect_canvas(page, STATES[1])
    expect(page.locator("#inspector")).to_contain_text("Neuron 45")
    expect(page.locator("#inspector")).to_contain_text("so it flipped")
    set_speed(page, 8)
    press(page, "Run")
    expect_verdict(page, "after 30 flips")
    page.get_by_label("Flip 30 of 30").fill("12")
    expect_canvas(page, STATES[12])
    press(page, "Inspect")
    click_cell(page, 56)
    net = train(Y).net_input([int(bit) * 2 - 1 for bit in STATES[12]])[56]
    expect(page.locator("#inspector")).to_contain_text("row 6, column 7")
    expect(page.locator(".equations")).to_contain_text(f"{net:+.2f}".replace("-", "−"))
    press(page, "Run")
    expect_verdict(page, "after 30 flips")


def test_one_neurons_update_can_be_seen_to_stay(lab):
    page = lab(CLEAN)
    press(page, "One neuron")
    expect(page.locator("#inspector")).to_contain_text("so it stays")


def test_a_click_during_a_run_and_its_shared_link(lab):
    page = lab(NOISY)
    set_speed(page, 1)
    press(page, "Run")
    expect(page.locator("#playback")).to_contain_text(re.compile("Flip [1-9]"))
    untouched = next(at for at in range(120) if STATES[0][at] == THREE[at])
    click_cell(page, untouched)
    expect(page.get_by_role("button", name="Undo")).to_be_enabled()
    expect(page.locator("#run")).to_have_text("Pause")
    set_speed(page, 8)
    expect_verdict(page, "after 31 flips")

    press(page, "Share")
    expect(page.get_by_role("dialog")).to_contain_text("works on this computer only")
    page.get_by_role("checkbox", name="Noise").uncheck()
    link = page.get_by_role("textbox", name="Link")
    expect(link).to_have_value(re.compile("hide=noise"))
    other = lab(link.input_value())
    expect(other.locator("#noise")).to_be_hidden()
    expect_canvas(other, STATES[0])
    press(other, "Run")
    expect_verdict(other, "after 31 flips")


def test_a_reload_and_a_change_of_language_keep_the_run(lab):
    page = lab(NOISY)
    for seq in (1, 2, 3):
        press(page, "Forward one flip")
        expect_canvas(page, STATES[seq])
    page.reload()
    expect_canvas(wait_for_lab(page), STATES[3])
    page.get_by_role("link", name="RO,").click()
    expect(page.locator("#playback")).to_contain_text("Comutarea 3 din 3")
    press(page, "Rulează")
    expect_verdict(page, "„3” recunoscut după 30 de comutări")
    expect(page.locator("#energy")).to_have_text("−56,27")


def test_a_restarted_server_resumes_the_run_and_clicks_made_offline(lab, own_server):
    playing, drawing = lab(NOISY, on=own_server), lab(CLEAN, on=own_server)
    set_speed(playing, 2)
    press(playing, "Run")
    expect(playing.locator("#playback")).to_contain_text(re.compile("Flip [1-9]"))
    own_server.kill()
    expect(drawing.locator("#connection")).to_contain_text("Offline")
    click_cell(drawing, 119)
    own_server.start()
    expect_verdict(playing, "Recognised “3” after 30 flips")
    expect_verdict(drawing, "with 1 wrong cell")
    expect(drawing.locator("#connection")).to_be_empty()


def test_it_works_where_websockets_are_blocked(visit):
    page = visit("/healthz")
    page.route_web_socket(re.compile(".*"), lambda socket: socket.close())
    page.goto(NOISY)
    press(wait_for_lab(page), "Run")
    expect_verdict(page, "after 30 flips")


def test_a_hidden_tab_pauses_and_goes_on_when_shown(lab):
    page = lab(NOISY)
    set_speed(page, 2)
    press(page, "Run")
    expect(page.locator("#run")).to_have_text("Pause")
    hide = """(value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
    }"""
    page.evaluate(hide, True)
    expect(page.locator("#run")).to_have_text("Run")
    page.evaluate(hide, False)
    expect_verdict(page, "after 30 flips")


def test_hrec_fills_the_table_of_trials(lab):
    page = lab(CLEAN)
    set_speed(page, 8)
    for name, value in {"pmax1": "0,9", "pmax2": "0.9", "n": "9"}.items():
        page.locator(f"[name={name}]").fill(value)
    press(page, "Call")
    expect(page.locator("#toasts")).to_contain_text("n must be a whole number from 1 to 8")
    page.locator("[name=n]").fill("8")
    press(page, "Call")
    expect_verdict(page, "“9”")
    press(page, "Trials 1")
    with page.expect_download() as saved:
        press(page, "Download CSV")
    (row,) = csv.DictReader(saved.value.path().read_text("utf-8-sig").splitlines())
    assert (row["pattern"], row["pmax1"], row["verdict"]) == ("9", "0.9", "recalled")
    assert (row["number"], row["trial"], row["self_connections"]) == ("1", "0", "False")
    press(page, "Close")
    page.get_by_role("button", name="0, a fixed point").click()
    press(page, "Trials 1")
    press(page, "Replay 1")
    expect_verdict(page, f"Recognised “9” after {row['flips']} flip")


def test_a_memory_that_is_not_held_is_explained_and_mended(lab):
    page = lab("/?patterns=alphabet&seed=1")
    press(page, "Why?")
    expect(page.get_by_role("dialog")).to_contain_text("crossed cells want to flip")
    press(page, "Use the rule “Projection”")
    expect(page.locator("#memories")).to_contain_text("Each is a fixed point")


def test_settings_are_checked_and_heat_can_be_cooled(lab):
    page = lab(CLEAN)
    page.locator("#network summary").click()
    limit = page.get_by_label("Sweep limit (it)")
    limit.fill("0")
    limit.press("Enter")
    expect(page.locator("#toasts")).to_contain_text("Sweep limit (it) must be a whole number")
    expect(limit).to_have_value("100")
    page.get_by_label("Temperature").fill("0.4")
    press(page, "Run")
    until(page, "() => /Flip [1-9]/.test(document.getElementById('playback').textContent)")
    set_speed(page, 4)
    press(page, "Cool to 0 over 20 sweeps")
    expect_verdict(page, "Recognised “3”")


def test_a_bad_link_says_why_and_opens_the_lab(lab):
    expect(lab("/?pmax1=75").locator("#toasts")).to_contain_text("pmax1")
    expect(lab("/?start=Z").locator("#toasts")).to_contain_text("start must be one of")


def test_a_slow_request_shows_progress(visit):
    page, held = visit("/healthz"), []
    page.route("**/patterns/lab.json", lambda route: held.append(route))
    page.goto(CLEAN)
    expect_verdict(page, "undamaged")
    expect(page.locator("#progress-bar")).to_be_visible()
    held[0].continue_()
    expect(wait_for_lab(page).locator("#progress-bar")).to_be_hidden()
