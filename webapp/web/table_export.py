"""A CSV file of a table that only the page has: a list of trials, or the points of a figure."""

from functools import partial
from typing import Annotated

from flask import Response, request
from msgspec import Meta

from hopfield_lab.core.spreadsheet import spreadsheet
from hopfield_lab.webapp.server import workers
from hopfield_lab.webapp.web.messages import Message, parse
from hopfield_lab.webapp.web.responses import decimal_comma, download

# Twice what the server keeps of one person's trials, which make the longest table.
MOST_BYTES = 4_000_000
MOST_ROWS = 50_000
MOST_COLUMNS = 64

Row = Annotated[list[str | bool | int | float | None], Meta(max_length=MOST_COLUMNS)]


class Table(Message, frozen=True):
    rows: Annotated[list[Row], Meta(max_length=MOST_ROWS)]


def export_table() -> Response:
    request.max_content_length = MOST_BYTES
    rows = parse(request.get_json(), Table).rows
    content = workers.run(partial(spreadsheet, decimal_comma=decimal_comma()), rows)
    return download(content, "table.csv", "text/csv")
