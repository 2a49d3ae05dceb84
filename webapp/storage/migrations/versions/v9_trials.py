"""Keep the table of trials on the server."""

import sqlalchemy as sa
from alembic import op

revision = "9"
down_revision = "8"


def upgrade() -> None:
    student = sa.ForeignKey("students.id", ondelete="CASCADE")
    op.create_table(
        "trials",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("owner", sa.Text, nullable=False, index=True),
        sa.Column("student_id", sa.Integer, student, index=True),
        sa.Column("fingerprint", sa.Text, nullable=False),
        sa.Column("trial", sa.JSON, nullable=False),
        sa.Column("size", sa.Integer, nullable=False),
    )
