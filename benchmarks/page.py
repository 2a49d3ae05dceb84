"""The lab page in Chromium, on loopback.

A cold load is a new browser profile, timed from navigation until the lab is drawn. Its size is
everything transferred over HTTP, headers included. For a click, the canvas's pixels are read in
the first frame after the press.
"""

import statistics
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.browser.visitor import READ_CANVAS, Visitor, click_cell, launch_chromium, wait_for_lab
from tests.live import LiveServer

LOADS = 7
CLICKS = 40

NOTE_WHEN_READY = """new MutationObserver(() => {
  if (document.getElementById("lab")?.ariaBusy === "false") window.readyAt ??= performance.now();
}).observe(document, { subtree: true, attributeFilter: ["aria-busy"] })"""

TRANSFERRED = """() => ["navigation", "resource"]
  .flatMap((kind) => performance.getEntriesByType(kind))
  .reduce((bytes, entry) => bytes + entry.transferSize, 0)"""

# On window this runs after the page's own listener, and so its frame callback does too.
WATCH_CLICKS = f"""() => {{
  const read = () => ({READ_CANVAS})([12, 10]);
  window.paintedAtOnce = [];
  addEventListener("pointerdown", () => {{
    const before = read();
    requestAnimationFrame(() => paintedAtOnce.push(read() !== before));
  }});
}}"""


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        LiveServer(Path(folder, "data")) as server,
        sync_playwright() as playwright,
    ):
        browser = launch_chromium(playwright)
        for language in ("en", "ro"):
            times = []
            for _ in range(LOADS):
                page = Visitor(browser, server).page
                page.add_init_script(NOTE_WHEN_READY)
                page.goto(f"/?lang={language}")
                times.append(wait_for_lab(page).evaluate("readyAt"))
                size = page.evaluate(TRANSFERRED)
                page.context.close()
            median, worst = statistics.median(times), max(times)
            print(
                f"Cold load, {language}: {median:.0f} ms, worst {worst:.0f}; {size / 1000:.0f} kB"
            )

        page = Visitor(browser, server).page
        page.goto("/")
        wait_for_lab(page).evaluate(WATCH_CLICKS)
        for cell in range(CLICKS):
            click_cell(page, cell)
            page.evaluate("new Promise(requestAnimationFrame)")
        print(
            f"Clicks painted in the next frame: {sum(page.evaluate('paintedAtOnce'))} of {CLICKS}"
        )


if __name__ == "__main__":
    main()
