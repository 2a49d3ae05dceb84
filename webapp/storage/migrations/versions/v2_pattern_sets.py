"""Add pattern sets."""

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"


def upgrade() -> None:
    op.create_table(
        "pattern_sets",
        sa.Column("id", sa.String(24), primary_key=True),
        sa.Column("rows", sa.Integer, nullable=False),
        sa.Column("cols", sa.Integer, nullable=False),
        sa.Column("names", sa.Text, nullable=False),
        sa.Column("cells", sa.LargeBinary, nullable=False),
    )
    usage = op.create_table(
        "pattern_usage",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("used", sa.BigInteger, nullable=False),
    )
    op.bulk_insert(usage, [{"id": 1, "used": 0}])
