"""Keep with each piece of work the task's options and points, so that a sheet can change."""

import json
import tomllib
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "8"
down_revision = "7"

BUILT_IN: dict[str, dict[str, Any]] = {
    task: {"points": points, "options": {}}
    for task, points in {
        "9badd0169735": 5,
        "2de96dbad4cf": 10,
        "60ae49be9b1c": 8,
        "c5bc2bf29033": 10,
        "9773e064bc18": 10,
        "f42dc16ae9f1": 8,
        "19370797f184": 6,
        "d9b4658e330f": 6,
        "791e112249b8": 10,
        "2b9453475473": 10,
        "ad3685b68873": 7,
        "73939eb883fa": 10,
    }.items()
}
BUILT_IN["791e112249b8"]["options"] = {"characters": list("0123469")}


def upgrade() -> None:
    op.add_column("progress", sa.Column("options", sa.JSON))
    op.add_column("progress", sa.Column("recipe", sa.JSON))
    op.add_column("progress", sa.Column("out_of", sa.Double))
    op.add_column("polls", sa.Column("setup", sa.JSON))
    op.add_column("polls", sa.Column("outcome", sa.Text))

    database = op.get_bind()
    fill = "UPDATE progress SET options = :options, out_of = :points WHERE task = :task"
    in_class = (
        " AND paper_id IN (SELECT papers.id FROM papers JOIN students"
        " ON students.id = student_id WHERE class_id = :class_id)"
    )
    options = sa.bindparam("options", type_=sa.JSON)
    for task, facts in BUILT_IN.items():
        database.execute(sa.text(fill).bindparams(options), {"task": task, **facts})
    uploaded = "SELECT class_id, source, sheet FROM assignments WHERE sheet IS NOT NULL"
    for class_id, source, stored in database.execute(sa.text(uploaded)).all():
        sheet = json.loads(stored)
        written = [_field(table, "id") for table in _field(_parsed(source), "task")]
        for task, file_id in zip(sheet["tasks"], written, strict=True):
            task["file_id"] = file_id if written.count(file_id) == 1 else None
            facts = {"options": task["options"], "points": task["points"], "task": task["id"]}
            theirs = sa.text(fill + in_class).bindparams(options)
            database.execute(theirs, facts | {"class_id": class_id})
        database.execute(
            sa.text("UPDATE assignments SET sheet = :sheet WHERE class_id = :class_id"),
            {"sheet": json.dumps(sheet), "class_id": class_id},
        )


def _parsed(source: str) -> dict[str, Any]:
    return tomllib.loads(source.replace("\r\n", "\n").replace("\r", "\n") + "\n")


def _field(table: dict[str, Any], name: str) -> Any:
    return next((value for key, value in table.items() if key.lower() == name), None)
