"""Imports point one way, in Python and in JavaScript: features → shared folders → core.

An import counts even if it is only for types, or is made only when needed.
"""

import ast
import posixpath
import re
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

from hopfield_lab.webapp.app import FEATURES, create_app
from hopfield_lab.webapp.config import Config

ROOT = Path(__file__).parents[1]
SCRIPTS = ROOT / "static" / "js"
# On the server no feature imports another. A page may embed other features' panels: these.
PAGES_EMBED = {
    "shared": set(),
    "patterns": set(),
    "theory": set(),
    "experiments": {"patterns"},
    "lab": {"patterns"},
    "classroom": {"lab", "patterns"},
    "worksheet": {"classroom", "lab"},
}


def python_file(name):
    """The file that defines a dotted name of ours. A library's name stays as it is."""
    package, *parts = name.split(".")
    while package == "hopfield_lab" and parts:
        for file in ("/".join(parts) + ".py", "/".join(parts) + "/__init__.py"):
            # Listed, since on Windows and macOS the name `Setup` would find setup.py.
            if file in PYTHON_FILES:
                return file
        parts.pop()
    return name


def python_imports(file):
    names = []
    for node in ast.walk(ast.parse((ROOT / file).read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            names += [each.name for each in node.names]
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{file} has a relative import, which this test cannot follow"
            names += [f"{node.module}.{each.name}" for each in node.names]
    return names


def script_imports(file):
    source = (SCRIPTS / file).read_text(encoding="utf-8")
    paths = re.findall(r'(?:\bfrom |\bimport |\bimport\()"(\.[^"]+)"', source)
    return {posixpath.normpath(posixpath.join(posixpath.dirname(file), path)) for path in paths}


def files_in(folder, pattern):
    return {path.relative_to(folder).as_posix() for path in folder.glob(pattern)}


PYTHON_FILES = files_in(ROOT, "core/**/*.py") | files_in(ROOT, "webapp/**/*.py")
PYTHON_NAMES = {file: python_imports(file) for file in PYTHON_FILES}
PYTHON = {file: set(map(python_file, names)) for file, names in PYTHON_NAMES.items()}
JAVASCRIPT = {file: script_imports(file) for file in files_in(SCRIPTS, "**/*.js")}


def imports(graph, of="", by=""):
    """The pairs (importer, imported) whose names start with `by` and with `of`."""
    pairs = ((file, name) for file, names in graph.items() for name in names)
    return sorted(pair for pair in pairs if pair[0].startswith(by) and pair[1].startswith(of))


def cycle_in(graph):
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return error.args[1]
    return None


def test_the_core_knows_nothing_of_the_server():
    banned = ("webapp/", "flask", "werkzeug", "socketio", "sqlalchemy", "click")
    assert imports(PYTHON, of=banned, by="core/") == []


def test_the_plain_network_needs_none_of_the_tuned_code():
    assert imports(PYTHON, by="core/hopfield.py")
    assert imports(PYTHON, of="core/fast/", by="core/hopfield.py") == []


def test_the_server_uses_only_the_entry_points_of_the_tuned_code():
    found = imports(PYTHON_NAMES, of="hopfield_lab.core.fast", by="webapp/")
    entry_points = (".recall_many", ".HebbNetwork", ".Progress")
    assert [pair for pair in found if not pair[1].endswith(entry_points)] == []


@pytest.mark.parametrize("feature", FEATURES)
def test_nothing_imports_a_feature_from_outside_it(feature):
    folder = f"webapp/features/{feature}/"
    assert [pair for pair in imports(PYTHON, of=folder) if not pair[0].startswith(folder)] == []


def test_runs_know_no_sockets():
    banned = ("flask", "socketio", "webapp/sockets/hub.py", "webapp/sockets/connection.py")
    assert imports(PYTHON, of=banned, by="webapp/runs/") == []


def test_one_module_imports_eventlet():
    assert {file for file, _ in imports(PYTHON, of="eventlet")} == {"webapp/server/event_loop.py"}


def test_one_module_reaches_inside_socket_io():
    assert {file for file, _ in imports(PYTHON, of="engineio")} == {"webapp/sockets/engine.py"}
    insides = re.compile(r"\.(eio|manager|eio_sid_from_sid)\b|(socket|server)\.(queue|environ)\b")
    reaching = {file for file in PYTHON if insides.search((ROOT / file).read_text("utf-8"))}
    assert reaching == {"webapp/sockets/engine.py"}


def test_no_method_of_socket_io_is_replaced(tmp_path):
    server = create_app(Config(data=tmp_path)).extensions["socketio"].server
    for part in (server, server.eio, server.manager):
        assert [name for name in vars(part) if callable(getattr(type(part), name, None))] == []


def test_the_servers_modules_are_grouped_in_folders():
    loose = {path.stem for path in ROOT.glob("webapp/*.py")}
    assert loose == {"__init__", "__main__", "app", "cli", "config"}


def test_the_scripts_have_a_folder_for_each_feature():
    assert {file.split("/")[0] for file in JAVASCRIPT} == set(PAGES_EMBED) == {"shared", *FEATURES}


@pytest.mark.parametrize("folder", PAGES_EMBED)
def test_scripts_import_only_what_their_page_embeds(folder):
    allowed = {folder, "shared", *PAGES_EMBED[folder]}
    found = imports(JAVASCRIPT, by=f"{folder}/")
    assert found
    assert [pair for pair in found if pair[1].split("/")[0] not in allowed] == []


def test_no_imports_go_round_in_a_circle():
    assert cycle_in(PAGES_EMBED) is None
    assert cycle_in(JAVASCRIPT) is None
    assert cycle_in(PYTHON) is None
