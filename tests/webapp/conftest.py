import shutil
from types import SimpleNamespace

import pytest
from flask import Flask
from jinja2 import MemcachedBytecodeCache

from hopfield_lab.webapp.app import create_app
from hopfield_lab.webapp.config import Config
from hopfield_lab.webapp.storage.db import FILE_NAME, Database, migrate
from tests.webapp.tab import Tab


@pytest.fixture(autouse=True)
def close_databases(monkeypatch):
    """An open database holds several files, and the system would run out of them."""
    opened, open_one = [], Database.__init__

    def open_and_note(db, *args, **options):
        open_one(db, *args, **options)
        opened.append(db)

    monkeypatch.setattr(Database, "__init__", open_and_note)
    yield
    while opened:
        opened.pop().close()


@pytest.fixture(scope="session", autouse=True)
def compile_templates_once():
    """Each test has an app of its own, which would compile every template again."""
    compiled = {}
    cache = MemcachedBytecodeCache(SimpleNamespace(get=compiled.get, set=compiled.__setitem__))
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(Flask.jinja_options, "bytecode_cache", cache)
        yield


@pytest.fixture(scope="session")
def empty_database(tmp_path_factory):
    """Copying it is much faster than running the migrations for each test."""
    path = tmp_path_factory.mktemp("empty") / FILE_NAME
    migrate(path)
    return path


@pytest.fixture
def app(tmp_path, empty_database):
    (tmp_path / "data").mkdir()
    shutil.copy(empty_database, tmp_path / "data")
    made = create_app(Config(data=tmp_path / "data"))
    made.testing = True
    return made


@pytest.fixture
def hub(app):
    return app.extensions["hub"]


@pytest.fixture
def tab(app):
    return Tab(app)
