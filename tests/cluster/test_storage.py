"""The queries that count and reclaim the disk's use, on PostgreSQL."""

import pytest

from hopfield_lab.webapp.app import create_app
from hopfield_lab.webapp.config import Config
from tests.webapp.conftest import hub  # noqa: F401
from tests.webapp.test_shares import (  # noqa: F401
    teacher,
    test_guests_cannot_take_the_room_of_a_class,
    test_room_is_each_owners_and_only_what_nothing_names_is_reclaimed,
    test_unused_names_go_at_once_and_those_with_work_or_present_stay,
)


@pytest.fixture
def app(cluster, tmp_path):
    return create_app(Config(data=tmp_path, database=cluster.postgres.new_database()))
