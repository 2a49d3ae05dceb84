"""How much of the disk each owner may fill, and guests, students and teachers as groups.

A counter rises with each write, and falls only when it is counted again from the tables. That is
done when it stands in the way of a write, after deleting what nobody needs.
"""

import time
from collections.abc import Callable
from itertools import pairwise
from typing import Any, TypeVar

from sqlalchemy import (
    JSON,
    BigInteger,
    ColumnElement,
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
from hopfield_lab.webapp.storage.db import Base, Database

T = TypeVar("T")

OWNER_BYTES = 200_000_000
GROUP_BYTES = {"guests": 1_000_000_000, "students": 4_000_000_000, "teachers": 1_000_000_000}
LARGE_BYTES = 32_000
"""Larger rows may fill only half of a quota, so they never crowd out everyday work."""
ROW_BYTES = 150
UNUSED_SECONDS = 3600
"""Nothing is reclaimed that was used more lately than this."""
# A count that took one second is not made again for this many.
RECOUNT_THRIFT = 20

_sizes: list[Select[Any]] = []
reclaimers: list[Callable[[Database, str], None]] = []
"""Each deletes what an owner, or a group, holds and nobody needs."""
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


def count_rows(table: type[Base], owner: Any, *joined: Any) -> None:
    """Have a table's rows counted as those of `owner`, a column of it or of the `joined` tables."""
    size: ColumnElement[int] = literal(ROW_BYTES)
    for column in table.__table__.columns:
        if isinstance(column.type, (Text, JSON, LargeBinary)):
            content = cast(column, Text) if isinstance(column.type, JSON) else column
            size += func.coalesce(func.length(content), 0)
    rows = select(owner.label("owner"), size.label("size")).select_from(table)
    for left, right in pairwise((table, *joined)):
        rows = rows.join_from(left, right)
    _sizes.append(rows)


def belongs_to(account: str, owner: Any) -> ColumnElement[bool]:
    """Whether the column `owner` holds that owner, or one of that group."""
    group = case(
        (owner.startswith("guest-"), "guests"),
        (owner.startswith("teacher-"), "teachers"),
        (owner.is_not(None), "students"),
    )
    matches: ColumnElement[bool] = (group if account in GROUP_BYTES else owner) == account
    return matches


def use_room(session: Session, owner: str, content_bytes: int) -> None:
    """Count a new row against its owner's quota and their group's, or refuse it."""
    size = ROW_BYTES + content_bytes
    share = 0.5 if size > LARGE_BYTES else 1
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
            if began >= then + seconds * RECOUNT_THRIFT:
                for reclaim in reclaimers:
                    reclaim(db, account)
                _recount(db, account)
                _last_recount[account] = began, time.monotonic() - began
    return db.write(work)


def _recount(db: Database, account: str) -> None:
    """Writers are not held up meanwhile, so the counter is corrected and not replaced."""

    def excess(session: Session) -> int:
        counted = session.scalar(select(Usage.used).where(Usage.account == account)) or 0
        for rows in (each.subquery() for each in _sizes):
            theirs = select(func.sum(rows.c.size)).where(belongs_to(account, rows.c.owner))
            counted -= session.scalar(theirs) or 0
        return counted

    def correct(session: Session) -> None:
        if usage := session.get(Usage, account):
            usage.used = max(usage.used - too_much, 0)

    too_much = db.read(excess)
    db.write(correct)
