import pytest

from hopfield_lab.webapp.app import create_app
from hopfield_lab.webapp.config import Config
from hopfield_lab.webapp.server import fair_share
from tests.faults.random_requests import Mischief


@pytest.mark.parametrize("seed", range(2))
def test_random_requests_give_no_traceback_and_no_corrupt_run(tmp_path, caplog, monkeypatch, seed):
    monkeypatch.setattr(fair_share, "FAIR_SHARE", 1)
    mischief = Mischief(create_app(Config(data=tmp_path)), seed)
    mischief.make(rounds=4)
    assert "ERROR" not in caplog.text
    # If nearly all were refused, the handlers would not have been tried.
    assert len(mischief.accepted) > 0.8 * len(mischief.hub.requests)
