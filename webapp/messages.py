"""Validating what browsers send, and encoding what they get."""

import re
from typing import Any, TypeVar

import msgspec

from hopfield_lab.core.errors import InputError

M = TypeVar("M")
Payload = dict[str, Any]

MAX_MESSAGE_BYTES = 65_536


class Message(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The base of every request. On its own, a request with no fields."""


def parse(data: object, kind: type[M], *, from_text: bool = False) -> M:
    """`data` as a `kind`. With `from_text`, numbers may be strings, as in a query."""
    try:
        return msgspec.convert(data, kind, strict=not from_text)
    except msgspec.ValidationError as error:
        problem, _, path = str(error).partition(" - at `$")
        named = re.fullmatch(r"Object (contains unknown|missing required) field `(.*)`", problem)
        field = f"{path.removesuffix('`')}.{named[2][:40] if named else ''}".strip(".") or "message"
        if named and named[1] == "contains unknown":
            raise InputError("There is no field named {field}.", field=field) from error
        if named:
            raise InputError("The field {field} is missing.", field=field) from error
        raise InputError(
            "The field {field} is not valid ({problem}).", field=field, problem=problem[:120]
        ) from error


class FastJson:
    """The json module as Socket.IO uses it. msgspec encodes our messages several times faster."""

    @staticmethod
    def dumps(value: object, **_: object) -> str:
        return msgspec.json.encode(value).decode()

    @staticmethod
    def loads(text: str, **_: object) -> Any:
        try:
            return msgspec.json.decode(text)
        except RecursionError as error:
            raise ValueError("The message is nested too deeply.") from error
