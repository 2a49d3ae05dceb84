"""A name for a run, which stays the same in every replay of it and in every release."""

import hashlib

import msgspec

from hopfield_lab.webapp.runs.setup import Edit, Recipe, Setup

# Stored runs were named by all of these. A field that is added later counts only when it is used.
SETUP_FIELDS = (
    *("patterns", "off", "rule", "degree", "threshold", "self_connections"),
    *("order", "tie", "temperature", "cool_down", "cool_from", "max_sweeps"),
    *("start", "seed", "trial", "pmax1", "pmax2", "cue", "since"),
)
EDIT_FIELDS = ("time", "seq", "cells", "temperature", "cool_down")
_PLAIN_SETUP, _PLAIN_EDIT = Setup(), Edit(time=0)


def fingerprint(recipe: Recipe) -> str:
    setup = _values(recipe.setup, SETUP_FIELDS, _PLAIN_SETUP)
    edits = [_values(edit, EDIT_FIELDS, _PLAIN_EDIT) for edit in recipe.edits]
    return hashlib.sha256(msgspec.json.encode([setup, edits])).hexdigest()[:32]


def _values(given: msgspec.Struct, always: tuple[str, ...], plain: msgspec.Struct) -> list[object]:
    fields = msgspec.structs.asdict(given)
    values = [fields.pop(name) for name in always]
    return values + [
        (name, value) for name, value in fields.items() if value != getattr(plain, name)
    ]
