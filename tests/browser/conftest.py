import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tests.browser.visitor import Visitor, launch_chromium
from tests.live import LiveServer

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        try:
            launched = launch_chromium(playwright)
        except Error:
            pytest.skip("THE BROWSER TESTS DID NOT RUN: install Chromium or Chrome")
        yield launched
        launched.close()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One server for all tests. A test that kills it should use own_server."""
    with LiveServer(tmp_path_factory.mktemp("shared") / "data") as live:
        yield live
    assert "Traceback" not in live.errors()


@pytest.fixture
def own_server(tmp_path):
    with LiveServer(tmp_path / "data") as live:
        yield live
    assert "Traceback" not in live.errors()


@pytest.fixture
def visit(browser, server):
    """visit(path, on=server, **context options) opens a page in a browser profile of its own."""
    visitors = []

    def open_page(path="/", on=server, **options):
        visitors.append(Visitor(browser, on, **options))
        visitors[-1].page.goto(path)
        return visitors[-1].page

    yield open_page
    for visitor in visitors:
        visitor.context.close()
    assert [problem for visitor in visitors for problem in visitor.problems] == []
