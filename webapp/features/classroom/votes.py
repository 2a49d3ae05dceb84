"""“Where will this end?”: a class votes on the presenter's run before it is played."""

from typing import Annotated

import numpy as np
from msgspec import Meta
from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from hopfield_lab.core.errors import InputError, check_choice
from hopfield_lab.core.stability import overlaps
from hopfield_lab.webapp.features.classroom.tables import Poll, Vote
from hopfield_lab.webapp.roster import rooms
from hopfield_lab.webapp.roster.access import (
    InClass,
    as_student,
    as_teacher,
    class_taught,
    connection_access,
)
from hopfield_lab.webapp.roster.tables import Classroom
from hopfield_lab.webapp.runs.timeline import Timeline
from hopfield_lab.webapp.server.fair_share import give_way
from hopfield_lab.webapp.sockets.connection import Connection, Effect
from hopfield_lab.webapp.sockets.hub import Hub
from hopfield_lab.webapp.sockets.streams import player_of
from hopfield_lab.webapp.web.messages import Payload

MOST_MEMORIES = 9


class Cast(InClass, frozen=True, kw_only=True):
    poll: int
    choice: Annotated[str, Meta(max_length=60)]


def choices_for(timeline: Timeline) -> list[str]:
    """The nearest memories, in the set's order so as to hint at none, and the other endings."""
    shares = overlaps(timeline.model.network.patterns, timeline.run.state)
    nearest = sorted(np.argsort(-shares, kind="stable")[:MOST_MEMORIES].tolist())
    cycle = ["cycle"] if timeline.setup.order == "synchronous" else []
    return [*(f"memory {timeline.model.names[at]}" for at in nearest), "inverse", *cycle, "else"]


def outcome_of(timeline: Timeline, choices: list[str]) -> str:
    """The right choice for this run, whatever the teacher goes on to show."""
    copy = Timeline.replay(timeline.model, timeline.recipe(), give_way)
    copy.play_out(give_way)
    if (verdict := copy.verdict()) is None:
        return "else"
    is_memory = verdict.kind in ("recalled", "other")
    choice = f"memory {copy.model.names[verdict.pattern]}" if is_memory else verdict.kind
    choice = "cycle" if verdict.stop == "cycle" else choice
    return choice if choice in choices else "else"


def _poll_of(session: Session, classroom: Classroom) -> Poll | None:
    """A poll ends with the presentation in which it was asked."""
    present = (Poll.class_id == classroom.id, Poll.presenter == classroom.presenter)
    return session.scalar(select(Poll).where(*present))


def _view(session: Session, poll: Poll | None) -> Payload | None:
    if poll is None:
        return None
    count = select(Vote.choice, func.count()).where(Vote.poll_id == poll.id).group_by(Vote.choice)
    tally = {choice: votes for choice, votes in session.execute(count)}  # noqa: C416
    asked = {"id": poll.id, "choices": poll.choices, "setup": poll.setup, "closed": poll.closed}
    return asked | {"tally": tally, "outcome": poll.outcome if poll.closed else None}


def _for_students(view: Payload | None) -> Payload | None:
    """They see the count only once it is too late to follow the crowd."""
    return view if view is None or view["closed"] else view | {"tally": None}


def _announce(hub: Hub, classroom: Classroom, view: Payload | None) -> Payload:
    rooms.tell(hub, rooms.teachers(classroom.id), "vote_poll", {"poll": view})
    rooms.tell(hub, rooms.students(classroom.id), "vote_poll", {"poll": _for_students(view)})
    return {}


def get(hub: Hub, connection: Connection, message: InClass) -> Payload:
    access = connection_access(hub, connection, message.code)
    is_teacher = bool(access and access.is_teacher)
    classroom = as_teacher(access) if is_teacher else as_student(access)[0]
    student = access and access.student

    def read(session: Session) -> Payload:
        poll = _poll_of(session, classroom)
        own = session.get(Vote, (poll.id, student.id)) if poll and student else None
        view = _view(session, poll)
        return {"poll": view if is_teacher else _for_students(view), "own": own and own.choice}

    return hub.db.read(read)


def ask(hub: Hub, connection: Connection, message: InClass) -> Payload:
    classroom = class_taught(hub, connection, message.code)
    timeline = player_of(hub, connection).timeline
    if classroom.presenter is None or timeline.run.stop:
        raise InputError("To ask, present a run that has not ended yet.")
    poll = Poll(class_id=classroom.id, presenter=classroom.presenter, choices=choices_for(timeline))
    poll.setup, poll.outcome = timeline.setup.as_dict(), outcome_of(timeline, poll.choices)

    def write(session: Session) -> Payload | None:
        session.execute(delete(Poll).where(Poll.class_id == classroom.id))
        session.add(poll)
        session.flush()
        return _view(session, poll)

    return _announce(hub, classroom, hub.db.write(write))


def cast(hub: Hub, connection: Connection, message: Cast) -> Payload:
    classroom, student = as_student(connection_access(hub, connection, message.code))

    def write(session: Session) -> Payload | None:
        poll = _poll_of(session, classroom)
        if poll is None or poll.closed or poll.id != message.poll:
            raise InputError("The vote is closed.")
        choice = check_choice("choice", message.choice, poll.choices)
        session.merge(Vote(poll_id=poll.id, student_id=student.id, choice=choice))
        return _view(session, poll)

    rooms.tell(hub, rooms.teachers(classroom.id), "vote_poll", {"poll": hub.db.write(write)})
    return {}


def close(hub: Hub, connection: Connection, message: InClass) -> Payload:
    classroom = class_taught(hub, connection, message.code)

    def write(session: Session) -> Payload | None:
        if poll := _poll_of(session, classroom):
            poll.closed = True
        return _view(session, poll)

    return _announce(hub, classroom, hub.db.write(write))


def clear(hub: Hub, connection: Connection, message: InClass) -> Payload:
    classroom = class_taught(hub, connection, message.code)
    hub.db.write(lambda session: session.execute(delete(Poll).where(Poll.class_id == classroom.id)))
    return _announce(hub, classroom, None)


def register(hub: Hub) -> None:
    hub.on("vote_get", InClass, get, Effect.NONE)
    hub.on("vote_ask", InClass, ask, Effect.NONE)
    hub.on("vote_cast", Cast, cast, Effect.NONE)
    hub.on("vote_close", InClass, close, Effect.NONE)
    hub.on("vote_clear", InClass, clear, Effect.NONE)
