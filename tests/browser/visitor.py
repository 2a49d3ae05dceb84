"""A person at a browser, who notices script errors and requests to other hosts."""

import os
import shutil
from pathlib import Path

from playwright.sync_api import expect

from hopfield_lab.webapp.web.hosts import local_name

# Like a class's http://192.168.… address, this is not a secure context.
HOST = local_name()
LAPTOP = {"viewport": {"width": 1366, "height": 768}}
PHONE = {
    "viewport": {"width": 390, "height": 780},
    "device_scale_factor": 2,
    "has_touch": True,
    "is_mobile": True,
}
AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]


def installed_chromium():
    names = ["chromium", "chromium-browser", "google-chrome", "chrome", "msedge"]
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


def launch_chromium(playwright):
    return playwright.chromium.launch(
        executable_path=installed_chromium(),
        args=[f"--host-resolver-rules=MAP {HOST} 127.0.0.1", "--no-proxy-server"],
    )


class Visitor:
    def __init__(self, browser, server, **options):
        self.problems = []
        base_url = f"http://{HOST}:{server.port}"
        self.context = browser.new_context(base_url=base_url, **{**LAPTOP, **options})
        self.context.on("weberror", lambda failure: self.problems.append(str(failure.error)))
        self.context.on("console", self._heard)
        self.context.on("request", self._asked)
        self.page = self.context.new_page()

    def _heard(self, message):
        # The browser itself logs refusals and lost connections, which tests cause on purpose.
        expected = ("Failed to load resource", "WebSocket connection to")
        if message.type == "error" and not message.text.startswith(expected):
            self.problems.append(message.text)

    def _asked(self, request):
        if not request.url.startswith((f"http://{HOST}:", "data:", "blob:")):
            self.problems.append(f"Request to another host: {request.url}")


def wait_for_lab(page):
    expect(page.locator("#lab")).to_have_attribute("aria-busy", "false")
    return page


READ_CANVAS = """([rows, cols]) => {
  const canvas = document.getElementById("grid");
  const side = canvas.width / cols;
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const darkTheme = getComputedStyle(document.body).color.match(/\\d+/)[0] > 128;
  return Array.from({ length: rows * cols }, (_, cell) => {
    const x = Math.floor((cell % cols + 0.27) * side);
    const y = Math.floor((Math.floor(cell / cols) + 0.27) * side);
    return Number(data[4 * (y * canvas.width + x)] < 128 !== darkTheme);
  }).join("");
}"""


def canvas_bits(page, shape=(12, 10)):
    """The state that the grid's pixels show. Use reduced motion, or a glow may hide a cell."""
    return page.evaluate(READ_CANVAS, shape)


def expect_canvas(page, bits, shape=(12, 10)):
    until(page, f"([shape, bits]) => ({READ_CANVAS})(shape) === bits", [shape, bits])


def until(page, condition, argument=None):
    """Like wait_for_function, which the content security policy forbids."""
    page.evaluate(
        f"""async (argument) => {{
          const deadline = performance.now() + 20000;
          while (!({condition})(argument)) {{
            if (performance.now() > deadline) throw new Error("The condition never held");
            await new Promise(requestAnimationFrame);
          }}
        }}""",
        argument,
    )


def cell_point(page, cell, shape=(12, 10)):
    box = page.locator("#grid").bounding_box()
    row, col = divmod(cell, shape[1])
    return (
        box["x"] + (col + 0.5) * box["width"] / shape[1],
        box["y"] + (row + 0.5) * box["height"] / shape[0],
    )


def click_cell(page, cell, shape=(12, 10)):
    page.mouse.click(*cell_point(page, cell, shape))


def accessibility_violations(page):
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text(encoding="utf-8") + "; 0")
    options = {"runOnly": WCAG, "resultTypes": ["violations"]}
    found = page.evaluate("async (options) => (await axe.run(options)).violations", options)
    return [(each["id"], node["target"]) for each in found for node in each["nodes"]]
