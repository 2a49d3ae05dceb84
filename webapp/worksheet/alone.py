"""Papers done with no class. Each belongs to the browser that holds its secret in a cookie."""

import time
from collections.abc import Mapping

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp.classes.access import digest, new_secret
from hopfield_lab.webapp.responses import LONGEST_COOKIE
from hopfield_lab.webapp.worksheet.tables import Paper, Progress

PAPER_COOKIE = "hopfield_paper"
MOST_PAPERS = 20_000

_ALONE = Paper.device.is_not(None)


def find_paper(session: Session, cookies: Mapping[str, str]) -> Paper | None:
    device = digest(cookies.get(PAPER_COOKIE, ""))
    return session.scalar(select(Paper).where(Paper.device == device))


def new_paper(session: Session, cookies: Mapping[str, str]) -> str:
    """Replace the browser's paper, if it has one. Returns the secret for its cookie."""
    if earlier := find_paper(session, cookies):
        session.delete(earlier)
    # A cookie is set only once, so by then nobody can open the paper.
    session.execute(delete(Paper).where(_ALONE, Paper.since < time.time() - LONGEST_COOKIE))
    if (session.scalar(select(func.count()).where(_ALONE)) or 0) >= MOST_PAPERS:
        _drop_an_untouched_one(session)
    secret = new_secret()
    session.add(Paper(device=digest(secret), since=time.time()))
    return secret


def _drop_an_untouched_one(session: Session) -> None:
    has_work = select(Progress.task).where(Progress.paper_id == Paper.id).exists()
    oldest = session.scalar(select(Paper).where(_ALONE, ~has_work).order_by(Paper.id).limit(1))
    if oldest is None:
        raise InputError(
            "This server has no room for another worksheet outside a class. Join a class instead.",
            code="storage",
        )
    session.delete(oldest)
