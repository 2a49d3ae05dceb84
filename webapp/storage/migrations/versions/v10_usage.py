"""Count the disk's use by owner. The sets that are there have no maker, and are kept for good."""

import sqlalchemy as sa
from alembic import op

revision = "10"
down_revision = "9"


def upgrade() -> None:
    op.drop_table("pattern_usage")
    op.create_table(
        "usage",
        sa.Column("account", sa.Text, primary_key=True),
        sa.Column("used", sa.BigInteger, nullable=False),
    )
    op.add_column("pattern_sets", sa.Column("maker", sa.Text))
    op.add_column("pattern_sets", sa.Column("last_used", sa.Double))
    op.create_index("ix_pattern_sets_maker", "pattern_sets", ["maker"])
