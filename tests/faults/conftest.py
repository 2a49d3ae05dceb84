import pytest

from tests.live import LiveServer
from tests.wire import ENDLESS, Wire, eventually


class Bystander(Wire):
    """A student whose run plays throughout, and who must notice nothing."""

    def __init__(self, url):
        super().__init__(url)
        self.do("setup", **ENDLESS)
        self.do("play", speed=50)

    def carries_on(self):
        for cell in range(3):
            before = self.seq
            eventually(lambda: self.seq > before + 2)  # noqa: B023
            assert self.do("edit", cells=[cell], value=1)["state"][cell] == "1"
        self.do("snapshot")
        assert self.in_step and not self.closed


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with LiveServer(tmp_path_factory.mktemp("faults") / "data") as live:
        yield live
    assert live.errors() == ""


@pytest.fixture
def own_server(tmp_path):
    with LiveServer(tmp_path / "data") as live:
        yield live
    assert "Traceback" not in live.errors()


@pytest.fixture
def bystander(request):
    """On the test's own server, if it has one."""
    name = "own_server" if "own_server" in request.fixturenames else "server"
    student = Bystander(request.getfixturevalue(name).url)
    yield student
    student.drop()
