"""The names of students and classes."""

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache
from itertools import count

from hopfield_lab.core.errors import InputError

LONGEST_NAME = 60
DIRECTION_MARKS = ("LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI")
NUMBER = re.compile(r" \(\d+\)$")


def tidy_name(typed: str, *, required: bool = True) -> str:
    """One line, without the Unicode marks that would reverse the text next to it."""
    if len(NUMBER.sub("", typed.strip(), count=1)) > LONGEST_NAME or len(typed) > 2 * LONGEST_NAME:
        raise InputError("A name can have at most {most} characters.", most=LONGEST_NAME)
    kept = (
        " " if unicodedata.category(letter) in ("Cc", "Cs") else letter
        for letter in unicodedata.normalize("NFC", typed)
        if unicodedata.bidirectional(letter) not in DIRECTION_MARKS
    )
    name = " ".join("".join(kept).split())
    if required and not any(unicodedata.category(letter)[0] in "LNPS" for letter in name):
        raise InputError("Type a name.")
    return name


@lru_cache(maxsize=8192)
def _comparable(name: str) -> tuple[str, ...]:
    """The same for "Ana-Maria Țîru" and "tiru ana maria (2)"."""
    letters = unicodedata.normalize("NFKD", NUMBER.sub("", name)).casefold()
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return tuple(sorted(plain.replace("-", " ").split()))


def namesake(name: str, others: Collection[str]) -> str | None:
    """The first of `others` that could be the same person."""
    return next((other for other in others if _comparable(other) == _comparable(name)), None)


def told_apart(name: str, others: Collection[str]) -> str:
    """The name, with a number if it has a namesake."""
    if not namesake(name, others):
        return name
    same = [other for other in others if _comparable(other) == _comparable(name)]
    ends = (f" ({number})" for number in count(2))
    free = next(end for end in ends if not any(other.endswith(end) for other in same))
    return NUMBER.sub("", name) + free
