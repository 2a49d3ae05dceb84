"""Typed characters as patterns, drawn with the pen strokes of data/font.txt.

No system font or rasteriser is involved, so a character has the same cells on every computer.
"""

import unicodedata
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from hopfield_lab.core.errors import InputError, shown
from hopfield_lab.core.patterns import Cells, Floats, PatternSet, check_limits, from_mask

Canvas = NDArray[np.bool_]
Stroke = list[tuple[int, int, bool]]
"""Points as (x, y, whether the stroke only bends towards it)."""

WIDTH, SMALL_TOP, BASELINE, ACCENT_HEIGHT = 8, 4, 12, 4
ACCENTS_BELOW = "\u0326\u0327\u0328"
CURVE_STEPS = np.arange(1, 9)[:, None] / 8


def glyphs(text: str, shape: tuple[int, int]) -> PatternSet:
    """One pattern for each different character of `text`, named after it. Spaces are skipped."""
    characters = list(dict.fromkeys("".join(unicodedata.normalize("NFC", text).split())))
    if not characters:
        raise InputError("Type at least one character.")
    check_limits(len(characters), *shape)
    return PatternSet(np.stack([glyph(each, shape) for each in characters]), characters)


def glyph(character: str, shape: tuple[int, int]) -> Cells:
    """One character, as large as the grid allows."""
    check_limits(1, *shape)
    font = _font()
    parts = unicodedata.normalize("NFD", character)
    letter, accent = parts[:1], parts[1:]
    has_letter = letter in font and not unicodedata.combining(letter)
    if not has_letter or (accent and not (accent in font and unicodedata.combining(accent))):
        raise InputError(
            "The lab's font has no {character}. Draw it on the grid, or import a picture of it.",
            character=shown(character),
        )
    canvas = np.zeros(shape, dtype=bool)
    body = _writing_area(canvas)
    pen = max(1, round(min(body.shape[0] / 6.5, body.shape[1] / 5)))
    above = bool(accent) and accent not in ACCENTS_BELOW
    strokes = font["ı" if letter == "i" and above else letter]
    heights = [y for stroke in strokes for _, y, _ in stroke]
    if accent and len(body) >= 4:
        body = _draw_accent(body, font[accent], above, pen)
        pen = max(1, min(pen, round(len(body) / 6)))
    # A small letter keeps the room above it, unless an accent or a low grid needs that room.
    top = min(*heights, SMALL_TOP) if accent or len(body) < 7 else 0
    _draw(body, strokes, top, max(*heights, BASELINE), pen)
    return from_mask(canvas)


def _writing_area(canvas: Canvas) -> Canvas:
    """A view of the middle of the grid, with a margin and a letter's proportions."""
    rows, cols = canvas.shape
    height, width = rows - 2 * (rows // 13), cols - 2 * (cols // 12)
    height, width = min(height, 2 * width + 1), min(width, max(5, round(height * 0.85)))
    top, left = (rows - height) // 2, (cols - width) // 2
    return canvas[top : top + height, left : left + width]


def _draw_accent(area: Canvas, strokes: list[Stroke], above: bool, pen: int) -> Canvas:
    """Draw the accent, and return the part of the area that is left for the letter."""
    rows, cols = area.shape
    height = max(2 if rows >= (7 if above else 9) else 1, rows // 5)
    taken = height + (max(1, pen // 3) if rows - height >= 6 else 0)
    band = area[:height] if above else area[-height:]
    _draw(band[:, cols // 5 : cols - cols // 5], strokes, 0, ACCENT_HEIGHT, max(1, pen * 2 // 3))
    return area[taken:] if above else area[:-taken]


def _draw(area: Canvas, strokes: list[Stroke], top: int, bottom: int, pen: int) -> None:
    """Ink the cells within half a pen of a stroke, with the font's `top` on the first row."""
    rows, cols = area.shape
    half_width = (cols - pen) // 2
    cells = np.dstack(np.meshgrid(range(cols), range(rows))).astype(float) - (pen - 1) / 2
    for stroke in strokes:
        # Points snap to whole cells, from the middle outwards, so stems are even and symmetric.
        points = np.array(
            [
                (
                    half_width + round((2 * x / WIDTH - 1) * half_width),
                    round((y - top) / (bottom - top) * (rows - pen)),
                )
                for x, y, _ in stroke
            ],
            dtype=float,
        )
        for start, end in pairwise(_path(points, [bends for _, _, bends in stroke])):
            area |= _squared_distance(cells, start, end) <= (pen / 2) ** 2


def _path(points: Floats, bends: list[bool]) -> list[Floats]:
    """The stroke as short straight lines. The first point comes twice, so a dot is a line too."""
    path = [points[0]]
    for at, point in enumerate(points):
        if bends[at]:
            t, rest = CURVE_STEPS, 1 - CURVE_STEPS
            path.extend(rest * rest * path[-1] + 2 * t * rest * point + t * t * points[at + 1])
        else:
            path.append(point)
    return path


def _squared_distance(cells: Floats, start: Floats, end: Floats) -> Floats:
    line, offsets = end - start, cells - start
    along = np.clip((offsets * line).sum(axis=-1) / ((line * line).sum() or 1), 0, 1)
    distances: Floats = np.square(offsets - along[..., None] * line).sum(axis=-1)
    return distances


@cache
def _font() -> dict[str, list[Stroke]]:
    font = {}
    for line in (Path(__file__).parent / "data/font.txt").read_text("utf-8").splitlines():
        name, drawing = line.split(" ", 1)
        if name != ";":
            font[chr(int(name[2:], 16)) if name.startswith("U+") else name] = [
                [(int(point[0], 36), int(point[1], 36), "~" in point) for point in stroke.split()]
                for stroke in drawing.split("|")
            ]
    return font
