"""Papers done with no class. Each belongs to a browser, by its guest secret."""

import time
from collections.abc import Iterable

import msgspec
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from hopfield_lab.webapp.features.worksheet.tables import Progress, StudentSheet
from hopfield_lab.webapp.roster.owners import GUEST, guest_key
from hopfield_lab.webapp.storage import quota
from hopfield_lab.webapp.storage.db import Database
from hopfield_lab.webapp.web.browser import Browser
from hopfield_lab.webapp.web.cookies import LONGEST_COOKIE

_ALONE = StudentSheet.device.is_not(None)
_OWNER = f"{GUEST}-" + StudentSheet.device


def find_student_sheet(session: Session, browser: Browser) -> StudentSheet | None:
    return session.scalar(select(StudentSheet).where(StudentSheet.device == browser.guest))


def new_student_sheet(session: Session, browser: Browser, *, replace: bool) -> None:
    if earlier := find_student_sheet(session, browser):
        if not replace:
            return
        session.delete(earlier)
    session.execute(
        delete(StudentSheet).where(_ALONE, StudentSheet.since < time.time() - LONGEST_COOKIE)
    )
    quota.use_room(session, guest_key(browser), len(browser.guest))
    session.add(StudentSheet(device=browser.guest, since=time.time()))


def size_of(work: Iterable[Progress]) -> int:
    parts = [(each.draft, each.recipe, each.attempts, each.runs, each.measured) for each in work]
    return len(msgspec.json.encode(parts))


def _drop_untouched(db: Database, account: str) -> None:
    has_work = select(Progress.task).where(Progress.student_sheet_id == StudentSheet.id).exists()
    long_ago = StudentSheet.since < time.time() - quota.UNUSED_SECONDS
    if account == "guests":
        db.write(
            lambda session: session.execute(delete(StudentSheet).where(_ALONE, ~has_work, long_ago))
        )


quota.count_rows(StudentSheet, _OWNER)
quota.count_rows(Progress, _OWNER, StudentSheet)
quota.reclaimers.append(_drop_untouched)
