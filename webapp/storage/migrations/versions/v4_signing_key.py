"""Add the signing key that workers share."""

import sqlalchemy as sa
from alembic import op

revision = "4"
down_revision = "3"


def upgrade() -> None:
    op.create_table("signing_key", sa.Column("key", sa.Text, primary_key=True))
