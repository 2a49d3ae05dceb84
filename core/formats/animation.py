"""A run as an animated GIF for slides."""

import io
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from hopfield_lab.core.patterns import Cells, Numbers

MAX_FRAMES = 100
SIDE = 520
MARGIN = 16
FIRST_MS, LAST_MS, RUN_MS = 1200, 2500, 6000
# A cell's colour is its value, plus NEW if it has just changed.
BLANK, INK, NEW, PAPER, BAR = 0, 1, 2, 4, 5
PALETTE = bytes.fromhex("eef1f6 1c2540 ffd9a8 e8710a ffffff 3b6fd4")


def write_gif(cue: Cells, changes: Sequence[int | Sequence[int]]) -> bytes:
    """Each change is a neuron that flips, or a list of neurons that flip together.

    The cue is (rows, cols). A long run has several changes in a frame.
    """
    from PIL import Image

    steps = min(len(changes), MAX_FRAMES - 2)
    ends = [len(changes) * step // max(steps, 1) for step in range(steps + 1)]
    is_ink = np.atleast_2d(cue) > 0
    frames = [_frame(is_ink * INK, 0)]
    for start, end in pairwise(ends):
        neurons = np.hstack(changes[start:end]).astype(np.intp)
        flipped = np.bincount(neurons, minlength=cue.size).reshape(is_ink.shape) % 2 == 1
        is_ink = is_ink ^ flipped
        frames.append(_frame(is_ink * INK + flipped * NEW, end / len(changes)))
    frames.append(_frame(is_ink * INK, 1))

    images = [Image.fromarray(frame) for frame in frames]
    for image in images:
        image.putpalette(PALETTE)
    # Unequal waits would distort the run, and GIF counts in hundredths of a second.
    wait = min(400, RUN_MS // max(steps, 1)) // 10 * 10
    durations = [FIRST_MS, *[wait] * steps, LAST_MS]
    file = io.BytesIO()
    images[0].save(
        file,
        "GIF",
        save_all=True,
        append_images=images[1:],
        duration=durations,
        loop=0,
        optimize=False,
    )
    return file.getvalue()


def _frame(colours: Numbers, progress: float) -> Numbers:
    """The grid, with a gap between its cells and a progress bar below."""
    zoom = min(64, SIDE // max(colours.shape))
    gap = max(1, zoom // 16)
    grid = colours.astype(np.uint8).repeat(zoom, axis=0).repeat(zoom, axis=1)
    grid[np.arange(grid.shape[0]) % zoom < gap] = PAPER
    grid[:, np.arange(grid.shape[1]) % zoom < gap] = PAPER
    frame = np.pad(grid, ((MARGIN, 2 * MARGIN), (MARGIN, MARGIN + gap)), constant_values=PAPER)
    bar = frame[-MARGIN - 5 : -MARGIN, MARGIN + gap : -MARGIN - gap]
    bar[:] = BLANK
    bar[:, : round(progress * bar.shape[1])] = BAR
    return frame
