"""Papers done with no class. Each belongs to a browser, by its guest secret."""

import time

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp.browser import Browser
from hopfield_lab.webapp.cookies import LONGEST_COOKIE
from hopfield_lab.webapp.worksheet.tables import Paper, Progress

MOST_PAPERS = 20_000

_ALONE = Paper.device.is_not(None)


def find_paper(session: Session, browser: Browser) -> Paper | None:
    return session.scalar(select(Paper).where(Paper.device == browser.guest))


def new_paper(session: Session, browser: Browser, *, replace: bool) -> None:
    if earlier := find_paper(session, browser):
        if not replace:
            return
        session.delete(earlier)
    session.execute(delete(Paper).where(_ALONE, Paper.since < time.time() - LONGEST_COOKIE))
    if (session.scalar(select(func.count()).where(_ALONE)) or 0) >= MOST_PAPERS:
        _drop_an_untouched_one(session)
    session.add(Paper(device=browser.guest, since=time.time()))


def _drop_an_untouched_one(session: Session) -> None:
    has_work = select(Progress.task).where(Progress.paper_id == Paper.id).exists()
    oldest = session.scalar(select(Paper).where(_ALONE, ~has_work).order_by(Paper.id).limit(1))
    if oldest is None:
        raise InputError(
            "This server has no room for another worksheet outside a class. Join a class instead.",
            code="storage",
        )
    session.delete(oldest)
