"""Dataclasses that check their own fields, so that a limit is written once, beside its field."""

from collections.abc import Callable, Collection
from copy import copy
from dataclasses import Field, dataclass, field, fields
from functools import cache, partial
from typing import Any, Self

from hopfield_lab.core.errors import check_choice, check_number, check_whole

Check = Callable[[str, Any], Any]
"""Takes a field's name and value. Returns the value to keep, or raises an InputError."""


def checked(default: Any, check: Check, **about: Any) -> Any:
    return field(default=default, metadata={"check": check, **about})


def whole(default: int | None, low: int, high: int, label: str | None = None) -> Any:
    """`label` is what the page calls the field."""
    check = partial(check_whole, low=low, high=high)
    return checked(default, check, low=low, high=high, label=label)


def number(default: float, low: float, high: float, label: str | None = None) -> Any:
    check = partial(check_number, low=low, high=high)
    return checked(default, check, low=low, high=high, label=label)


def choice(default: str, choices: Collection[str]) -> Any:
    return checked(default, partial(check_choice, choices=choices))


def _fields_by_name(kind: Any) -> dict[str, Field[Any]]:
    return {each.name: each for each in fields(kind)}


fields_of: Callable[[type], dict[str, Field[Any]]] = cache(_fields_by_name)


@dataclass(frozen=True)
class Checked:
    def __post_init__(self) -> None:
        # msgspec, which makes these from messages, sets only the fields that were given.
        self._set({name: getattr(self, name) for name in fields_of(type(self))})

    def _set(self, values: dict[str, Any]) -> None:
        known = fields_of(type(self))
        for name, value in values.items():
            check = known[name].metadata.get("check") if value is not known[name].default else None
            vars(self)[name] = check(name, value) if check else value

    def changed(self, **changes: Any) -> Self:
        """A copy with other values for some fields."""
        other = copy(self)
        other._set(changes)
        return other

    def as_dict(self) -> dict[str, Any]:
        """The fields that differ from their defaults, as links and messages carry them."""
        values = vars(self)
        return {
            name: values[name].as_dict() if isinstance(values[name], Checked) else values[name]
            for name, each in fields_of(type(self)).items()
            if values[name] != each.default
        }
