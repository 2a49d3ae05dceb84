"""Images: any picture as shades of grey, or the lab's own sheet of patterns."""

import io
import json
import math
import warnings
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageOps, PngImagePlugin, TiffImagePlugin

from hopfield_lab.core.errors import InputError
from hopfield_lab.core.formats.about import CUE_ONLY, About, about_from
from hopfield_lab.core.formats.blocks import Block, Budget, decoding
from hopfield_lab.core.formats.fitting import EVEN
from hopfield_lab.core.patterns import PatternSet, check_limits

KINDS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP", "AVIF", "PPM")
MAX_PIXELS = 40_000_000
WORKING_SIDE = 512
SHEET_KEY = "hopfield-lab"
GUTTER_GREY = 200


def read_image(file: str, data: bytes, budget: Budget) -> list[Block]:
    """The brightness from 0 to 255, in a block whose layout is "image"."""
    with decoding(file), warnings.catch_warnings(action="ignore"):
        try:
            image = Image.open(io.BytesIO(data), formats=KINDS)
        except Image.DecompressionBombError:
            raise _too_many_pixels(file) from None
        except OSError as error:
            raise _unknown_kind(file, data) from error
        image.draft("L", (WORKING_SIDE, WORKING_SIDE))  # a JPEG can unpack straight to less
        if image.width * image.height > MAX_PIXELS:
            raise _too_many_pixels(file)
        budget.spend(image.width * image.height // 2)
        if SHEET_KEY in image.info and (sheet := _read_sheet(file, image)):
            return [sheet]
        ImageOps.exif_transpose(image, in_place=True)
        grey = _grey(image)
        grey.thumbnail((WORKING_SIDE, WORKING_SIDE), Image.Resampling.BOX)
        return [Block(file, "", np.asarray(grey), layout="image")]


def _unknown_kind(file: str, data: bytes) -> InputError:
    """Pillow gives one error for a damaged header, and for a kind of pixel that it lacks."""
    if data.startswith((b"II*", b"MM\0*")) and _is_whole_tiff(data):
        return InputError(
            "{file} is whole, but Pillow, the image library, cannot read this kind of TIFF. "
            "Save it as PNG.",
            file=file,
        )
    return InputError(
        "{file} is damaged, or is a kind of image that cannot be read here. Save it again as PNG.",
        file=file,
    )


def _is_whole_tiff(data: bytes) -> bool:
    """Whether the file holds all the strips or tiles of pixels that its directory lists."""
    tags, stream = TiffImagePlugin.ImageFileDirectory_v2(data[:8]), io.BytesIO(data)
    stream.seek(tags.next)
    tags.load(stream)
    starts = tags.get(TiffImagePlugin.STRIPOFFSETS) or tags.get(TiffImagePlugin.TILEOFFSETS, ())
    sizes = tags.get(TiffImagePlugin.STRIPBYTECOUNTS) or tags.get(
        TiffImagePlugin.TILEBYTECOUNTS, ()
    )
    return bool(sizes) and all(at + n <= len(data) for at, n in zip(starts, sizes, strict=True))


def _too_many_pixels(file: str) -> InputError:
    return InputError(
        "{file} has more than {most} megapixels. Save it smaller.",
        code="too_large",
        file=file,
        most=MAX_PIXELS // 10**6,
    )


def _grey(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):  # Pillow would clip deep greys instead of scaling them
        deep = image.convert("F")
        scale = 255 / max(float(np.asarray(deep).max()), 1)
        return deep.point(lambda value: value * scale).convert("L")
    if not image.has_transparency_data:
        return image.convert("L")
    grey, alpha = image.convert("RGBA").convert("LA").split()
    on_paper = Image.composite(grey, Image.new("L", image.size, 255), alpha)
    is_white_on_nothing = (
        np.asarray(on_paper).min() > 255 * (1 - EVEN) and not np.asarray(alpha).all()
    )
    return ImageOps.invert(alpha) if is_white_on_nothing else on_paper


@dataclass(frozen=True)
class _Sheet:
    """Where each pattern lies on an exported image, in cells, with a gutter between them."""

    count: int
    rows: int
    cols: int

    @property
    def across(self) -> int:
        return min(self.count, max(8, math.isqrt(self.count)))

    @property
    def shape(self) -> tuple[int, int]:
        down = math.ceil(self.count / self.across)
        return down * (self.rows + 1) - 1, self.across * (self.cols + 1) - 1

    @property
    def size(self) -> tuple[int, int]:
        zoom = max(1, min(24, 2000 // max(self.shape)))
        return self.shape[1] * zoom, self.shape[0] * zoom

    def place(self, index: int) -> tuple[slice, slice]:
        top, left = index // self.across * (self.rows + 1), index % self.across * (self.cols + 1)
        return slice(top, top + self.rows), slice(left, left + self.cols)


def _read_sheet(file: str, image: Image.Image) -> Block | None:
    """The cells come from the pixels, so that painting on an exported sheet works."""
    note = json.loads(image.info[SHEET_KEY])
    names, rows, cols = [str(name) for name in note["names"]], int(note["rows"]), int(note["cols"])
    check_limits(len(names), rows, cols)
    sheet = _Sheet(len(names), rows, cols)
    if image.size != sheet.size:
        return None
    is_ink = np.asarray(_grey(image).resize(sheet.shape[::-1], Image.Resampling.BOX)) < 128
    cells = np.stack([is_ink[sheet.place(index)] for index in range(sheet.count)])
    about = about_from(note, note.get(CUE_ONLY, ()))
    return Block(file, "", cells, layout="first", row_names=names, about=about)


def write_png(patterns: PatternSet, about: About) -> bytes:
    """All the patterns on one sheet, with their names, shape and `about` in a note inside."""
    rows, cols = patterns.shape
    sheet = _Sheet(len(patterns), rows, cols)
    pixels = np.full(sheet.shape, GUTTER_GREY, np.uint8)
    for index, cells in enumerate(patterns.cells):
        pixels[sheet.place(index)] = np.where(cells > 0, 0, 255)
    note: dict[str, object] = {"rows": rows, "cols": cols, "names": patterns.names}
    note |= about.fields()
    if about.off:
        note[CUE_ONLY] = about.cue_marks(len(patterns))
    notes = PngImagePlugin.PngInfo()
    notes.add_text(SHEET_KEY, json.dumps(note))
    file = io.BytesIO()
    image = Image.fromarray(pixels).resize(sheet.size, Image.Resampling.NEAREST)
    image.save(file, "PNG", pnginfo=notes)
    return file.getvalue()
