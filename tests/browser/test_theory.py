from playwright.sync_api import expect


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
