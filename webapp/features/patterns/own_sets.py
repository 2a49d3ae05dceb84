"""A set of one's own has a permanent id, and a new version for each change."""

import time
import unicodedata
from collections.abc import Sequence
from typing import Annotated

import msgspec
from msgspec import Meta
from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from hopfield_lab.core.errors import InputError
from hopfield_lab.core.patterns import PatternSet
from hopfield_lab.webapp.features.patterns.tables import OwnSet, SetVersion
from hopfield_lab.webapp.roster.owners import Owner
from hopfield_lab.webapp.runs.recipe import Indices, Name
from hopfield_lab.webapp.storage.quota import use_room
from hopfield_lab.webapp.web.messages import Message, Payload

MAX_SETS = 500
MAX_VERSIONS = 200
MAX_TITLE_LENGTH = 60


class Content(Message, frozen=True, kw_only=True):
    """What one version holds."""

    title: Annotated[str, Meta(max_length=1000)]
    patterns: Annotated[str, Meta(max_length=64)]
    off: Indices = ()
    rule: Name | None = None
    degree: int = 3


def tidy_title(title: str) -> str:
    """One short line. A title may come from a file, which can hold anything."""
    visible = "".join(" " if unicodedata.category(each) in ("Cc", "Cs") else each for each in title)
    return " ".join(visible.split())[:MAX_TITLE_LENGTH].rstrip()


def cue_only(patterns: PatternSet, off: Sequence[int]) -> tuple[int, ...]:
    """`off`, checked and in order."""
    marks = tuple(sorted(set(off)))
    if len(marks) >= len(patterns) or max(marks, default=0) >= len(patterns):
        raise InputError("off must name patterns of the set, and leave at least one stored.")
    return marks


def list_sets(session: Session, owner: Owner) -> list[Payload]:
    """The newest version of each, the oldest set first."""
    newest = (
        select(SetVersion)
        .join(OwnSet)
        .where(OwnSet.owner.in_(owner.keys), SetVersion.number == OwnSet.version)
        .order_by(OwnSet.created, OwnSet.id)
    )
    return [_described(version) for version in session.scalars(newest)]


def history(session: Session, owner: Owner, set_id: str) -> list[Payload]:
    """The oldest version first."""
    if not _find(session, owner, set_id):
        raise InputError("You have no such set. It may have been deleted.", code="missing")
    versions = select(SetVersion).where(SetVersion.set_id == set_id).order_by(SetVersion.number)
    return [_described(version) for version in session.scalars(versions)]


def save(
    session: Session, owner: Owner, set_id: str, replaces: int, content: Content, request: str
) -> Payload:
    """Make the version after `replaces`. After 0, that makes the set."""
    if replaces == 0 and not session.get(OwnSet, set_id):
        _create(session, owner, set_id)
    if own_set := _find(session, owner, set_id):
        if own_set.version == replaces:
            return _described(_add_version(session, own_set, content, time.time(), request))
        made = session.get(SetVersion, (set_id, replaces + 1))
        if made and made.request == request:
            return _described(made)
    raise _stale()


def carry_over(session: Session, owner: Owner, set_id: str, versions: Sequence[Content]) -> Payload:
    """Make a set from a browser's list, unless another of its tabs has just done so."""
    if not session.get(OwnSet, set_id):
        own_set = _create(session, owner, set_id)
        for content in versions:
            _add_version(session, own_set, content, saved=None, request="")
    return history(session, owner, set_id)[-1]


def remove(session: Session, owner: Owner, set_id: str, replaces: int) -> None:
    if own_set := _find(session, owner, set_id):
        if own_set.version != replaces:
            raise _stale()
        session.delete(own_set)


def _find(session: Session, owner: Owner, set_id: str) -> OwnSet | None:
    own_set = session.get(OwnSet, set_id)
    return own_set if own_set and own_set.owner in owner.keys else None


def _create(session: Session, owner: Owner, set_id: str) -> OwnSet:
    count = select(func.count()).where(OwnSet.owner == owner.key)
    if session.execute(count).scalar_one() >= MAX_SETS:
        raise InputError(
            "You have {most} sets, which is the limit. Delete one to make another.", most=MAX_SETS
        )
    own_set = OwnSet(id=set_id, owner=owner.key, student_id=owner.student_id, version=0)
    session.add(own_set)
    session.flush()
    return own_set


def _add_version(
    session: Session, own_set: OwnSet, content: Content, saved: float | None, request: str
) -> SetVersion:
    use_room(session, own_set.owner, len(msgspec.json.encode(content)))
    own_set.version += 1
    if own_set.version > MAX_VERSIONS:
        too_old = SetVersion.number <= own_set.version - MAX_VERSIONS
        session.execute(delete(SetVersion).where(SetVersion.set_id == own_set.id, too_old))
    fields = msgspec.structs.asdict(content)
    version = SetVersion(
        set_id=own_set.id, number=own_set.version, saved=saved, request=request, **fields
    )
    session.add(version)
    return version


def _described(version: SetVersion) -> Payload:
    content = {name: getattr(version, name) for name in Content.__struct_fields__}
    return {"id": version.set_id, "version": version.number, "saved": version.saved, **content}


def _stale() -> InputError:
    return InputError(
        "This set was changed or deleted in another tab, or on another device.", code="stale"
    )
