"""Long work on files. It runs in worker processes, so it imports nothing of the server."""

from pathlib import Path
from typing import Any

import numpy as np

from hopfield_lab.core.errors import InputError
from hopfield_lab.core.formats import About, Reading, readings, write_weights
from hopfield_lab.core.formats.reading import File
from hopfield_lab.core.patterns import Cells, PatternSet, to_bits
from hopfield_lab.core.rules import train

THRESHOLD_STEPS = 100
PREVIEW_PATTERNS = 32
PREVIEW_CELLS = 24_576


def previews(files: list[File], options: dict[str, Any]) -> list[dict[str, Any]]:
    """The first few patterns of each possible reading."""
    return [_preview(reading) for reading in readings(files, **options)]


def chosen_reading(
    files: list[File], options: dict[str, Any], index: int
) -> tuple[PatternSet, About]:
    found = readings(files, **options)
    if index >= len(found):
        raise InputError("{field} must be from 0 to {last}.", field="reading", last=len(found) - 1)
    return found[index].patterns, found[index].about


def save_weights(path: Path, format: str, cells: Cells, training: dict[str, Any]) -> None:
    """Train again and write to a file: a matrix of 130 MB is too much to pass between processes."""
    path.write_bytes(write_weights(train(cells, **training), format))


def _preview(reading: Reading) -> dict[str, Any]:
    patterns = reading.patterns
    shown = min(PREVIEW_PATTERNS, PREVIEW_CELLS // patterns.cells[0].size)
    preview: dict[str, Any] = {
        **reading.values,
        "label": reading.label,
        "variable": reading.variable,
        "layout": reading.layout,
        "certain": reading.certain,
        "title": reading.about.title,
        "rule": reading.about.rule,
        "off": reading.about.off,
        "count": len(patterns),
        "names": patterns.names[:shown],
        "bits": [to_bits(cells) for cells in patterns.cells[:shown]],
    }
    if reading.greys is not None:
        # The first step of the slider at which each cell is ink, so the page can redraw alone.
        steps = np.arange(THRESHOLD_STEPS + 1) / THRESHOLD_STEPS
        greys = reading.greys[:shown].reshape(-1, patterns.cells[0].size)
        preview["ink_from"] = np.searchsorted(steps, greys, side="right").tolist()
        preview["threshold"] = reading.threshold
    return preview
