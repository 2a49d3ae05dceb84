"""run.py and its set-up of .venv/, with a stand-in for the packages, so that nothing is fetched."""

import ast
import runpy
import sys
from pathlib import Path

import pytest

from scripts import bootstrap

RUN = Path(__file__).parents[1] / "run.py"


def exit_status():
    with pytest.raises(SystemExit) as stopped:
        runpy.run_path(str(RUN), run_name="__main__")
    return stopped.value.code


@pytest.mark.parametrize("minor", [10, 16])
def test_another_python_is_refused_by_name(monkeypatch, capsys, minor):
    monkeypatch.setattr(sys, "version_info", (3, minor, 0))
    assert exit_status() == 1
    assert f"Python 3.{minor}, and Hopfield Lab needs 3.11 to 3.15" in capsys.readouterr().err


def test_run_py_has_no_syntax_that_old_pythons_lack():
    tree = ast.parse(RUN.read_text("ascii"), feature_version=(3, 4))
    new = (ast.JoinedStr, ast.AnnAssign, ast.FunctionDef, ast.keyword)
    assert [node for node in ast.walk(tree) if isinstance(node, new)] == []


def test_uv_is_told_the_same_pythons():
    names = runpy.run_path(str(RUN))
    wanted = f'requires-python = ">=3.{names["OLDEST"][1]},<3.{names["NEWEST"][1] + 1}"'
    assert wanted in RUN.read_text()


@pytest.fixture
def steps(tmp_path, monkeypatch):
    """What install() does, in a clone whose .venv has the Python that its one file names."""
    done, venv = [], tmp_path / ".venv"
    venv.mkdir()
    (venv / "version").touch()
    for name in ("requirements.txt", "pyproject.toml", "package-lock.json"):
        (tmp_path / name).touch()

    def create():
        done.append("create")
        (venv / "version").write_text(sys.version)

    monkeypatch.setattr(bootstrap, "ROOT", tmp_path)
    monkeypatch.setattr(bootstrap, "VENV", venv)
    monkeypatch.setattr(bootstrap, "create_venv", create)
    monkeypatch.setattr(bootstrap, "version_in_venv", (venv / "version").read_text)
    monkeypatch.setattr(bootstrap, "run_in_venv", lambda *_: done.append("install"))
    return done


@pytest.mark.parametrize(
    ("made_by", "is_finished", "expected"),
    [
        (sys.version, True, []),
        (sys.version, False, ["install"]),
        ("another", True, []),
        ("another", False, ["create", "install"]),
        ("", True, ["create", "install"]),
    ],
    ids=["finished", "failed", "another's", "another's, failed", "its Python is gone"],
)
def test_which_venv_is_kept(steps, made_by, is_finished, expected):
    (bootstrap.VENV / "version").write_text(made_by)
    if is_finished:
        stamp = bootstrap.VENV / "requirements.txt.installed"
        stamp.write_text(bootstrap.fingerprint("requirements.txt"))
    for _ in range(2):
        bootstrap.install("requirements.txt", with_npm=False)
        assert steps == expected


@pytest.mark.parametrize(
    ("printed", "cause"),
    [
        ("No matching distribution found for numpy", "no ready-made build for Python 3."),
        ("after connection broken by ...\nNo matching distribution", "Check the connection"),
        ("after connection broken by CERTIFICATE_VERIFY_FAILED", "certificate"),
        ("[Errno 28] No space left on device", "disk is full"),
        ("something new", "lines above"),
    ],
)
def test_a_failure_names_its_cause_below_what_pip_said(monkeypatch, capsys, printed, cause):
    monkeypatch.setattr(bootstrap, "PYTHON", sys.executable)
    with pytest.raises(bootstrap.SetupError, match=cause):
        bootstrap.run_in_venv("-c", f"raise SystemExit({printed!r})")
    assert capsys.readouterr() == ("", printed + "\n")
