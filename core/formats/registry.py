"""The table of formats. A file is known by its content, since names are often wrong."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePath
from pkgutil import resolve_name
from typing import Any

from hopfield_lab.core.errors import N_, InputError, check_choice, check_whole
from hopfield_lab.core.formats import drawings, literals, matlab, octave, tables
from hopfield_lab.core.formats.about import About
from hopfield_lab.core.formats.blocks import Block, Budget
from hopfield_lab.core.patterns import PatternSet


@dataclass(frozen=True)
class Writer:
    title: str
    suffix: str
    media_type: str
    write: Callable[..., bytes]


def _starts(signature: bytes) -> Callable[[bytes], object]:
    return re.compile(signature, re.DOTALL).match


def _on_demand(name: str) -> Callable[..., Any]:
    """Pillow, zip and XML load only when such a file is met."""
    return lambda *args: resolve_name(f"hopfield_lab.core.formats.{name}")(*args)


IMAGE = rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|BM....\0\0|II[*+]\0|MM\0[*+]|RIFF....WEBP|....ftypavi"
PORTABLE_BITMAP = rb"P[1-6]\s+(#[^\n]*\s+)*+[1-9]\d*\s+[1-9]\d*\s"

# Each is a test, and the reader of a file that passes it. The first that fits is used.
BINARY_READERS: list[tuple[Callable[[bytes], object], Callable[..., list[Block]]]] = [
    (matlab.is_mat5, matlab.read_mat),
    (_starts(rb"\x93NUMPY"), _on_demand("archives:read_npy")),
    (_starts(rb"PK\x03\x04"), _on_demand("archives:read_zip")),
    (_starts(IMAGE + b"|" + PORTABLE_BITMAP), _on_demand("images:read_image")),
    (matlab.is_mat4, matlab.read_mat),
]
TEXT_READERS = [
    (tables.is_exported_table, tables.read_exported_table),
    (octave.is_octave, octave.read_octave),
    (drawings.is_drawing, drawings.read_drawings),
    (literals.is_literal, literals.read_literals),
]

REFUSED = {
    rb"MATLAB 7\.3|\x89HDF|Octave-1-|\x1f\x8b": N_(
        "{file} is HDF5, gzip or Octave's binary format. Save it with save('-v7', 'name.mat')."
    ),
    rb"....ftyp(hei|mif1)": N_("{file} is a HEIC photograph. Share or export it as JPEG."),
    rb"\x80[\x02-\x05]": N_(
        "{file} holds pickled objects, which could run code. Save an array of numbers."
    ),
    rb"\xd0\xcf\x11\xe0|%PDF|{\\rtf": N_(
        "{file} is a document. Paste its patterns, or save them as CSV or .xlsx."
    ),
}

ENCODINGS = ["utf_8", "utf_16", "cp1250"]

MAT_TYPE = "application/x-matlab-data"
PATTERN_FORMATS = {
    "text": Writer(N_("Text"), ".txt", "text/plain", drawings.write_drawings),
    "csv": Writer(N_("CSV table"), ".csv", "text/csv", tables.write_table),
    "mat": Writer(N_("MATLAB file"), ".mat", MAT_TYPE, matlab.write_mat),
    "png": Writer(N_("PNG image"), ".png", "image/png", _on_demand("images:write_png")),
}


def read_blocks(file: str, content: bytes | str, budget: Budget) -> list[Block]:
    if isinstance(content, bytes):
        for signature, advice in REFUSED.items():
            if _starts(signature)(content):
                raise InputError(advice, file=file)
        for recognises, read in BINARY_READERS:
            if recognises(content):
                return read(file, content, budget)
    if (text := content if isinstance(content, str) else decoded(content)) is None:
        raise InputError(
            "{file} is not text, an image, or a MATLAB, NumPy or Excel file.", file=file
        )
    text = text.lstrip("\ufeff").replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    budget.spend(lines=text.count("\n"))
    fitting = (read for recognises, read in TEXT_READERS if recognises(text))
    return next(fitting, tables.read_table)(file, text, budget)


def decoded(data: bytes) -> str | None:
    """A text file in any of ENCODINGS. None if it is not text."""
    from charset_normalizer import from_bytes

    # Rows of punctuation look like noise to its measure of mess, so that measure is lifted.
    match = from_bytes(data, steps=1, chunk_size=1, threshold=100, cp_isolation=ENCODINGS).best()
    return None if match is None or "\0" in str(match) else str(match)


def write_patterns(
    patterns: PatternSet, format: str, about: About | None = None, *, decimal_comma: bool = False
) -> bytes:
    """A file in one of PATTERN_FORMATS, which reads back as the same set with the same `about`.

    Where decimals take a comma, Excel expects a CSV file's cells between semicolons.
    """
    about = about or About()
    for index in about.off:
        check_whole("off", index, 0, len(patterns) - 1)
    writer = PATTERN_FORMATS[check_choice("format", format, PATTERN_FORMATS)]
    options = {"decimal_comma": decimal_comma} if format == "csv" else {}
    return writer.write(patterns, about, **options)


def format_of(file: str) -> str:
    """The format in PATTERN_FORMATS that a file's name asks for."""
    by_suffix = {writer.suffix: name for name, writer in PATTERN_FORMATS.items()}
    return by_suffix[check_choice("suffix", PurePath(file).suffix.lower(), by_suffix)]
