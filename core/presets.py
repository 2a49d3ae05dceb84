"""The pattern sets that ship with the lab. Links name them, so their cells must never change."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from hopfield_lab.core.errors import N_, check_choice
from hopfield_lab.core.noise import random_patterns
from hopfield_lab.core.patterns import PatternSet, check_limits, from_mask

DATA = Path(__file__).parent / "data"
RANDOM_SET = re.compile(r"random-(\d{1,4})x(\d{1,4})-(\d{1,6})-(\d{1,10})", re.ASCII)


@dataclass(frozen=True)
class Preset:
    """The patterns of a file in data/, or those in `names`, in that order."""

    title: str
    file: str
    names: tuple[str, ...] = ()


PRESETS = {
    "lab": Preset(N_("The lab's eight characters"), "digits.txt", tuple("012346.9")),
    "prose": Preset(N_("The eight in the lab's text"), "digits.txt", tuple("1234569.")),
    "all": Preset(N_("All nine characters"), "digits.txt"),
    "alphabet": Preset(N_("The alphabet"), "alphabet.txt"),
    "pictures": Preset(N_("Pictures"), "pictures.txt"),
    "tiny": Preset(N_("Tiny, to compute by hand"), "tiny.txt"),
    "orthogonal-64x64": Preset(N_("Three orthogonal patterns"), "orthogonal.txt"),
}


def preset(name: str) -> PatternSet:
    """A set in PRESETS, or one named "random-ROWSxCOLS-COUNT-SEED"."""
    if match := RANDOM_SET.fullmatch(name):
        rows, cols, count, seed = map(int, match.groups())
        check_limits(count, rows, cols)
        cells = random_patterns(count, (rows, cols), seed)
        return PatternSet(cells, [str(number + 1) for number in range(count)])
    return _load(check_choice("patterns", name, PRESETS))


def is_preset(name: str) -> bool:
    return name in PRESETS or RANDOM_SET.fullmatch(name) is not None


@cache
def _load(name: str) -> PatternSet:
    chosen = PRESETS[name]
    text = (DATA / chosen.file).read_text(encoding="utf-8")
    drawings = dict(re.findall(r"^\[(.+)\]\n([#.\n]+)", text, re.MULTILINE))
    names = list(chosen.names or drawings)
    ink = [[[cell == "#" for cell in row] for row in drawings[each].split()] for each in names]
    return PatternSet(from_mask(ink), names)
