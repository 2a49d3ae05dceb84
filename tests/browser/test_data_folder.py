"""A class's pages when the database file goes from under the server."""

import os

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from hopfield_lab.webapp.cli import main
from tests.browser.lesson import Lesson, run_at, settle, show


@pytest.mark.skipif(os.name == "nt", reason="Windows does not delete an open file")
def test_a_run_that_was_refused_is_saved_once_the_rescued_data_is_restored(visit, own_server):
    lesson = Lesson(visit, own_server)
    ana = lesson.join("Ana")
    (own_server.data / "lab.sqlite").unlink()
    run_at(ana, 8)
    settle(ana)
    expect(ana.get_by_text("database file was deleted or replaced").first).to_be_visible()
    own_server.kill()
    [rescued] = own_server.data.glob("rescued-*")
    restored = CliRunner().invoke(main, ["restore", str(rescued), "--data", str(own_server.data)])
    assert restored.exit_code == 0
    own_server.start()
    show(lesson.teacher, "Results")
    expect(lesson.teacher.locator(".total")).to_have_text("1 saved run")
