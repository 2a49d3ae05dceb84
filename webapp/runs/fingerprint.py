"""A name for a run, which stays the same in every replay of it and in every release."""

import hashlib

import msgspec

from hopfield_lab.webapp.runs.recipe import Recipe

# Stored runs were named by all of these. A field that is added later counts only when it is used.
SETUP_FIELDS = (
    *("patterns", "off", "rule", "degree", "threshold", "self_connections"),
    *("order", "tie", "temperature", "cool_down", "cool_from", "max_sweeps"),
    *("start", "seed", "trial", "pmax1", "pmax2", "cue", "since"),
)
EDIT_FIELDS = ("time", "seq", "cells", "temperature", "cool_down")


def fingerprint(recipe: Recipe) -> str:
    setup = recipe.setup
    later = [each for each in setup.as_dict().items() if each[0] not in SETUP_FIELDS]
    values = [getattr(setup, name) for name in SETUP_FIELDS] + later
    edits = [[getattr(edit, name) for name in EDIT_FIELDS] for edit in recipe.edits]
    return hashlib.sha256(msgspec.json.encode([values, edits])).hexdigest()[:32]
