"""Validating what browsers send, and encoding what they get."""

from typing import Any, TypeVar

import msgspec

from hopfield_lab.core.errors import InputError
from hopfield_lab.core.fields import Checked
from hopfield_lab.webapp.web.field_errors import field_error

M = TypeVar("M")
Payload = dict[str, Any]

MAX_MESSAGE_BYTES = 65_536


class Message(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The base of every request. On its own, a request with no fields."""


def parse(data: object, kind: type[M], *, from_text: bool = False) -> M:
    """`data` as a `kind`. An error calls a field by the `title` in its Meta, if it has one.

    `from_text` is for a query or a file: numbers may be strings, and fields go by their names.
    """
    try:
        message = msgspec.convert(data, kind, strict=not from_text)
    except msgspec.ValidationError as error:
        raise field_error(error, data, kind, by_label=not from_text) from error
    _refuse_unknown_fields(data, message, "")
    return message


def _refuse_unknown_fields(data: object, parsed: Any, path: str) -> None:
    """msgspec does this for its own classes, but not for a setup."""
    if isinstance(data, dict) and isinstance(parsed, (Message, Checked)):
        for name, value in data.items():
            if isinstance(parsed, Checked) and name not in vars(parsed):
                raise InputError("There is no field named {field}.", field=path + str(name)[:40])
            _refuse_unknown_fields(value, getattr(parsed, name), f"{path}{name}.")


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
