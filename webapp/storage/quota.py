"""How much of the disk each owner may fill, and guests, students and teachers as groups.

Each write adds to a counter, and nothing is taken off when rows are deleted. When a counter would
refuse a write, unneeded rows are deleted and it is counted afresh from the tables.
"""

import time
from collections.abc import Callable
from typing import Any, ClassVar, TypeVar

from sqlalchemy import (
    JSON,
    BigInteger,
    ColumnElement,
    FromClause,
    LargeBinary,
    Select,
    Text,
    case,
    cast,
    func,
    literal,
    select,
)
from sqlalchemy.orm import Mapped, Session, mapped_column

from hopfield_lab.core.errors import N_, InputError
from hopfield_lab.webapp.server.threads import Turns
from hopfield_lab.webapp.storage.db import Base, Database, tables_of

T = TypeVar("T")

OWNER_BYTES = 200_000_000
GROUP_BYTES = {"guests": 1_000_000_000, "students": 4_000_000_000, "teachers": 1_000_000_000}
LARGE_BYTES = 32_000
"""Larger rows may fill only half of a quota, so they never crowd out everyday work."""
ROW_BYTES = 150
UNUSED_SECONDS = 3600
"""Nothing is reclaimed that was used more recently than this."""
# After a recount, the next waits this many times as long as it took.
RECOUNT_PAUSE = 20

_recounting = Turns(1)
_last_recount: dict[str, tuple[float, float]] = {}
"""For each account, when it began and how long it took."""


class Usage(Base):
    __tablename__ = "usage"

    account: Mapped[str] = mapped_column(Text, primary_key=True)
    """An owner's key, or the name of a group."""
    used: Mapped[int] = mapped_column(BigInteger)


class NoRoom(InputError):
    """`values["account"]` is the one that is full."""


class Counted:
    """A table whose rows count towards their owners' quotas."""

    __table__: ClassVar[FromClause]

    @classmethod
    def owners(cls) -> Select[Any]:
        """The owner's key for each row."""
        raise NotImplementedError

    @classmethod
    def reclaim(cls, db: Database, account: str) -> None:
        """Delete the rows of an owner, or of a group, that nobody needs."""


def _row_size(table: type[Counted]) -> ColumnElement[int]:
    size: ColumnElement[int] = literal(ROW_BYTES)
    for column in table.__table__.columns:
        if isinstance(column.type, (Text, JSON, LargeBinary)):
            content = cast(column, Text) if isinstance(column.type, JSON) else column
            size += func.coalesce(func.length(content), 0)
    return size


def belongs_to(account: str, owner: Any) -> ColumnElement[bool]:
    """Whether the column `owner` holds that owner, or one of that group."""
    group = case(
        (owner.startswith("guest-"), "guests"),
        (owner.startswith("teacher-"), "teachers"),
        (owner.is_not(None), "students"),
    )
    matches: ColumnElement[bool] = (group if account in GROUP_BYTES else owner) == account
    return matches


def use_room(session: Session, owner: str, content_bytes: int, rows: int = 1) -> None:
    """Count new rows against their owner's quota and group's, or refuse them all."""
    size = ROW_BYTES * rows + content_bytes
    share = 0.5 if size > LARGE_BYTES * rows else 1
    group = {"guest": "guests", "teacher": "teachers"}.get(owner.partition("-")[0], "students")
    own, common = (
        session.get(Usage, account) or Usage(account=account, used=0) for account in (owner, group)
    )
    if own.used + size > OWNER_BYTES * share:
        raise NoRoom(
            N_(
                "You have used your room on this server. Delete a large set of yours, and try "
                "again in an hour."
            ),
            code="storage",
            account=owner,
        )
    if common.used + size > GROUP_BYTES[group] * share:
        raise NoRoom(
            N_("This server has no room left to save this. All that is saved still works."),
            code="storage",
            account=group,
        )
    own.used += size
    common.used += size
    session.add_all((own, common))


def write(db: Database, work: Callable[[Session], T]) -> T:
    """As db.write, for work that calls use_room. If there is none, make some and try again."""
    for _ in ("for the owner", "for the group"):
        try:
            return db.write(work)
        except NoRoom as error:
            account = str(error.values["account"])
        with _recounting.take():
            began = time.monotonic()
            then, seconds = _last_recount.get(account, (began, 0))
            if began >= then + seconds * RECOUNT_PAUSE:
                for table in tables_of(Counted):
                    table.reclaim(db, account)
                _recount(db, account)
                _last_recount[account] = began, time.monotonic() - began
    return db.write(work)


def _recount(db: Database, account: str) -> None:
    """Others go on writing meanwhile, so subtract the excess instead of setting the counter."""

    def excess(session: Session) -> int:
        counted = session.scalar(select(Usage.used).where(Usage.account == account)) or 0
        for table in tables_of(Counted):
            owner, size = table.owners().add_columns(_row_size(table)).subquery().columns
            theirs = select(func.sum(size)).where(belongs_to(account, owner))
            counted -= session.scalar(theirs) or 0
        return counted

    def correct(session: Session) -> None:
        if usage := session.get(Usage, account):
            usage.used = max(usage.used - too_much, 0)

    too_much = db.read(excess)
    db.write(correct)
