import pytest

from hopfield_lab.webapp.app import create_app
from hopfield_lab.webapp.config import Config
from tests.webapp.tab import Tab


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
