"""Papers done with no class. Each belongs to a browser, by its guest secret."""

import time
from collections.abc import Iterable

import msgspec
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from hopfield_lab.webapp import storage
from hopfield_lab.webapp.browser import Browser
from hopfield_lab.webapp.classes.owners import GUEST, guest_key
from hopfield_lab.webapp.cookies import LONGEST_COOKIE
from hopfield_lab.webapp.db import Database
from hopfield_lab.webapp.worksheet.tables import Paper, Progress

_ALONE = Paper.device.is_not(None)
_OWNER = f"{GUEST}-" + Paper.device


def find_paper(session: Session, browser: Browser) -> Paper | None:
    return session.scalar(select(Paper).where(Paper.device == browser.guest))


def new_paper(session: Session, browser: Browser, *, replace: bool) -> None:
    if earlier := find_paper(session, browser):
        if not replace:
            return
        session.delete(earlier)
    session.execute(delete(Paper).where(_ALONE, Paper.since < time.time() - LONGEST_COOKIE))
    storage.use_room(session, guest_key(browser), len(browser.guest))
    session.add(Paper(device=browser.guest, since=time.time()))


def size_of(work: Iterable[Progress]) -> int:
    parts = [(each.draft, each.recipe, each.attempts, each.runs, each.measured) for each in work]
    return len(msgspec.json.encode(parts))


def _drop_untouched(db: Database, account: str) -> None:
    has_work = select(Progress.task).where(Progress.paper_id == Paper.id).exists()
    long_ago = Paper.since < time.time() - storage.UNUSED_SECONDS
    if account == "guests":
        db.write(lambda session: session.execute(delete(Paper).where(_ALONE, ~has_work, long_ago)))


storage.count_rows(Paper, _OWNER)
storage.count_rows(Progress, _OWNER, Paper)
storage.reclaimers.append(_drop_untouched)
