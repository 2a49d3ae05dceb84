"""A run as a query string. Links are kept for years, so this format only ever grows."""

import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import urlencode

import msgspec

from hopfield_lab.core.errors import InputError, check_choice
from hopfield_lab.core.fields import fields_of
from hopfield_lab.core.setup import Setup
from hopfield_lab.webapp.runs.recipe import Edit, Recipe
from hopfield_lab.webapp.web.messages import MAX_MESSAGE_BYTES, parse

CONTROLS = ("memories", "noise", "drawing", "network", "steps", "charts", "inspector", "exercise")
"""The parts of the lab page that a link or a teacher can hide."""


def to_query(setup: Setup, edits: Sequence[Edit] = (), hide: Sequence[str] = ()) -> str:
    fields = setup.as_dict()
    if setup.off:
        fields["off"] = ".".join(map(str, setup.off))
    fields |= {name: "true" for name, value in fields.items() if value is True}
    if setup.cue is not None:
        # The leading 1 keeps the leading zeros.
        fields["cue"] = _to_text(int("1" + setup.cue, 2).to_bytes(len(setup.cue) // 8 + 1))
    if setup.checkpoint:
        fields["checkpoint"] = _packed(fields["checkpoint"])
    if edits:
        fields["edits"] = _packed(edits)
    if hide:
        fields["hide"] = ".".join(hide)
    return urlencode(fields)


def from_query(query: Mapping[str, str]) -> Recipe | None:
    """The run that a query describes, if any. Mail and chat apps add fields; those are ignored."""
    fields: dict[str, Any] = {name: query[name] for name in fields_of(Setup) if name in query}
    if not fields and "edits" not in query:
        return None
    if "off" in fields:
        fields["off"] = [index for index in fields["off"].split(".") if index]
    name = "cue"
    try:
        if name in fields:
            fields[name] = bin(int.from_bytes(_from_text(fields[name])))[3:]
        name = "checkpoint"
        if name in fields:
            fields[name] = _unpacked(fields[name])
        name = "edits"
        edits = _unpacked(query[name]) if name in query else []
    except (ValueError, zlib.error, RecursionError) as error:
        raise InputError("The field {field} is cut short or damaged.", field=name) from error
    return parse({"setup": fields, "edits": edits, "seq": 0}, Recipe, from_text=True)


def hidden_controls(query: Mapping[str, str]) -> list[str]:
    names = query.get("hide", "").replace(",", ".").split(".")
    return [check_choice("hide", name, CONTROLS) for name in names if name]


def _packed(value: object) -> str:
    return _to_text(zlib.compress(msgspec.json.encode(value)))


def _unpacked(text: str) -> Any:
    return msgspec.json.decode(zlib.decompressobj().decompress(_from_text(text), MAX_MESSAGE_BYTES))


def _to_text(data: bytes) -> str:
    return urlsafe_b64encode(data).decode().rstrip("=")


def _from_text(text: str) -> bytes:
    return urlsafe_b64decode(text + "==")
