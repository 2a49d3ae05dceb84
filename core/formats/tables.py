"""Rows of numbers, with whatever titles, headers and names people and programs put around them."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import product

import numpy as np

from hopfield_lab.core.errors import InputError
from hopfield_lab.core.formats.about import CUE_ONLY, FIELDS, About, about_from
from hopfield_lab.core.formats.blocks import (
    MAX_CELLS,
    SIZES,
    Block,
    Budget,
    Numerals,
    check_even,
    decoding,
    not_a_number,
    title_of,
    without_file_title,
)
from hopfield_lab.core.formats.kinds import has_shades, label_column
from hopfield_lab.core.patterns import MAX_SIDE, Floats, PatternSet
from hopfield_lab.core.spreadsheet import from_text, spreadsheet

SEPARATORS = "\t;,|"
PACKED = re.compile(r"[01]{2,}")
CELL_HEADER = re.compile(r"r(\d{1,2})c(\d{1,2})", re.IGNORECASE | re.ASCII)
PIXEL_HEADER = re.compile(r"(?:pixel|pix|px)[ _]?(\d{1,7})", re.IGNORECASE | re.ASCII)
NAME_HEADERS = {"name", "label", "nume"}
CLASS_HEADERS = {"class", "target", "digit", *NAME_HEADERS}
INDEX_HEADERS = {"", "unnamed: 0", "id", "index", "class", "pattern", *NAME_HEADERS}
OWN_HEADER = re.compile(r'^"?name"?([,;\t])"?r\d+c\d+\b', re.MULTILINE)
SAMPLE = 10_000
EDGE = 3
"""How many cells at each end of a row may be something other than the pattern."""


@dataclass
class _Table:
    name: str = ""
    header: list[str] = field(default_factory=list)
    rows: list[Floats] = field(default_factory=list)
    texts: list[dict[int, str]] = field(default_factory=list)
    """For each row, the text at its ends and of its first cells that are no number."""
    lines: list[int] = field(default_factory=list)
    fields: list[dict[str, str]] = field(default_factory=list)
    """For each row, what its columns say about the set."""


def read_table(file: str, text: str, budget: Budget) -> list[Block]:
    if wrapped := re.search(
        r"^ {0,9}Columns \d+ (through|and) \d+:?$", text[:SAMPLE], re.MULTILINE
    ):
        raise InputError(
            "{file}, line {line}: MATLAB has wrapped these rows. Paste mat2str(x) instead.",
            file=file,
            line=text.count("\n", 0, wrapped.start()) + 1,
        )
    with decoding(file):
        return read_rows(file, _split(text.split("\n")), budget)


def is_exported_table(text: str) -> bool:
    return OWN_HEADER.search(text[:SAMPLE]) is not None


def read_exported_table(file: str, text: str, budget: Budget) -> list[Block]:
    """The form that `write_table` gives, in which a name may look like anything."""
    header = OWN_HEADER.search(text)
    assert header
    Budget().spend(cells=2 * text.count(header[1]))
    with decoding(file):
        return read_rows(file, csv.reader(io.StringIO(text), delimiter=header[1]), budget)


def _split(lines: list[str]) -> Iterator[list[str]]:
    """Cut every line as the line with the most ones and zeros is cut."""
    sample = max(lines[:2000], key=_likeness_to_data).strip(SEPARATORS + ' "').strip()
    separator = next((each for each in SEPARATORS if each in sample[-200:]), None)
    *before, last = sample.split(separator, 100) or [""]
    # A row of greys may end with 10 or 101, but has many cells before it.
    is_packed = PACKED.fullmatch(last := last.strip()) and len(before) < len(last)
    for line in lines:
        if line.startswith(("# ", "% ", "//")):
            cells = [line]
        elif '"' in line and len(line) < MAX_CELLS:
            cells = next(csv.reader([line], delimiter=separator or " ", skipinitialspace=True))
        else:
            cells = line.rstrip("; ").split(separator, MAX_CELLS)
        # A run of bits with a slip in it is still a row, to be reported, and not a title.
        bits = cells[-1].strip() if is_packed and cells else ""
        if PACKED.fullmatch(bits) or bits.count("0") + bits.count("1") > max(2, len(bits) * 2 / 3):
            cells[-1:] = bits[: MAX_CELLS + 1]
        yield cells


def _likeness_to_data(line: str) -> tuple[bool, bool, int]:
    words = line[-200:].lower()
    truths = words.count("true") + words.count("fals")
    digits = words.count("0") + words.count("1")
    letters = sum(map(str.isalpha, words))
    return digits + truths > 1, digits + 6 * truths > letters, digits + truths


def read_rows(file: str, rows: Iterable[list[str]], budget: Budget) -> list[Block]:
    """The tables in rows of cells. Blank rows and titles divide them."""
    numerals = Numerals()
    tables = [_Table()]
    for line, (cells, fields) in enumerate(_fields_apart(rows), 1):
        budget.spend(cells=len(cells) * (3 if len(cells) > MAX_CELLS else 1))
        while cells and not cells[-1].strip():
            cells.pop()
        table, values = tables[-1], numerals.row(cells)
        if cells and _is_data(cells, values, table):
            if len(table.rows) == 1 and len(table.rows[0]) == 1 and len(cells) > 2:
                tables[-1] = table = _Table(table.texts[0][0].strip())  # a digit as a title
            elif _is_sizes(table, values):
                tables[-1] = table = _Table()
            ends = [*range(min(EDGE, len(cells))), len(cells) - 1]
            words = np.isnan(values).nonzero()[0][: 20 * EDGE].tolist()
            table.rows.append(values)
            table.texts.append({at: cells[at] for at in ends + words})
            table.lines.append(line)
            table.fields.append(fields)
            continue
        if _is_sizes(table, values):
            tables[-1] = table = _Table()
        if table.rows:
            budget.spend(blocks=len(table.rows) > 1)
            tables.append(table := _Table())
        if cells and not _is_under_header(cells, table.header):
            table.header = [cell.strip() for cell in cells]
            table.name = title_of(" ".join(table.header[:8])) if len(cells) < 8 else table.name
    tables = _rejoined([table for table in tables if table.rows])
    blocks = [block for table in tables if (block := _block(file, table)).values.size]
    return without_file_title(blocks)


def _is_under_header(cells: list[str], header: list[str]) -> bool:
    """Whether this is a line of units or notes, which says less than the header above it."""
    if _names_cells(header):
        return not _names_cells(cells)
    return len(cells) == len(header) and len(set(cells)) < len(set(header))


def _names_cells(header: list[str]) -> bool:
    names = (cell.strip() for cell in header[:8])
    return any(CELL_HEADER.fullmatch(name) or PIXEL_HEADER.fullmatch(name) for name in names)


def _is_sizes(table: _Table, next_row: Floats) -> bool:
    """Whether its only row so far is a line such as "5 5 3", which the next row is not like."""
    if len(table.rows) != 1 or len(row := table.rows[0]) > 3 or np.count_nonzero(row > 1) < 2:
        return False
    is_unlike = len(next_row) != len(row) or (row.max() <= MAX_SIDE and next_row.max() <= 1)
    return bool(is_unlike and SIZES.fullmatch(" ".join(f"{each:g}" for each in row)))


def _fields_apart(rows: Iterable[list[str]]) -> Iterator[tuple[list[str], dict[str, str]]]:
    """Each row without the columns that are about the set, and what it had in them."""
    columns: dict[int, str] = {}
    for cells in rows:
        if not columns and _names_cells(cells):
            names = (cell.strip().lower().replace(" ", "_") for cell in cells)
            columns = {at: name for at, name in enumerate(names) if name in FIELDS}
        present = sorted((at for at in columns if at < len(cells)), reverse=True)
        yield cells, {columns[at]: from_text(cells.pop(at)) for at in present}


def _about(table: _Table) -> About:
    """A row that was added by hand may leave these columns empty."""
    said = {name: value for row in table.fields[::-1] for name, value in row.items() if value}
    return about_from(said, Numerals().row([row.get(CUE_ONLY, "") for row in table.fields]))


def _is_data(cells: list[str], values: Floats, table: _Table) -> bool:
    is_cell = (np.abs(values) == 1) | (values == 0)
    count = np.count_nonzero(is_cell)
    is_named_row = table.header[:1] == ["name"] and is_cell[1:].any() and not _counts_up(values[1:])
    if count == len(cells) or is_named_row:
        return True
    filled = sum(map(bool, cells))
    numbers = values[~np.isnan(values)]
    if table.rows and len(cells) == len(table.rows[-1]):
        return 2 * len(numbers) >= filled
    if not table.rows and cells[0] in INDEX_HEADERS and cells[1:] in (["0"], ["0", "1"]):
        return False
    if _counts_up(numbers):
        return False
    words = filled - len(numbers)
    is_mostly_numbers = len(numbers) > 2 and words <= (EDGE - 1) * (len(numbers) >= 8)
    return bool(2 * count > filled or (is_mostly_numbers and not _could_be_header(numbers)))


def _could_be_header(numbers: Floats) -> bool:
    """Columns may be named with numbers, but not with repeats, fractions or greys."""
    if len(np.unique(numbers)) < len(numbers) or (numbers != numbers.round()).any():
        return False
    is_like_greys = len(numbers) + 30 < numbers.max() < 256 and not (np.diff(numbers) > 0).all()
    return not is_like_greys


def _counts_up(numbers: Floats) -> bool:
    """As the row and column numbers that pandas adds do."""
    return len(numbers) > 2 and numbers[0] in (0, 1) and bool((np.diff(numbers) == 1).all())


def _rejoined(tables: list[_Table]) -> list[_Table]:
    """Blank lines divide pictures, but mean nothing among rows that are whole patterns."""
    if len(tables) < 2:
        return tables
    first, heights = tables[0], {len(table.rows) for table in tables}
    width = len(first.rows[0])
    is_uneven_and_wide = len(heights) > 1 and width > 2 * max(heights)
    has_names = np.isnan(first.rows[0][0]) and first.texts[0][0].strip()
    has_header = len(first.header) == width
    is_titled = any(table.header for table in tables[1:])
    if is_titled and (heights == {1} or not (width > MAX_SIDE or is_uneven_and_wide)):
        return tables
    if not (heights == {1} or width > MAX_SIDE or is_uneven_and_wide or has_names or has_header):
        return tables
    for table in tables[1:]:
        first.rows += table.rows
        first.texts += table.texts
        first.lines += table.lines
        first.fields += table.fields
    return [first]


def _block(file: str, table: _Table) -> Block:
    check_even(file, [len(row) for row in table.rows], table.lines)
    values = np.stack(table.rows)
    start, end = 0, values.shape[1]
    if _names_cells(table.header):
        del table.header[end:]  # the last columns were left empty
    # A printed data frame has no header above its index.
    header = [""] * (end - len(table.header)) + table.header
    if len(table.header) not in (end, end - 1) or len(table.header) < 2:
        header = []

    def column(at: int) -> list[str]:
        return [from_text(texts.get(at, "?").strip()) for texts in table.texts]

    while start < end and not any(column(start)):
        start += 1
    names: list[str] = []
    has_greys = has_shades(values[:, min(start + EDGE - 1, end - 1) :])
    for turn in range(EDGE - 1):
        heading = header[start].lower() if header and len(table.header) == end > start else None
        heading = None if turn and not heading else heading
        if start < end - 1 and (
            heading in INDEX_HEADERS or _is_labels(values[:, start], has_greys)
        ):
            is_index = heading not in NAME_HEADERS and np.array_equal(
                values[:, start], np.arange(len(values))
            )
            names = names if is_index else column(start)
            start += 1
    has_company = bool(header) or len(values) > 1
    name_headers = CLASS_HEADERS if has_greys else NAME_HEADERS
    ends_with_names = bool(header) and header[-1].lower() in name_headers
    if end - start > 2 and (ends_with_names or (has_company and np.isnan(values[:, -1]).all())):
        names, end = names or column(end - 1), end - 1
    values = values[:, start:end]
    if (is_word := np.isnan(values)).any():
        row, at = divmod(int(is_word.argmax()), end - start)
        raise not_a_number(file, table.lines[row], table.texts[row].get(start + at, ""))
    header = header[start:end]
    if has_greys and not names and (labels := label_column(values)) is not None:
        names = [f"{each:g}" for each in values[:, labels]]
        values = np.delete(values, labels, axis=1)
        del header[labels : labels + 1]
    name = "" if header else table.name
    block = Block(file, name, values, table.lines, row_names=names, column_names=header)
    block = replace(block, about=_about(table), is_one_line=len(values) == 1)
    return _placed_by_header(_sorted_by_header(block))


def _is_labels(column: Floats, has_greys: bool) -> bool:
    """One odd value in a column is a mistake; several make it names, unless all is grey."""
    odd = 0 if has_greys else np.count_nonzero((np.abs(column) != 1) & (column != 0))
    is_varied = len(np.unique(column)) > 2 or np.isnan(column).all()
    return bool(np.isnan(column).all() or (odd > 1 and is_varied) or _counts_up(column))


def _sorted_by_header(block: Block) -> Block:
    """A program that sorts columns by name puts pixel10 before pixel2."""
    matches = [PIXEL_HEADER.fullmatch(name) for name in block.column_names]
    numbers = [int(match[1]) for match in matches if match]
    if not numbers or len(numbers) != len(matches):
        return block
    return replace(block, values=block.values[:, np.argsort(numbers)], column_names=())


def _placed_by_header(block: Block) -> Block:
    """Headers such as r2c5 say where each cell goes, which settles shape and order."""
    matches = [CELL_HEADER.fullmatch(name) for name in block.column_names]
    places = [(int(match[1]), int(match[2])) for match in matches if match]
    if not places or len(places) != len(matches):
        return block
    row_numbers, col_numbers = (sorted(set(each)) for each in zip(*places, strict=True))
    rows, cols = len(row_numbers), len(col_numbers)
    if len(set(places)) != len(places):
        return block
    if absent := sorted(set(product(row_numbers, col_numbers)) - set(places)):
        raise InputError(
            "{file} has no column {column}.", file=block.file, column="r{}c{}".format(*absent[0])
        )
    in_order = sorted(range(len(places)), key=places.__getitem__)
    return replace(block, values=block.values[:, in_order].reshape(-1, rows, cols), layout="first")


def write_table(patterns: PatternSet, about: About, decimal_comma: bool) -> bytes:
    """One pattern a line, under a header that names each cell's row and column.

    What is said of the set is repeated on each line, so that lines can be sorted and deleted.
    """
    more = {name: [value] * len(patterns) for name, value in about.fields().items()}
    if about.off:
        more[CUE_ONLY] = [*about.cue_marks(len(patterns))]
    header = ["name", *(f"r{row + 1}c{col + 1}" for row, col in np.ndindex(patterns.shape))]
    flat = patterns.cells.reshape(len(patterns), -1)
    lines = (
        [name, *cells.tolist(), *said]
        for name, cells, *said in zip(patterns.names, flat, *more.values(), strict=True)
    )
    return spreadsheet([[*header, *more], *lines], decimal_comma=decimal_comma)
