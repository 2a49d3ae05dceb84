"""The CSV of a table that the page sends."""

import pytest

from hopfield_lab.webapp.web.table_export import MOST_BYTES, MOST_COLUMNS, MOST_ROWS


def export(app, rows, query=""):
    headers = {"Accept": "application/json"}
    return app.test_client().post(f"/export/table{query}", json={"rows": rows}, headers=headers)


@pytest.mark.parametrize(
    ("decimal", "line"),
    [("point", "'=1+1,Ș,-2,0.75,False,"), ("comma", "'=1+1;Ș;-2;0,75;False;")],
)
def test_a_table_is_written_like_any_other_csv(app, decimal, line):
    answer = export(app, [["=1+1", "Ș", -2, 0.75, False, None]], f"?decimal={decimal}")
    assert answer.text == f"\ufeff{line}\r\n"
    assert answer.headers["Content-Disposition"].startswith("attachment")


@pytest.mark.parametrize(
    ("rows", "status"),
    [
        pytest.param("text", 400, id="no table"),
        pytest.param([[[1]]], 400, id="a list in a cell"),
        pytest.param([[0] * (MOST_COLUMNS + 1)], 400, id="too wide"),
        pytest.param([[]] * (MOST_ROWS + 1), 400, id="too long"),
        pytest.param([["x" * MOST_BYTES]], 413, id="too large"),
    ],
)
def test_a_bad_table_is_refused_with_a_reason(app, rows, status):
    answer = export(app, rows)
    assert answer.status_code == status
    assert answer.json["error"]["message"]


def test_half_a_character_does_not_cost_the_file(app):
    assert export(app, [["a\ud800"]]).text == "\ufeffa?\r\n"
