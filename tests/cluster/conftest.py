import pytest

from tests.cluster.services import Cluster


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """One for a file's tests. A test that stops a part of it starts it again."""
    with Cluster(tmp_path_factory.mktemp("cluster")) as running:
        yield running
        assert "Traceback" not in running.logs()
