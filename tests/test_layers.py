"""Imports point one way: features → shared webapp modules → core."""

import ast
from pathlib import Path

from hopfield_lab.webapp.app import FEATURES

ROOT = Path(__file__).parents[1]


def imports(folder):
    for path in (ROOT / folder).rglob("*.py"):
        file = path.relative_to(ROOT).as_posix()
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((file, f"{name.name}.") for name in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from ((file, f"{node.module}.{name.name}.") for name in node.names)


def test_the_core_knows_nothing_of_the_server():
    banned = ("hopfield_lab.webapp", "flask", "werkzeug", "socketio", "sqlalchemy", "click")
    assert [found for found in imports("core") if found[1].startswith(banned)] == []


def test_nothing_imports_a_feature_from_outside_it():
    assert [
        (file, name)
        for file, name in imports("webapp")
        for feature in FEATURES
        if name.startswith(f"hopfield_lab.webapp.features.{feature}.")
        and not file.startswith(f"webapp/features/{feature}/")
    ] == []


def test_runs_know_no_sockets():
    banned = (
        "flask",
        "socketio",
        "hopfield_lab.webapp.sockets.hub",
        "hopfield_lab.webapp.sockets.connection",
    )
    assert [found for found in imports("webapp/runs") if found[1].startswith(banned)] == []


def test_one_module_imports_eventlet():
    found = {
        file for top in ("core", "webapp") for file, name in imports(top) if "eventlet" in name
    }
    assert found == {"webapp/server/event_loop.py"}
