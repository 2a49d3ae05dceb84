"""Keep each owner's sets, with their histories."""

import sqlalchemy as sa
from alembic import op

revision = "7"
down_revision = "6"


def upgrade() -> None:
    student = sa.ForeignKey("students.id", ondelete="CASCADE")
    op.create_table(
        "own_sets",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("created", sa.Double, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("owner", sa.Text, nullable=False, index=True),
        sa.Column("student_id", sa.Integer, student, index=True),
    )
    own_set = sa.ForeignKey("own_sets.id", ondelete="CASCADE")
    op.create_table(
        "own_set_versions",
        sa.Column("set_id", sa.Text, own_set, primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("saved", sa.Double),
        sa.Column("request", sa.Text, nullable=False),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("patterns", sa.Text, nullable=False),
        sa.Column("off", sa.JSON, nullable=False),
        sa.Column("rule", sa.Text),
        sa.Column("degree", sa.Integer, nullable=False),
    )
