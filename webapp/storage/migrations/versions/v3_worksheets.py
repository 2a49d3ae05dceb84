"""Add worksheets."""

import sqlalchemy as sa
from alembic import op

revision = "3"
down_revision = "2"


def _of(name: str, table: str, **options: bool) -> sa.Column[int]:
    key = sa.ForeignKey(f"{table}.id", ondelete="CASCADE")
    return sa.Column(name, sa.Integer, key, **options)  # type: ignore[arg-type]


def upgrade() -> None:
    op.create_table(
        "assignments",
        _of("class_id", "classes", primary_key=True),
        sa.Column("source", sa.Text),
        sa.Column("sheet", sa.Text),
        sa.Column("left_out", sa.JSON),
        sa.Column("open_up_to", sa.Integer),
        sa.Column("deadline", sa.Double),
    )
    op.create_table(
        "papers",
        sa.Column("id", sa.Integer, primary_key=True),
        _of("student_id", "students", unique=True),
        sa.Column("device", sa.Text, unique=True),
        sa.Column("seed", sa.Text, nullable=False),
        sa.Column("task", sa.Text),
        sa.Column("since", sa.Double),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "progress",
        _of("paper_id", "papers", primary_key=True),
        sa.Column("task", sa.Text, primary_key=True),
        sa.Column("draft", sa.JSON, nullable=False),
        sa.Column("attempts", sa.JSON, nullable=False),
        sa.Column("runs", sa.JSON, nullable=False),
        sa.Column("measured", sa.JSON, nullable=False),
        sa.Column("wrong", sa.Integer, nullable=False),
        sa.Column("solved", sa.Boolean, nullable=False),
        sa.Column("share", sa.Double, nullable=False),
        sa.Column("mark", sa.Double),
        sa.Column("comment", sa.Text, nullable=False),
    )
    op.create_table(
        "polls",
        sa.Column("id", sa.Integer, primary_key=True),
        _of("class_id", "classes", nullable=False, index=True),
        sa.Column("presenter", sa.Text, nullable=False),
        sa.Column("choices", sa.JSON, nullable=False),
        sa.Column("closed", sa.Boolean, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "votes",
        _of("poll_id", "polls", primary_key=True),
        _of("student_id", "students", primary_key=True),
        sa.Column("choice", sa.Text, nullable=False),
    )
