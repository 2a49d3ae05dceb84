import shlex
from pathlib import Path

import click
import numpy as np
import pytest
from click.testing import CliRunner

from hopfield_lab.core import preset
from hopfield_lab.core.formats import About, read_patterns, write_patterns
from hopfield_lab.webapp.cli import main
from hopfield_lab.webapp.commands.pattern_options import pattern_options

DIGITS = preset("lab").cells


@pytest.fixture(autouse=True)
def flat_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.savetxt("flat.csv", DIGITS.reshape(8, -1), fmt="%d", delimiter=",")


def run(line, command=main):
    return CliRunner().invoke(command, shlex.split(line))


def test_it_shows_a_preset():
    assert run("patterns tiny").stdout.splitlines()[2:] == ["A       B", "###..   #.#.#"]


def test_it_previews_readings_whose_options_then_work():
    asked = run("patterns flat.csv")
    assert (asked.exit_code, asked.stdout) == (1, "")
    assert "Give shape" in asked.stderr
    offers = [line for line in asked.stderr.splitlines() if line.startswith("--shape")]
    assert offers[0].startswith("--shape 12x10 --order rows")
    assert all(run(f"patterns flat.csv {offer}").exit_code == 0 for offer in offers)


@pytest.mark.parametrize("suffix", ["txt", "csv", "mat", "PNG"])
def test_it_converts(suffix):
    assert run(f"patterns flat.csv --shape 12x10 --order rows -o out.{suffix}").exit_code == 0
    assert np.array_equal(read_patterns(f"out.{suffix}").cells, DIGITS)


def test_large_pictures_are_previewed_under_options_that_shrink_them():
    np.save("large.npy", DIGITS.repeat(10, axis=1).repeat(10, axis=2).reshape(8, -1))
    asked = run("patterns large.npy").stderr
    offers = [line for line in asked.splitlines() if line.startswith("--shape")]
    assert offers[::2] == ["--shape 60x50 --order rows", "--shape 60x50 --order rows --fit drawing"]
    assert all(run(f"patterns large.npy {offer}").exit_code == 0 for offer in offers)
    unasked = run("patterns large.npy --shape 12x10 -o out.txt")
    assert "Filled by rows" in unasked.stderr
    assert np.array_equal(read_patterns("out.txt").cells, DIGITS)


def test_converting_keeps_a_sets_title_rule_and_cues():
    written = write_patterns(preset("tiny"), "text", About("Două, mici", "dense", 4, (1,)))
    Path("a.txt").write_bytes(written)
    for source, target in ("a.txt", "b.csv"), ("b.csv", "c.mat"), ("c.mat", "d.png"):
        assert run(f"patterns {source} -o {target}").exit_code == 0
    assert run("patterns d.png --format text").stdout_bytes == written
    shown = run("patterns d.png").stdout.splitlines()[1:5]
    assert shown == ["Title: Două, mici", "Rule: dense", "Degree: 4", "Cue only: B"]


def test_recall_says_what_it_leaves_of_a_sets_rule_and_cues():
    Path("a.txt").write_bytes(write_patterns(preset("tiny"), "text", About("T", "dense", 4, (1,))))
    notes = run("recall --patterns a.txt").stderr
    assert "--rule dense --degree 4" in notes
    assert "cues, which are stored here too: B" in notes
    assert "--rule" not in run("recall --patterns a.txt --rule dense --degree 4").stderr


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("missing.csv", "Cannot read missing.csv"),
        ("flat.csv --shape big", "such as 12x10"),
        ("lab -o out.doc", "suffix must be one of"),
        ("lab -o missing/out.txt", "Could not open"),
    ],
)
def test_mistakes_get_a_message(line, message):
    result = run(f"patterns {line}")
    assert result.exit_code == 1
    assert message in result.stderr


def test_other_commands_take_a_preset_or_a_file():
    @click.command()
    @pattern_options
    def size(patterns):
        click.echo(patterns.cells.shape)

    assert run("", size).stdout == "(8, 12, 10)\n"
    assert run("--patterns tiny", size).stdout == "(2, 1, 5)\n"
    assert (
        run("--patterns flat.csv --shape 10x12 --file-order rows", size).stdout == "(8, 10, 12)\n"
    )
    assert "--file-order" in run("--patterns flat.csv", size).stderr
