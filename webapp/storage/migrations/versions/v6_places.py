"""Keep each of a student's places in the lab, and count a run as recalled by its last state."""

import time

import sqlalchemy as sa
from alembic import op

revision = "6"
down_revision = "5"


def upgrade() -> None:
    student = sa.ForeignKey("students.id", ondelete="CASCADE")
    places = op.create_table(
        "places",
        sa.Column("student_id", sa.Integer, student, primary_key=True),
        sa.Column("fingerprint", sa.Text, primary_key=True),
        sa.Column("recipe", sa.JSON, nullable=False),
        sa.Column("picture", sa.JSON),
        sa.Column("exercise", sa.Integer),
        sa.Column("tab", sa.Text, nullable=False),
        sa.Column("at", sa.Double, nullable=False),
    )
    op.bulk_insert(places, _old_places(op.get_bind()))
    op.add_column("desks", sa.Column("done", sa.Integer, nullable=False, server_default="0"))
    for name in ("place", "own_work", "taken_as"):
        op.execute(f"ALTER TABLE desks DROP COLUMN {name}")
    _judge_again(op.get_bind())


def _old_places(database: sa.Connection) -> list[dict[str, object]]:
    columns = (sa.column(name, sa.JSON) for name in ("place", "own_work", "tile"))
    desks = sa.table("desks", sa.column("student_id"), sa.column("taken"), *columns)
    rows = []
    for student_id, taken, place, own_work, tile in database.execute(desks.select()).all():
        at = (tile or {}).get("at", time.time())
        common = {"student_id": student_id, "tab": "", "picture": None}
        if own_work:
            own = {"fingerprint": "own work", "recipe": own_work, "exercise": None, "at": at - 1}
            rows.append(common | own)
        if place:
            exercise = taken if own_work else None
            last = {"fingerprint": "place", "recipe": place, "exercise": exercise, "at": at}
            rows.append(common | last)
    return rows


def _judge_again(database: sa.Connection) -> None:
    """A run that was stopped on a memory used to be named by why it stopped."""
    runs = sa.table("runs", sa.column("id"), sa.column("kind"), sa.column("verdict", sa.JSON))
    unsettled = runs.select().where(runs.c.kind.in_(["limit", "cycle"]))
    for run_id, stop, verdict in database.execute(unsettled).all():
        if verdict["distance"] == 0:
            kind = "recalled" if verdict.get("errors") == 0 else "other"
            judged = {"kind": kind, "verdict": verdict | {"kind": kind, "stop": stop}}
            database.execute(runs.update().where(runs.c.id == run_id).values(judged))
