"""CSV for people to open in a spreadsheet, where a user's text must never run as a formula."""

import csv
import io
from collections.abc import Iterable

FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def as_text(cell: object) -> object:
    """Put an apostrophe before text that could be read as a formula. Numbers stay as they are.

    Text that already starts with an apostrophe gets one too, so that `from_text` is exact.
    """
    if isinstance(cell, str) and (
        cell.startswith(("\t", "\r", "\n")) or cell.lstrip().startswith((*FORMULA_STARTS, "'"))
    ):
        return "'" + cell
    return cell


def from_text(cell: str) -> str:
    """Undo `as_text`."""
    return cell[1:] if as_text(cell[1:]) == cell else cell


def spreadsheet(rows: Iterable[Iterable[object]], *, decimal_comma: bool = False) -> bytes:
    """A CSV file. The byte-order mark makes Excel read it as UTF-8; None is an empty cell.

    Where decimals take a comma, Excel also expects semicolons between the cells.
    """

    def written(cell: object) -> object:
        if decimal_comma and isinstance(cell, float):
            return str(cell).replace(".", ",")
        return as_text(cell)

    text = io.StringIO()
    writer = csv.writer(text, delimiter=";" if decimal_comma else ",")
    writer.writerows(map(written, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")
