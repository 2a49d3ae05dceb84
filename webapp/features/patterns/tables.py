"""Sets of one's own. Their cells are in the pattern store, so deleting one breaks no link."""

import time
from typing import Any

from sqlalchemy import JSON, Double, ForeignKey, Select, Text, select
from sqlalchemy.orm import Mapped, mapped_column

from hopfield_lab.webapp.roster.owners import Owned
from hopfield_lab.webapp.storage import quota
from hopfield_lab.webapp.storage.db import Base


class OwnSet(Owned, Base):
    __tablename__ = "own_sets"

    id: Mapped[str] = mapped_column(Text, primary_key=True)
    created: Mapped[float] = mapped_column(Double, default=time.time)
    version: Mapped[int]
    """The number of its newest version."""


class SetVersion(quota.Counted, Base):
    __tablename__ = "own_set_versions"

    set_id: Mapped[str] = mapped_column(
        ForeignKey("own_sets.id", ondelete="CASCADE"), primary_key=True
    )
    number: Mapped[int] = mapped_column(primary_key=True)
    saved: Mapped[float | None] = mapped_column(Double)
    """Unix seconds. A list from a browser has no times, and no rules."""
    request: Mapped[str] = mapped_column(Text)
    """Names the request that made it, which may come again if its answer was lost."""
    title: Mapped[str] = mapped_column(Text)
    patterns: Mapped[str] = mapped_column(Text)
    """An id in the pattern store."""
    off: Mapped[list[int]] = mapped_column(JSON)
    rule: Mapped[str | None] = mapped_column(Text)
    degree: Mapped[int]

    @classmethod
    def owners(cls) -> Select[Any]:
        return select(OwnSet.owner).join(cls)
