import re

import pytest
from playwright.sync_api import expect

from hopfield_lab.core import perturb, preset
from hopfield_lab.webapp.features.theory.figures import figures
from tests.browser.visitor import canvas_bits, until, wait_for_lab


def figure(page, name):
    return page.locator(f"[data-figure={name}]")


def press(place, name):
    place.get_by_role("button", name=name, exact=True).click()


def test_figures_take_turns_and_keep_their_runs(visit):
    page = visit("/theory")
    memory, order = figure(page, "memory"), figure(page, "order")
    press(memory, "Run")
    expect(memory.get_by_role("status")).to_contain_text("Recognised “6”")
    press(order, "Run")
    expect(order.get_by_role("status")).to_have_text("A two-cycle")
    expect(memory.get_by_role("status")).to_contain_text("Recognised “6”")
    memory.locator("canvas").click()
    press(memory, "Run")
    expect(memory.get_by_role("status")).to_have_text("Recognised “6” after 1 flip")


def test_equations_and_the_diagram_work_by_keyboard_in_romanian(visit):
    page = visit("/theory?lang=ro")
    neuron = figure(page, "architecture").get_by_role("button", name="Neuronul 1")
    neuron.press("Space")
    expect(neuron).to_have_attribute("aria-pressed", "true")
    equations = figure(page, "equations")
    equations.get_by_role("button", name="Un neuron").press("Enter")
    expect(equations.locator(".equations")).to_contain_text("y ← f(net)")


@pytest.mark.parametrize("name", ["hebb", "equations"])
def test_the_lab_opens_with_the_cells_that_were_clicked(visit, name):
    page = visit("/theory", reduced_motion="reduce")
    place = figure(page, name)
    link = place.get_by_role("link", name="Open in the lab")
    untouched = link.get_attribute("href")
    if name == "equations":
        press(place, "One neuron")
        expect(place.get_by_role("status")).to_have_text("Paused")
    lab = wait_for_lab(visit(untouched, reduced_motion="reduce"))
    start = canvas_bits(lab)
    place.locator("canvas").press("Space")
    expect(link).not_to_have_attribute("href", untouched)
    clicked = link.get_attribute("href")
    press(figure(page, "memory"), "Run")
    expect(figure(page, "memory").get_by_role("status")).to_contain_text("Recognised")
    link.click()
    shown = canvas_bits(wait_for_lab(page))
    assert shown[0] != start[0] and f"cue={shown}" in clicked
    assert ("off=1.2.3.4.5.6.7" in page.url) == (name == "hebb")


def test_no_control_drops_the_focus(visit):
    page = visit("/theory")
    for name in figures():
        place = figure(page, name)
        expect(place.get_by_role("status")).to_have_text("Ready")
        for control in place.locator("button, canvas, [role=button]").all():
            control.press("Enter")
            # Each press is followed by another figure's, which takes the run from this one.
            other = figure(page, "order" if name == "architecture" else "architecture")
            neuron = other.get_by_role("button", name="Neuron 1")
            was = neuron.get_attribute("aria-pressed")
            neuron.dispatch_event("click")
            expect(neuron).not_to_have_attribute("aria-pressed", was)
            expect(control).to_be_focused()


def test_a_click_in_mid_run_is_drawn_as_the_students_rise(visit):
    page = visit("/theory")
    energy = figure(page, "energy")
    press(energy, "Run")
    # Pause in the frame in which the first flip shows, so that the run cannot end first.
    until(
        page,
        """() => {
          const place = document.querySelector("[data-figure=energy]");
          const moved = place.querySelector(".past").getAttribute("d").split("L").length > 3;
          if (moved) place.querySelector(".primary").click();
          return moved;
        }""",
    )
    expect(energy.get_by_role("status")).to_have_text("Paused")
    setup = figures()["energy"].choices[""]
    original = preset("lab").cells[-1].ravel()
    cell = int((perturb(original, setup.pmax1, setup.pmax2, setup.seed) == original).argmax())
    for _ in range(cell):
        energy.locator("canvas").press("ArrowRight")
    energy.locator("canvas").press("Space")
    expect(energy.get_by_text("changed by hand")).to_be_visible()
    press(energy, "Run")
    expect(energy.get_by_role("status")).to_contain_text("Recognised “9”")
    press(figure(page, "order"), "Run")
    expect(figure(page, "order").get_by_role("status")).to_have_text("A two-cycle")
    rise = energy.locator(".by-hand").get_attribute("d")
    x, y, then_x, then_y = map(float, re.findall(r"[\d.]+", rise))
    assert then_x == x and then_y < y
