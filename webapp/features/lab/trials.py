"""Adding, listing and forgetting trials. They earn no marks, so a page's own verdict is taken."""

import msgspec
from flask import Flask
from sqlalchemy import ColumnElement, delete, func, select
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
from hopfield_lab.webapp.web.browser import request_browser
from hopfield_lab.webapp.web.messages import Message, Payload

MOST_BYTES = 2_000_000
"""For one person, which is about 6,000 trials of the lab's digits. Past it the oldest go."""


class Trial(Message, frozen=True):
    recipe: Recipe
    verdict: dict[str, str | int] | None = None
    """Without one, the server plays the run to its end."""


class Add(Message, frozen=True):
    trial: Trial | None = None


def _theirs(owner: Owner) -> ColumnElement[bool]:
    """A student's table holds nothing that others did on the same computer."""
    return StoredTrial.owner.in_([owner.key] if owner.student_id else owner.keys)


def _count(session: Session, owner: Owner) -> int:
    return session.scalar(select(func.count()).where(_theirs(owner))) or 0


def add(hub: Hub, connection: Connection, message: Add) -> Payload:
    """Answers with the number of trials, and with this one if it is new."""
    browser = connection.browser
    shown = message.trial and _described(hub, message.trial)
    if not (message.trial and shown):
        return {"count": hub.db.read(lambda session: _count(session, owner_of(session, browser)))}
    name, size = fingerprint(message.trial.recipe), len(msgspec.json.encode(shown))

    def write(session: Session) -> Payload:
        owner = owner_of(session, browser)
        is_replay = func.count().filter(StoredTrial.fingerprint == name)
        totals = select(func.count(), func.coalesce(func.sum(StoredTrial.size), 0), is_replay)
        count, used, replays = session.execute(totals.where(_theirs(owner))).one()
        if replays:
            return {"count": count}
        quota.use_room(session, owner.key, size)
        row = {"fingerprint": name, "trial": shown, "size": size}
        session.add(StoredTrial(owner=owner.key, student_id=owner.student_id, **row))
        while used + size > MOST_BYTES:
            oldest = session.scalars(
                select(StoredTrial).where(_theirs(owner)).order_by(StoredTrial.id).limit(1)
            ).one()
            session.delete(oldest)
            count, used = count - 1, used - oldest.size
        return {"count": count + 1, "trial": shown}

    return quota.write(hub.db, write)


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
