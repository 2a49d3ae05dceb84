"""NumPy's .npy, and the two kinds of zip archive: NumPy's .npz and Excel's .xlsx."""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np

from hopfield_lab.core.errors import InputError
from hopfield_lab.core.formats.blocks import Block, Budget, decoding
from hopfield_lab.core.formats.tables import read_rows

PICKLED = re.compile(rb"'descr': '\|O'")
SHEET = re.compile(r"xl/worksheets/(\w+)\.xml")
CELL_ADDRESS = re.compile(r"([A-Z]{1,3})\d+")


def read_npy(file: str, data: bytes, budget: Budget) -> list[Block]:
    if PICKLED.search(data[:200]):
        raise InputError(
            "{file} holds pickled objects, which could run code. Save an array of numbers.",
            code="pickle",
            file=file,
        )
    with decoding(file):
        values = np.lib.format.read_array(io.BytesIO(data), allow_pickle=False)
        return [Block(file, "", values)] if values.dtype.kind in "biuf" else []


def read_zip(file: str, data: bytes, budget: Budget) -> list[Block]:
    with decoding(file), zipfile.ZipFile(io.BytesIO(data)) as archive:
        budget.spend(blocks=len(archive.namelist()))
        if "xl/workbook.xml" in archive.namelist():
            return _read_workbook(file, archive, budget)
        members = [name for name in archive.namelist() if name.endswith(".npy")]
        if not members:
            raise InputError(
                "{file} is an archive or a document. Unpack it, or save its table as CSV.",
                file=file,
            )
        return [
            replace(block, name=member.removesuffix(".npy"), is_variable=True)
            for member in members
            for block in read_npy(file, _unpack(archive, member, budget), budget)
        ]


def _unpack(archive: zipfile.ZipFile, member: str, budget: Budget) -> bytes:
    entry = archive.getinfo(member)
    budget.spend(entry.file_size)
    # zipfile bounds what it unpacks at a time only for these, which NumPy and Excel use.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile
    with archive.open(entry) as stream:
        return stream.read(entry.file_size)


def _read_workbook(file: str, archive: zipfile.ZipFile, budget: Budget) -> list[Block]:
    texts = []
    if "xl/sharedStrings.xml" in archive.namelist():
        items = _elements(_unpack(archive, "xl/sharedStrings.xml", budget), "si", budget)
        texts = ["".join(item.itertext()) for item in items]
    return [
        block
        for member in archive.namelist()
        if SHEET.fullmatch(member)
        for block in read_rows(file, _rows(_unpack(archive, member, budget), texts, budget), budget)
    ]


def _elements(xml: bytes, tag: str, budget: Budget) -> Iterator[ElementTree.Element]:
    if b"<!DOCTYPE" in xml or b"\0" in xml:  # entities could unpack without a limit
        raise ElementTree.ParseError
    budget.spend(cells=4 * xml.count(b"<"))  # an element costs as much as several cells of text
    for _, element in ElementTree.iterparse(io.BytesIO(xml)):
        if element.tag.endswith("}" + tag):
            budget.spend(lines=1)
            yield element
            element.clear()


def _rows(xml: bytes, texts: list[str], budget: Budget) -> Iterator[list[str]]:
    """A sheet leaves out its empty rows and cells, so put them back."""
    line = 0
    for row in _elements(xml, "row", budget):
        skipped = max(0, int(row.get("r", line + 1)) - line - 1)
        budget.spend(lines=skipped)
        yield from ([] for _ in range(skipped))
        line += skipped + 1
        cells: list[str] = []
        for cell in row:
            if address := CELL_ADDRESS.fullmatch(cell.get("r", "")):
                cells += [""] * (_column_number(address[1]) - 1 - len(cells))
            value = cell.findtext("{*}v") or cell.findtext("{*}is/{*}t") or ""
            cells.append(texts[int(value)] if cell.get("t") == "s" else value)
        yield cells


def _column_number(letters: str) -> int:
    return sum(26**at * (ord(letter) - ord("A") + 1) for at, letter in enumerate(letters[::-1]))
