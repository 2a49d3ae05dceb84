import signal

from tests.live import LiveServer
from tests.wire import Browser


def test_workers_may_share_a_folder_and_stop_cleanly(cluster, tmp_path):
    options = tmp_path / "data", "--database", cluster.postgres.new_database()
    with LiveServer(*options) as first, LiveServer(*options) as second:
        code = Browser(first.url).create_class()
        first.process.send_signal(signal.SIGTERM)
        assert (first.process.wait(timeout=30), first.errors()) == (0, "")
        assert Browser(second.url).get(f"/c/{code}").status_code == 200
    assert not first.data.exists()
