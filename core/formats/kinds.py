"""Which of a file's arrays are patterns, plain or grey, and which are weights, labels or slips."""

import math
from collections import Counter
from collections.abc import Set
from dataclasses import replace
from itertools import groupby

import numpy as np

from hopfield_lab.core.errors import InputError
from hopfield_lab.core.formats.blocks import Block
from hopfield_lab.core.patterns import MAX_PATTERNS, Numbers

FEWEST_GREYS = 15
"""A 5×3 digit."""
SAMPLE = 200_000
CHUNK = 2**20
MOST_SHAPES = 64


def patterns_among(blocks: list[Block], neurons: Set[int], is_named: bool) -> list[Block]:
    """A slip in a pattern is reported, so that none goes missing. Greys become brightness.

    `neurons` has the sizes of the weight matrices among them. `is_named` is whether the user has
    chosen these variables.
    """
    found, rest = list[Block](), list[Block]()
    others = [block for block in blocks if is_named or not _is_of_network(block.values, neurons)]
    for _, same_file in groupby(others, key=lambda block: block.file):
        in_file = list(same_file)
        if greys := _grey_patterns(in_file):
            found += greys
            continue
        for block in in_file:
            (found if block.first_wrong_cell() is None else rest).append(block)
    shapes = {block.values.shape for block in found}
    for block in sorted(rest, key=lambda block: -block.values.size):
        sample = block.values.flat[:SAMPLE]
        is_spoilt = sample.size > 8 and np.mean(np.abs(sample) == 1) > 0.9
        # A program's other numbers are no attempt at a pattern.
        is_attempt = is_named or not block.is_variable or np.isin(sample, (-1, 0, 1)).mean() > 0.5
        if block.values.shape in shapes or is_spoilt or (is_attempt and not found):
            raise block.wrong_value()
    if neurons and not found:
        raise InputError(
            "{file} holds the weights of a network of {size} neurons, but no patterns. "
            "Only patterns can be imported.",
            file=blocks[0].file,
            size=max(neurons),
        )
    return found


def _grey_patterns(blocks: list[Block]) -> list[Block]:
    """One file's, named by their classes. Beside plain patterns, greys are some other data."""
    greys = [each.values for each in blocks if is_grey(each.values) and not is_weights(each.values)]
    by_shape = {values.shape: values for values in greys}
    if not 0 < len(by_shape) <= MOST_SHAPES:
        return []
    names, others = dict[tuple[int, ...], list[str]](), []
    for block in blocks:
        labels = {shape: _labels_in(block.values, values) for shape, values in by_shape.items()}
        names |= {shape: each for shape, each in labels.items() if each}
        others += [] if any(labels.values()) else [block]
    # Among greys of its size, a plain picture is one of them.
    plain = Counter(block.values.shape for block in others if block.first_wrong_cell() is None)
    if not plain <= Counter(values.shape for values in greys):
        return []
    found = [as_brightness(block) for block in others if block.values.shape in by_shape]
    return [
        replace(block, row_names=given, column_names=given)
        if (given := names.get(block.values.shape))
        else block
        for block in found
    ]


def _is_of_network(values: Numbers, neurons: Set[int]) -> bool:
    """Whether these are weights, or thresholds to go with them."""
    is_one_each = values.size in neurons and values.size == max(values.shape)
    return is_weights(values) or (is_one_each and (not values.any() or is_grey(values)))


def is_grey(values: Numbers) -> bool:
    """Whether these are shades, and not a pattern with a few slips, or a range of numbers."""
    if values.size < FEWEST_GREYS or not np.isfinite([values.min(), values.max()]).all():
        return False
    sample = values.flat[:SAMPLE].astype(np.float64)
    is_range = values.size == max(values.shape) and _is_sorted(sample)
    return not is_range and has_shades(sample) and not _has_one_odd_row(values)


def _has_one_odd_row(values: Numbers) -> bool:
    """Whether these are plain patterns, but for a row on another scale, such as their totals."""
    highest = values.max(axis=tuple(range(1, values.ndim)))
    return bool(len(values) > 2 and highest.max() > 1 and np.count_nonzero(highest != 1) == 1)


def has_shades(values: Numbers) -> bool:
    sample = values.flat[:SAMPLE]
    is_full = np.abs(sample) == 1
    shades = sample[~is_full & (sample != 0) & ~np.isnan(sample)]
    has_soft_edges = len(np.unique(shades)) > 3 and np.abs(shades).max() < 1
    return bool(has_soft_edges or len(shades) > max(2, is_full.sum() / 10))


def _is_sorted(values: Numbers) -> bool:
    return bool((np.diff(values) > 0).all() or (np.diff(values) < 0).all())


def is_weights(values: Numbers) -> bool:
    """Symmetric, with both signs. A symmetric picture has its background on the diagonal."""
    if values.ndim != 2 or len(values) != values.shape[1] or not values.min() < 0:
        return False
    diagonal = values.diagonal()
    is_likely = not diagonal.any() or (diagonal.min() >= 0 and is_grey(values))
    return bool(is_likely and np.allclose(values[:64], values.T[:64]))


def as_brightness(block: Block) -> Block:
    """From 255 for the lowest value to 0 for the highest, as in an image: high is ink."""
    low, high = float(block.values.min()), float(block.values.max())
    if not math.isfinite(high - low):
        raise block.wrong_value()
    flat = block.values.ravel()
    parts = [
        np.interp(flat[at : at + CHUNK], [low, high], [255, 0] if high > low else [255, 255])
        .round()
        .astype(np.uint8)
        for at in range(0, flat.size, CHUNK)
    ]
    return replace(block, values=np.concatenate(parts).reshape(block.values.shape), is_grey=True)


def _labels_in(values: Numbers, pictures: Numbers) -> list[str] | None:
    """The pictures' classes, if `values` has one for each: as a number, or as a row with one 1."""
    for count in pictures.shape[0], pictures.shape[-1]:
        if values.ndim != 2 or count not in values.shape or pictures.shape == (count, count):
            continue
        rows = values if len(values) == count else values.T
        if pictures.size < max(FEWEST_GREYS * count, 2 * rows.size):
            continue
        if rows.shape[1] == 1 and _are_classes(rows):
            return [f"{each:g}" for each in rows[:MAX_PATTERNS, 0]]
        if np.count_nonzero(rows) == count and (rows.max(axis=1) == 1).all():
            return [str(each) for each in rows[:MAX_PATTERNS].argmax(axis=1)]
    return None


def label_column(greys: Numbers) -> int | None:
    """Data sets such as MNIST have square pictures, with a class before or after each."""
    height, width = greys.shape
    ends = [(0, 1, 2), (width - 1, width - 2, width - 3)]
    ends = [end for end in ends if _are_classes(greys[:, end[0]])]
    if width < 65 or math.isqrt(width - 1) ** 2 != width - 1 or not ends:
        return None
    # At the other end is a picture's corner, which is mostly blank.
    end = max(ends, key=lambda end: np.count_nonzero(greys[:, end[0]]))
    outer_step, inner_step = np.abs(np.diff(greys[:, end])).mean(axis=0)
    could_be_picture = height / 2 <= width <= 2 * height
    return end[0] if outer_step > 3 * inner_step or not could_be_picture else None


def _are_classes(values: Numbers) -> bool:
    return bool(np.isin(values, np.arange(100)).all())
