"""Add classes."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def _part_of(name: str, table: str, nullable: bool = False) -> sa.Column[int]:
    key = sa.ForeignKey(f"{table}.id", ondelete="CASCADE")
    return sa.Column(name, sa.Integer, key, nullable=nullable, index=True)


def upgrade() -> None:
    op.create_table(
        "classes",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("code", sa.Text, nullable=False, unique=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("created", sa.Double, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("paused", sa.Boolean, nullable=False),
        sa.Column("locked", sa.Boolean, nullable=False),
        sa.Column("anonymous", sa.Boolean, nullable=False),
        sa.Column("ended", sa.Boolean, nullable=False),
        sa.Column("hidden", sa.JSON, nullable=False),
        sa.Column("exercise", sa.JSON),
        sa.Column("presenter", sa.Text),
        sa.Column("presenter_seen", sa.Double, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "students",
        sa.Column("id", sa.Integer, primary_key=True),
        _part_of("class_id", "classes"),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("group", sa.Text, nullable=False),
        sa.Column("partner", sa.Text, nullable=False),
        sa.Column("joined", sa.Double, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "passes",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("device", sa.Text, nullable=False, index=True),
        _part_of("class_id", "classes"),
        _part_of("student_id", "students", nullable=True),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "invitations",
        sa.Column("token", sa.Text, primary_key=True),
        _part_of("class_id", "classes"),
        _part_of("student_id", "students", nullable=True),
        sa.Column("expires", sa.Double, nullable=False),
    )
    op.create_table(
        "desks",
        sa.Column(
            "student_id",
            sa.Integer,
            sa.ForeignKey("students.id", ondelete="CASCADE"),
            primary_key=True,
        ),
        sa.Column("place", sa.JSON),
        sa.Column("tile", sa.JSON),
        sa.Column("own_work", sa.JSON),
        sa.Column("taken", sa.Integer, nullable=False),
        sa.Column("taken_as", sa.Text, nullable=False),
    )
    op.create_table(
        "runs",
        sa.Column("id", sa.Integer, primary_key=True),
        _part_of("class_id", "classes"),
        _part_of("student_id", "students"),
        sa.Column("fingerprint", sa.Text, nullable=False),
        sa.Column("finished", sa.Double, nullable=False),
        sa.Column("network", sa.Text, nullable=False),
        sa.Column("noise", sa.Integer),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("verdict", sa.JSON, nullable=False),
        sa.Column("pictures", sa.JSON, nullable=False),
        sa.Column("recipe", sa.JSON, nullable=False),
        sa.UniqueConstraint("student_id", "fingerprint"),
    )
