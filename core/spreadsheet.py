"""CSV for people to open in a spreadsheet, where a user's text must never run as a formula."""

import csv
import io
import re
from collections.abc import Iterable

# Where Excel expects the other separator, a new cell begins after a comma or a semicolon.
RISKY_PLACE = re.compile(r"""(?:\A|(?<=[,;]))(?=[\t\r\n]|[\s"]*['=+\-@＝＋－＠])""")


def as_text(cell: object) -> object:
    """Put an apostrophe before text that could be read as a formula. Numbers stay as they are.

    Text that already starts with an apostrophe gets one too, so that `from_text` is exact.
    """
    return RISKY_PLACE.sub("'", cell) if isinstance(cell, str) else cell


def from_text(cell: str) -> str:
    """Undo `as_text`."""
    plain = re.sub(r"(?:\A|(?<=[,;]))'", "", cell)
    return plain if as_text(plain) == cell else cell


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
    return text.getvalue().encode("utf-8-sig", errors="replace")
