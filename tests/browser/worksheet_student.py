"""A student who does the built-in worksheet with nothing but what the page shows."""

import random
import re
import statistics

from playwright.sync_api import expect

from tests.browser.visitor import canvas_bits, click_cell, wait_for_lab


def as_number(text):
    return float(text.strip(" %").replace("−", "-").replace(",", "."))


class Student:
    """Open the page with reduced motion, so that the canvas can be read."""

    def __init__(self, page, decimal="."):
        self.page, self.decimal = wait_for_lab(page), decimal

    def do(self, number):
        self.turn_to(number)
        TASKS[number - 1](self)
        status = "unmarked" if number == 12 else "done"
        expect(self.page.locator(".task-list [aria-current]")).to_contain_class(status)

    def turn_to(self, number):
        self.page.locator(f'.task-list [aria-label^="{number}."]').click()
        expect(self.page.locator("#task-title")).to_contain_text(f"{number}.")
        self.settle()

    def settle(self):
        """Wait until every request made so far has been answered and drawn."""
        self.page.evaluate(
            """async () => {
              const entry = document.querySelector("script[type=module]").src;
              const { request } = await import(new URL("../shared/socket.js", entry));
              for (const _ of [1, 2, 3]) await request("snapshot");
              for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
            }"""
        )
        wait_for_lab(self.page)

    def text(self, selector):
        return self.page.locator(selector).inner_text()

    def type(self, name, value):
        self.page.fill(f"#answer [name={name}]", f"{value:.2f}".replace(".", self.decimal))

    def hand_in(self):
        """Returns whether it was right."""
        self.page.click("#hand-in")
        self.settle()
        return self.page.locator("#feedback .success").count() == 1

    def run(self):
        """Run to the end, at once. Returns the kind of verdict."""
        self.page.locator("#playback input[type=range]").last.fill("8")
        self.page.click("#run")
        self.settle()
        kind = self.page.locator("[data-verdict]").get_attribute("data-verdict")
        self.settle()
        return kind

    def set_noise(self, percent):
        for slider in self.page.locator("#noise input[type=range]").all():
            slider.fill(str(percent))
            self.settle()

    def click(self, cells, shape=(12, 10)):
        self.page.locator("#grid").scroll_into_view_if_needed()
        for cell in cells:
            click_cell(self.page, cell, shape)
        self.settle()

    def reset(self):
        self.page.locator("#answer button.quiet").click()
        self.settle()

    def table(self):
        rows = self.page.locator("table.given tbody tr").all()
        return [list(map(as_number, row.locator("td").all_inner_texts())) for row in rows]

    def measure(self, noise):
        self.page.locator("#measuring input[type=range]").fill(str(noise))
        self.page.click("#measure")
        self.settle()

    def measurements(self):
        lines = self.page.locator(".measurements li").all_inner_texts()
        return [list(map(as_number, re.findall(r"[\d.,]+%", line))) for line in lines]


def weight(student):
    i, j = (int(each) - 1 for each in re.findall(r"\d", student.text("#answer label")))
    rows = student.table()
    student.page.fill("[name=weight]", f"{sum(row[i] * row[j] for row in rows):.0f}/{len(rows[0])}")
    assert student.hand_in()


def net_input(student):
    state, *weights = student.table()
    for neuron, row in enumerate(weights):
        net = round(sum(w * y for w, y in zip(row, state, strict=True)), 6)
        state[neuron] = state[neuron] if net == 0 else 1 if net > 0 else -1
        student.type(f"net{neuron + 1}", net)
        student.page.check(f'[name=next{neuron + 1}][value="{state[neuron]:.0f}"]')
    assert student.hand_in()
    for _ in weights:
        student.page.locator(".playback button").last.click()
        student.settle()
    assert canvas_bits(student.page, (1, 5)) == "".join("01"[y > 0] for y in state)
    expect(student.page.locator("#inspector .equations")).to_be_visible()


def recover(student):
    for character in student.page.locator("#characters button").all():
        character.click()
        student.settle()
        assert any(student.run() == "recalled" for _ in range(20))
        expect(character).to_contain_text("✓")


def energy(student):
    start = canvas_bits(student.page)
    for _ in range(5):
        student.page.locator(".playback button").nth(3).click()
    student.settle()
    student.type("before", as_number(student.text("#energy")))
    now = canvas_bits(student.page)
    student.click([cell for cell in range(120) if start[cell] != now[cell]])
    student.type("after", as_number(student.text("#energy")))
    student.page.get_by_label(re.compile("My change raised|mea a ridicat")).check()
    student.run()
    assert student.hand_in()


def half_noise(student):
    for noise in range(32, 75, 3):
        student.measure(noise)
    slope = [point for point in student.measurements() if 20 < point[1] < 80]
    line = statistics.linear_regression(*zip(*slope, strict=True))
    noise = (50 - line.intercept) / line.slope
    student.page.fill("[name=noise]", f"{noise:.0f}%")
    assert student.hand_in()


def which_noise(student):
    noise = re.search(r"(\d+)%", student.text(".instructions"))[1]
    for series in ("ink", "background"):
        student.page.select_option("#measuring select", series)
        student.measure(noise)
    (_, ink), (_, background) = student.measurements()
    student.type("ink", ink / 100)
    student.type("background", background / 100)
    student.page.check(f"[name=worse][value={'ink' if ink < background else 'background'}]")
    assert student.hand_in()


def inverse(student):
    student.set_noise(85)
    assert any(student.run() == "inverse" and student.hand_in() for _ in range(20))


def spurious(student):
    student.set_noise(50)
    assert any(student.run() in ("spurious", "mixture") for _ in range(60))
    assert student.hand_in()


def morph(student):
    most = int(re.findall(r"\d+", student.page.locator(".instructions li").nth(1).inner_text())[0])
    crosses = student.page.locator(".target .marks").get_attribute("d")
    cells = [int(row) * 10 + int(col) for col, row in re.findall(r"M(\d+)\.22 (\d+)", crosses)]
    given = int(re.findall(r"\d+", student.text("#clicks"))[0])
    for attempt in range(40):
        student.click(random.Random(attempt).sample(cells, most - given))
        expect(student.page.locator("#clicks")).to_contain_text(str(most))
        student.run()
        if student.hand_in():
            return
        student.reset()


def overload(student):
    page = student.page
    while not page.locator("#memories .memories .bad").count():
        page.locator("#switches [aria-pressed=false]").first.click()
        student.settle()
    page.locator("#memories .memories button:has(.bad)").first.click()
    student.run()
    assert student.hand_in()
    page.select_option("#task select", "projection")
    student.settle()
    student.run()
    assert student.hand_in()


def cycle(student):
    for start in range(64):
        wanted, shown = f"{start:06b}", canvas_bits(student.page, (2, 3))
        student.click([cell for cell in range(6) if wanted[cell] != shown[cell]], (2, 3))
        if student.run() == "cycle":
            break
    assert student.hand_in()


CONCLUSIONS = "Rețeaua coboară în cea mai apropiată vale.\n<b>Alike</b> letters break Hebb’s rule."


def writing(student):
    student.page.fill("#answer textarea", CONCLUSIONS)
    assert student.hand_in()


TASKS = [weight, net_input, recover, energy, half_noise, which_noise]
TASKS += [inverse, spurious, morph, overload, cycle, writing]
