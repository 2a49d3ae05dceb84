"""From shades of grey to cells: fitting a picture to a grid, and choosing its threshold."""

import numpy as np
from PIL import Image, ImageFilter, ImageOps

from hopfield_lab.core.patterns import Floats, Numbers

EVEN = 0.1
"""An image whose brightness varies less than this is blank."""


def fit_image(grey: Numbers, shape: tuple[int, int], fit: str) -> Floats:
    """The brightness of each cell, from 0 to 1."""
    image, size = Image.fromarray(grey), shape[::-1]
    if fit == "drawing":
        image = _pen_strokes(image)
    if fit != "stretch":
        pixels = np.asarray(image)
        edge = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
        scale = min(size[0] / image.width, size[1] / image.height)
        inner = max(1, round(image.width * scale)), max(1, round(image.height * scale))
        paper = Image.new("L", size, 255 if fit == "drawing" else int(np.median(edge)))
        corner = (size[0] - inner[0]) // 2, (size[1] - inner[1]) // 2
        paper.paste(image.resize(inner, Image.Resampling.BOX), corner)
        image = paper
    brightness: Floats = np.asarray(image.resize(size, Image.Resampling.BOX)) / 255
    # A pen's line covers little of a cell, so it has to count for more.
    return np.clip(1 - 4 * (1 - brightness), 0, 1) if fit == "drawing" else brightness


def _pen_strokes(image: Image.Image) -> Image.Image:
    """What is darker than the paper around it, cropped. This removes a photograph's shadows."""
    coarse = image.resize((24, 24), Image.Resampling.BOX).filter(ImageFilter.MaxFilter(5))
    paper = np.asarray(coarse.resize(image.size, Image.Resampling.BILINEAR))
    is_ink = np.asarray(image) < 0.7 * paper
    strokes = Image.fromarray(is_ink).convert("L")
    return ImageOps.invert(strokes.crop(strokes.getbbox()))


def best_threshold(brightness: Floats) -> float:
    """Otsu's threshold: the cut that sets dark and light cells furthest apart."""
    values = np.sort(brightness, axis=None)
    if values[-1] - values[0] < EVEN:
        return 0.5
    dark = np.arange(1, len(values))
    dark_sums = values.cumsum()[:-1]
    gaps = (values.sum() - dark_sums) / dark[::-1] - dark_sums / dark
    cut = int(np.argmax(dark * dark[::-1] * gaps**2))
    return float(values[cut] + values[cut + 1]) / 2
