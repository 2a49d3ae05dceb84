"""Adding, listing and forgetting trials. They earn no marks, so a page's own verdict is taken."""

from typing import Annotated

import msgspec
from flask import Flask
from sqlalchemy import ColumnElement, delete, func, insert, select
from sqlalchemy.orm import Session

from hopfield_lab.webapp.features.lab.tables import StoredTrial
from hopfield_lab.webapp.roster.owners import Owner, owner_of
from hopfield_lab.webapp.runs import links, payloads
from hopfield_lab.webapp.runs.fingerprint import fingerprint
from hopfield_lab.webapp.runs.recipe import Recipe
from hopfield_lab.webapp.runs.timeline import Timeline
from hopfield_lab.webapp.server.fair_share import give_way
from hopfield_lab.webapp.sockets.connection import Connection, Effect
from hopfield_lab.webapp.sockets.hub import Hub, current_hub
from hopfield_lab.webapp.storage import quota
from hopfield_lab.webapp.web.browser import Browser, request_browser
from hopfield_lab.webapp.web.messages import Message, Payload

MOST_BYTES = 2_000_000
"""For one person, which is about 6,000 trials of the lab's digits. Past it the oldest go."""
# A write costs more than a whole run. So in a crowd, pages collect their trials for a while.
WRITES_A_SECOND = 10
LONGEST_WAIT = 60


class Trial(Message, frozen=True):
    recipe: Recipe
    verdict: dict[str, str | int] | None = None
    """Without one, the server plays the run to its end."""


class Add(Message, frozen=True):
    trials: Annotated[tuple[Trial, ...], msgspec.Meta(max_length=50)] = ()


def _theirs(owner: Owner) -> ColumnElement[bool]:
    """A student's table holds nothing that others did on the same computer."""
    return StoredTrial.owner.in_([owner.key] if owner.student_id else owner.keys)


def _count(session: Session, owner: Owner) -> int:
    return session.scalar(select(func.count()).where(_theirs(owner))) or 0


def wait_among(tabs: int) -> float:
    """The seconds that a page should let pass before it sends more trials."""
    return min(tabs / WRITES_A_SECOND, LONGEST_WAIT)


def add(hub: Hub, connection: Connection, message: Add) -> Payload:
    """Answers with the number of trials, and with those of these that are new."""
    browser, wait = connection.browser, wait_among(len(hub.connections))
    by_name: dict[str, Payload] = {}
    for trial in message.trials:
        if shown := _described(hub, trial):
            by_name.setdefault(fingerprint(trial.recipe), shown)
    if not by_name:
        count = hub.db.read(lambda session: _count(session, owner_of(session, browser)))
        return {"count": count, "trials": [], "wait": wait}
    stored = quota.write(hub.db, lambda session: _store(session, browser, by_name))
    return {**stored, "wait": wait}


def _store(session: Session, browser: Browser, by_name: dict[str, Payload]) -> Payload:
    owner = owner_of(session, browser)
    known = select(StoredTrial.fingerprint).where(StoredTrial.fingerprint.in_(by_name))
    replays = set(session.scalars(known.where(_theirs(owner))))
    new = {name: trial for name, trial in by_name.items() if name not in replays}
    sizes = {name: len(msgspec.json.encode(trial)) for name, trial in new.items()}
    if new:
        quota.use_room(session, owner.key, sum(sizes.values()), rows=len(new))
        rows = [{"fingerprint": name, "trial": new[name], "size": sizes[name]} for name in new]
        theirs = insert(StoredTrial).values(owner=owner.key, student_id=owner.student_id)
        session.execute(theirs, rows)
    totals = select(func.count(), func.coalesce(func.sum(StoredTrial.size), 0))
    count, used = session.execute(totals.where(_theirs(owner))).one()
    while used > MOST_BYTES:
        oldest = session.scalars(
            select(StoredTrial).where(_theirs(owner)).order_by(StoredTrial.id).limit(1)
        ).one()
        session.delete(oldest)
        count, used = count - 1, used - oldest.size
    return {"count": count, "trials": list(new.values())}


def _described(hub: Hub, trial: Trial) -> Payload | None:
    """None for a run that does not end."""
    recipe, verdict = trial.recipe, trial.verdict
    if verdict is None:
        timeline = Timeline.replay(hub.networks.get(recipe.setup), recipe, give_way)
        timeline.play_out(give_way)
        if (verdict := payloads.verdict(timeline)) is None:
            return None
    verdict = {name: value for name, value in verdict.items() if name != "other_state"}
    recipe = recipe.rewound()
    again = msgspec.to_builtins({"setup": recipe.setup.as_dict(), "edits": recipe.edits, "seq": 0})
    return {
        "recipe": again,
        "verdict": verdict,
        "query": links.to_query(recipe.setup, recipe.edits),
    }


def listing() -> Payload:
    browser = request_browser()

    def read(session: Session) -> Payload:
        theirs = select(StoredTrial.trial).where(_theirs(owner_of(session, browser)))
        return {"ok": True, "trials": session.scalars(theirs.order_by(StoredTrial.id)).all()}

    return current_hub().db.read(read)


def forget() -> Payload:
    browser = request_browser()
    current_hub().db.write(
        lambda session: session.execute(
            delete(StoredTrial).where(_theirs(owner_of(session, browser)))
        )
    )
    return {"ok": True}


def register(app: Flask, hub: Hub) -> None:
    app.add_url_rule("/trials", "trials", listing)
    app.add_url_rule("/trials/forget", "forget_trials", forget, methods=["POST"])
    hub.on("trial_add", Add, add, Effect.NONE)
