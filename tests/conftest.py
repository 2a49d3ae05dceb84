import os
import socket
from pathlib import Path

import pytest
import websocket
from hypothesis import settings

from tests.live import LiveServer

SLOW_FOLDERS = [Path(__file__).parent / name for name in ("browser", "cluster", "faults")]

settings.register_profile("fixed", max_examples=60, deadline=None, derandomize=True, database=None)
settings.load_profile("fixed")

# Wine refuses the client's keep-alive options, which no test needs.
websocket.DEFAULT_SOCKET_OPTION[:] = [(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)]


def pytest_addoption(parser):
    parser.addoption(
        "--quick",
        action="store_true",
        help="leave out the tests that start a server or a browser, and those marked slow",
    )


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: computes for seconds, so --quick leaves it out")


def pytest_ignore_collect(collection_path, config):
    if config.option.quick and collection_path in SLOW_FOLDERS:
        return True
    return None  # False would overrule --ignore


def pytest_collection_modifyitems(config, items):
    if config.option.quick:
        config.hook.pytest_deselected(items=[each for each in items if is_slow(each)])
        items[:] = [each for each in items if not is_slow(each)]


def is_slow(test):
    return test.get_closest_marker("slow") is not None


@pytest.fixture(scope="session", autouse=True)
def no_server_when_quick(pytestconfig):
    """A server takes a second to start, so a test that needs one is slow without being marked."""
    with pytest.MonkeyPatch.context() as patch:
        if pytestconfig.option.quick:
            patch.setattr(LiveServer, "start", lambda _: pytest.skip("--quick starts no server"))
        yield


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers(config):
    """A few chosen tests are quicker in this process, and only here can -s show what they print."""
    are_few = config.option.keyword or any("::" in each for each in config.args)
    return 0 if are_few or config.option.capture == "no" else None


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """CI installs everything, so a skip there would hide a broken set-up."""
    report = yield
    if report.skipped and os.environ.get("CI") and not item.config.option.quick:
        report.outcome = "failed"
        report.longrepr = f"Skipped in CI: {report.longrepr}"
    return report


def pytest_terminal_summary(terminalreporter):
    reasons = {report.longrepr[2] for report in terminalreporter.stats.get("skipped", [])}
    for reason in sorted(reasons):
        terminalreporter.write_sep("!", reason, red=True, bold=True)
