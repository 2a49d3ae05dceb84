import pytest

from hopfield_lab.webapp.app import create_app
from hopfield_lab.webapp.config import Config
from hopfield_lab.webapp.storage.db import Database
from tests.webapp.tab import Tab


@pytest.fixture(autouse=True)
def close_databases(monkeypatch):
    """Wine keeps the files of all its processes in one server, which would run out of them."""
    opened, open_one = [], Database.__init__

    def open_and_note(db, *args, **options):
        open_one(db, *args, **options)
        opened.append(db)

    monkeypatch.setattr(Database, "__init__", open_and_note)
    yield
    while opened:
        opened.pop().close()


@pytest.fixture
def app(tmp_path):
    made = create_app(Config(data=tmp_path / "data"))
    made.testing = True
    return made


@pytest.fixture
def hub(app):
    return app.extensions["hub"]


@pytest.fixture
def tab(app):
    return Tab(app)
