"""What a file says of a set besides its patterns. Every format keeps it under the same names."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from hopfield_lab.core.errors import check_choice, check_whole
from hopfield_lab.core.rules import MAX_DEGREE, RULES

# Not plain "title" and "rule", which other people's files use, and MATLAB too.
TITLE, RULE, DEGREE, CUE_ONLY = FIELDS = "set_title", "set_rule", "set_degree", "cue_only"


@dataclass(frozen=True)
class About:
    """A set's title and learning rule. `off` has the indices of the patterns that are only cues."""

    title: str = ""
    rule: str | None = None
    degree: int | None = None
    off: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        if self.rule is not None:
            check_choice(RULE, self.rule, RULES)
        if self.degree is not None:
            check_whole(DEGREE, self.degree, 2, MAX_DEGREE)

    def fields(self) -> dict[str, str | int]:
        """What is said of the whole set, to be written."""
        said = {TITLE: self.title, RULE: self.rule, DEGREE: self.degree and int(self.degree)}
        return {name: value for name, value in said.items() if value}

    def cue_marks(self, count: int) -> list[int]:
        """For each pattern, 1 if it is only a cue and 0 if it is stored."""
        off = set(self.off)
        return [int(index in off) for index in range(count)]


def about_from(fields: Mapping[str, Any], cue_marks: Iterable[object]) -> About:
    """From the fields that a file has. Spreadsheets and MATLAB may spell the degree 3 as 3.0."""
    degree = fields.get(DEGREE) or None
    whole = re.fullmatch(r"\s*(\d{1,9})([.,]0*)?\s*", str(degree))
    return About(
        str(fields.get(TITLE, "")),
        str(fields.get(RULE) or "").strip().lower() or None,
        int(whole[1]) if whole else degree,
        tuple(index for index, mark in enumerate(cue_marks) if mark == 1),
    )


def joined_about(parts: Sequence[tuple[About, int]]) -> About:
    """Of a set made of parts with so many patterns each. It keeps what they all agree on."""
    off: list[int] = []
    start = 0
    for about, count in parts:
        off += [start + index for index in about.off if index < count]
        start += count
    titles = {about.title for about, _ in parts}
    rules = {(about.rule, about.degree) for about, _ in parts}
    rule, degree = rules.pop() if len(rules) == 1 else (None, None)
    return About(titles.pop() if len(titles) == 1 else "", rule, degree, tuple(off))
