"""An experiment's settings, from which the page's fields and the command's options come."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from hopfield_lab.core.errors import N_, InputError, check_choice, check_number, check_whole

Kind = Literal["whole", "number", "share", "choice", "choices", "pattern"]

GRIDS = {
    "64": (8, 8),
    "120": (12, 10),
    "256": (16, 16),
    "1024": (32, 32),
    "2048": (32, 64),
    "4096": (64, 64),
}
"""The sizes on offer for random patterns."""
SIZES = {size: size for size in GRIDS}


@dataclass(frozen=True)
class Parameter:
    """A "share" runs from 0 to 1. A "pattern" is a stored one's name, or "" to mean `unset`."""

    label: str
    kind: Kind
    default: Any
    low: float = 0
    high: float = 1
    choices: Mapping[str, str] = field(default_factory=dict)
    unset: str = ""
    only_if: tuple[str, ...] = ()
    """Another setting's name and value, without which this one does nothing."""

    @property
    def number_type(self) -> type | None:
        return {"whole": int, "number": float, "share": float}.get(self.kind)

    def checked(self, name: str, value: Any, patterns: Collection[str]) -> Any:
        if self.kind == "whole":
            return check_whole(name, value, int(self.low), int(self.high))
        if self.kind in ("number", "share"):
            return check_number(name, value, self.low, self.high)
        if self.kind == "pattern":
            return value if value == "" else check_choice(name, value, patterns)
        if self.kind == "choice":
            return check_choice(name, str(value), self.choices)
        listed = value if isinstance(value, (list, tuple, np.ndarray)) else str(value).split(",")
        words = (str(each).strip() for each in listed)
        chosen = {check_choice(name, word, self.choices) for word in words if word}
        return tuple(choice for choice in self.choices if choice in chosen)


def trials(label: str, default: int) -> Parameter:
    return Parameter(label, "whole", default, 1, 1_000_000)


def steps(default: int, most: int) -> Parameter:
    return Parameter(N_("Steps along an axis"), "whole", default, 2, most)


ORIGINAL = Parameter(N_("Original"), "pattern", "", unset=N_("Every stored pattern"))


def noise(default: float) -> Parameter:
    return Parameter(N_("Noise"), "share", default)


def check_all(
    parameters: Mapping[str, Parameter], given: Mapping[str, Any], patterns: Collection[str]
) -> dict[str, Any]:
    for name in given.keys() - parameters.keys():
        raise InputError(
            "This experiment has no setting {name}. It has {known}.",
            name=name[:40],
            known=", ".join(parameters),
        )
    return {
        name: parameter.checked(name, given.get(name, parameter.default), patterns)
        for name, parameter in parameters.items()
    }


def spaced(first: float, last: float, count: int) -> list[float]:
    """Even steps, rounded so that they read well in a table and in a link."""
    return [round(first + (last - first) * step / (count - 1), 6) for step in range(count)]
