"""Make sure that there is a browser to test in: the system's, or else Playwright's."""

import subprocess
import sys

from tests.browser.visitor import installed_chromium

if __name__ == "__main__" and not installed_chromium():
    command = [sys.executable, "-m", "playwright", "install", "--only-shell", "chromium"]
    if subprocess.call(command):
        print("NO BROWSER COULD BE FETCHED: the browser tests will be skipped.", file=sys.stderr)
