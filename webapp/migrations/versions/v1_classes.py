"""Add classes."""

revision = "1"
down_revision = None


def upgrade() -> None:
    pass
