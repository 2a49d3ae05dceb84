"""The one error for bad input. It keeps its wording apart from its values, to be translated."""

from collections.abc import Collection
from fractions import Fraction
from typing import Any

import numpy as np


class InputError(ValueError):
    """Bad input. `template` has {placeholders} for `values`; `code` is for programs."""

    def __init__(self, template: str, /, code: str = "invalid", **values: object) -> None:
        super().__init__(template.format(**values))
        self.template = template
        self.code = code
        self.values = values

    def __reduce__(self) -> tuple[Any, ...]:
        # Worker processes send errors back pickled, and the default would format them twice.
        return ValueError.__new__, (type(self), *self.args), self.__dict__


def N_(text: str) -> str:
    """Mark text for the catalogue. It is translated later, where the language is known."""
    return text


def plain(value: Any) -> Any:
    """A NumPy scalar as Python's own. Narrow ones overflow and round where Python's do not."""
    is_scalar = isinstance(value, (np.generic, np.ndarray)) and value.ndim == 0
    return value.item() if is_scalar else value


def shown(value: object) -> str:
    """A user's value, short enough to quote in a message."""
    text = repr(plain(value))
    return text if len(text) <= 40 else text[:39] + "…"


def _quoted(value: object) -> object:
    """An ordinary number stays one, for a page to write in its own language and unit."""
    if isinstance(value, (int, float)) and abs(value) < 1e15 and round(value, 6) == value:
        return value
    return shown(value)


def check_whole(field: str, value: object, low: int, high: int) -> int:
    value = plain(value)
    if isinstance(value, int) and not isinstance(value, bool) and low <= value <= high:
        return value
    raise InputError(
        "{field} must be a whole number from {low} to {high}, not {value}.",
        field=field,
        low=low,
        high=high,
        value=_quoted(value),
    )


def check_number(field: str, value: object, low: float, high: float) -> float:
    value = plain(value)
    if isinstance(value, (float, int, Fraction)) and low <= value <= high:
        return float(value)
    raise InputError(
        "{field} must be a number from {low} to {high}, not {value}.",
        field=field,
        low=low,
        high=high,
        value=_quoted(value),
    )


def check_choice(field: str, value: object, choices: Collection[str]) -> str:
    if isinstance(value, str) and value in choices:
        return value
    listed = ", ".join(list(choices)[:30]) + (", …" if len(choices) > 30 else "")
    raise InputError(
        "{field} must be one of {choices}, not {value}.",
        field=field,
        choices=listed,
        value=shown(value),
    )
