from typing import Any

from sqlalchemy import JSON, Select, Text, select
from sqlalchemy.orm import Mapped, mapped_column

from hopfield_lab.webapp.roster.owners import Owned
from hopfield_lab.webapp.storage import quota
from hopfield_lab.webapp.storage.db import Base


class StoredTrial(Owned, quota.Counted, Base):
    __tablename__ = "trials"

    id: Mapped[int] = mapped_column(primary_key=True)
    fingerprint: Mapped[str] = mapped_column(Text)
    trial: Mapped[dict[str, Any]] = mapped_column(JSON)
    """{recipe, verdict, query}, as the page shows it."""
    size: Mapped[int]

    @classmethod
    def owners(cls) -> Select[Any]:
        return select(cls.owner)
