"""A student's places: the runs that they have left in the lab, to go on with later.

A tab's write replaces only the version that this tab last had, so an old tab or an exercise adds a
place and never overwrites other work. A new tab opens the place that was worked on last.
"""

from dataclasses import dataclass

from sqlalchemy import bindparam, delete, func, insert, select
from sqlalchemy.orm import Session

from hopfield_lab.core.patterns import to_base64
from hopfield_lab.webapp.features.classroom.tables import Place
from hopfield_lab.webapp.roster.tables import Student
from hopfield_lab.webapp.runs.fingerprint import fingerprint
from hopfield_lab.webapp.runs.timeline import Timeline
from hopfield_lab.webapp.web.messages import Payload

MOST_PLACES = 20

_REPLACED = delete(Place).where(
    Place.student_id == bindparam("student_id"),
    Place.fingerprint.in_([bindparam("replaces"), bindparam("fingerprint")]),
)


def places_of(session: Session, student_id: int) -> list[Place]:
    """The latest first."""
    theirs = select(Place).where(Place.student_id == student_id)
    return list(session.scalars(theirs.order_by(Place.at.desc())))


def own_work(places: list[Place]) -> Place | None:
    return next((place for place in places if place.exercise is None), None)


def picture_of(timeline: Timeline) -> Payload:
    rows, cols = timeline.model.patterns.shape
    return {"rows": rows, "cols": cols, "cells": to_base64(timeline.run.state)}


@dataclass
class OpenPlace:
    """The place that one tab is working on."""

    student_id: int
    tab: str
    exercise: int | None = None
    replaces: str = ""
    """The fingerprint of the version that the next write replaces."""
    put_aside: str = ""
    """The fingerprint of the student's own work, while the tab shows a run of the teacher's."""

    def resume(self, stored: list[Place], timeline: Timeline | None, *, is_link: bool) -> bool:
        """Go on with the run that the tab has brought. Returns whether nothing stored is newer."""
        brought = fingerprint(timeline.recipe()) if timeline else ""
        if not stored:
            return True
        # The tab may have got further than it could save, before it lost its connection.
        is_ours = stored[0].tab == self.tab
        self.replaces = stored[0].fingerprint if is_ours else brought
        same = next((each for each in stored if each.fingerprint == self.replaces), None)
        own = own_work(stored)
        self.exercise = (same or stored[0]).exercise if same or not is_link else None
        self.put_aside = own.fingerprint if own else ""
        return self.replaces == stored[0].fingerprint

    def begin(self, exercise: int | None) -> None:
        """The tab has another run now. What it had stays stored."""
        if self.exercise is None and self.replaces:
            self.put_aside = self.replaces
        self.exercise, self.replaces = exercise, ""

    def standing(self) -> Payload:
        on_exercise = self.exercise is not None
        return {"on_exercise": on_exercise, "has_own_work": on_exercise and bool(self.put_aside)}

    def next_write(self, timeline: Timeline, at: float) -> Payload:
        recipe = timeline.recipe()
        replaces, self.replaces = self.replaces, fingerprint(recipe)
        if self.replaces == self.put_aside:
            self.exercise = None  # they have gone back to it with Undo
        return {
            "student_id": self.student_id,
            "replaces": replaces,
            "fingerprint": self.replaces,
            "recipe": recipe.as_dict(),
            "picture": picture_of(timeline),
            "exercise": self.exercise,
            "tab": self.tab,
            "at": at,
        }


def save(session: Session, writes: list[Payload]) -> None:
    writers = select(Student.id).where(Student.id.in_({each["student_id"] for each in writes}))
    still_here = set(session.scalars(writers))
    writes = [each for each in writes if each["student_id"] in still_here]
    if not writes:
        return
    replaced = session.connection().execute(_REPLACED, writes).rowcount
    rows = {(each["student_id"], each["fingerprint"]): each for each in writes}
    session.connection().execute(insert(Place), list(rows.values()))
    if replaced < len(rows):
        _forget_oldest(session, still_here)


def _forget_oldest(session: Session, students: set[int]) -> None:
    crowded = select(Place.student_id).where(Place.student_id.in_(students))
    crowded = crowded.group_by(Place.student_id).having(func.count() > MOST_PLACES)
    for student_id in session.scalars(crowded).all():
        places = places_of(session, student_id)
        for place in places[MOST_PLACES:]:
            if place is not own_work(places):
                session.delete(place)
