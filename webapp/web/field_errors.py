"""Says what a refused field should hold. msgspec's own words are English, and for programmers."""

import re
from functools import cache
from typing import Any

import msgspec
from msgspec import inspect

from hopfield_lab.core.errors import InputError, shown
from hopfield_lab.core.fields import fields_of


class Label(str):
    """A field's label in the page. As a value of an InputError, it is translated too."""


def field_error(
    error: msgspec.ValidationError, data: object, kind: Any, *, by_label: bool
) -> InputError:
    problem, _, place = str(error).partition(" - at `$")
    path = place.removesuffix("`")
    if named := re.fullmatch(r"Object (contains unknown|missing required) field `(.*)`", problem):
        field = f"{path}.{named[2][:40]}".strip(".")
        if named[1] == "contains unknown":
            return InputError("There is no field named {field}.", field=field)
        return InputError("The field {field} is missing.", field=field)
    # A setup checks its own fields, and knows their names but not where it is in the message.
    refused = error.__cause__ if isinstance(error.__cause__, InputError) else None
    if refused and "field" not in refused.values:
        return refused
    path += f".{refused.values['field']}" if refused else ""
    expected, title, value = _follow(path, _type_of(kind), data)
    field = Label(title) if title and by_label else path.strip(".") or "message"
    if refused:
        return InputError(refused.template, **refused.values | {"field": field}, code=refused.code)
    return _mismatch(field, expected, value)


_type_of = cache(inspect.type_info)


def _follow(path: str, expected: Any, value: Any) -> tuple[object, str | None, object]:
    """The type, the title and the value at a path such as `.edits[0].time`."""
    expected, title = _unwrapped(expected)
    for name, index in re.findall(r"\.(\w+)|\[(\d+|\.\.\.)\]", path):
        if name and isinstance(expected, (inspect.StructType, inspect.DataclassType)):
            inner = field_type(expected, name)
            value = value[name]
        elif index.isdigit() and isinstance(expected, inspect.CollectionType):
            inner, value = expected.item_type, value[int(index)]
        else:
            return None, None, None
        expected, title = _unwrapped(inner)
    return expected, title, value


def field_type(owner: inspect.StructType | inspect.DataclassType, name: str) -> inspect.Type:
    """A setup's limits and labels are in its own form, and are given here in msgspec's."""
    found = next(each.type for each in owner.fields if each.encode_name == name)
    about = fields_of(owner.cls)[name].metadata if isinstance(owner, inspect.DataclassType) else {}
    if "low" not in about:
        return found
    limited = msgspec.structs.replace(_unwrapped(found)[0], ge=about["low"], le=about["high"])
    return inspect.Metadata(limited, extra_json_schema={"title": about["label"]})


def _unwrapped(expected: Any) -> tuple[Any, str | None]:
    """A type without its `| None` and its Meta, and the title in that."""
    if isinstance(expected, inspect.Metadata):
        return _unwrapped(expected.type)[0], (expected.extra_json_schema or {}).get("title")
    if isinstance(expected, inspect.UnionType):
        others = [each for each in expected.types if not isinstance(each, inspect.NoneType)]
        if len(others) == 1:
            return _unwrapped(others[0])
    return expected, None


def _mismatch(field: str, expected: object, given: object) -> InputError:
    # A float is left for the language to write, unless that would round it or fill the line.
    is_plain = isinstance(given, float) and abs(given) < 1e15 and round(given, 6) == given
    values: dict[str, Any] = {"field": field, "value": given if is_plain else shown(given)}
    match expected:
        case inspect.IntType(ge=int(low)) if (expected.le, expected.lt) != (None, None):
            high = expected.le if expected.lt is None else expected.lt - 1
            return InputError(
                "{field} must be a whole number from {low} to {high}, not {value}.",
                low=low,
                high=high,
                **values,
            )
        case inspect.IntType(ge=int(low)):
            return InputError(
                "{field} must be a whole number, {low} or more, not {value}.", low=low, **values
            )
        case inspect.IntType(gt=None, le=None, lt=None):
            return InputError("{field} must be a whole number, not {value}.", **values)
        case inspect.FloatType() if None not in (expected.ge, expected.le):
            return InputError(
                "{field} must be a number from {low} to {high}, not {value}.",
                low=expected.ge,
                high=expected.le,
                **values,
            )
        case inspect.FloatType(ge=None, gt=None, le=None, lt=None):
            return InputError("{field} must be a number, not {value}.", **values)
        case inspect.BoolType():
            return InputError("{field} must be true or false, not {value}.", **values)
        case inspect.LiteralType():
            choices = ", ".join(map(str, expected.values))
            return InputError(
                "{field} must be one of {choices}, not {value}.", choices=choices, **values
            )
        case inspect.StrType() if not isinstance(given, str):
            return InputError("{field} must be text, not {value}.", **values)
        case inspect.StrType(max_length=int(most)) if len(str(given)) > most:
            return InputError("{field} may have at most {most} characters.", most=most, **values)
        case inspect.CollectionType() if not isinstance(given, (list, tuple)):
            return InputError("{field} must be a list, not {value}.", **values)
        case inspect.CollectionType(max_length=int(most)) if (
            isinstance(given, (list, tuple)) and len(given) > most
        ):
            return InputError("{field} may have at most {most} items.", most=most, **values)
        case inspect.StrType() | inspect.CollectionType() if not given:
            return InputError("{field} must not be empty.", **values)
    return InputError("The field {field} is not valid.", **values)
