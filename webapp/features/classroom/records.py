"""The runs that students finish: describing, saving, listing and pooling them."""

import time
from collections import Counter

import msgspec
import numpy as np
from sqlalchemy import case, func, insert, select
from sqlalchemy.orm import Session

from hopfield_lab.core.errors import InputError
from hopfield_lab.core.experiments import intervals
from hopfield_lab.core.patterns import to_base64
from hopfield_lab.webapp.features.classroom.tables import SavedRun
from hopfield_lab.webapp.roster.owners import STUDENT_OWNER
from hopfield_lab.webapp.roster.tables import Classroom, Student
from hopfield_lab.webapp.runs import payloads
from hopfield_lab.webapp.runs.fingerprint import fingerprint
from hopfield_lab.webapp.runs.timeline import Timeline
from hopfield_lab.webapp.storage import quota
from hopfield_lab.webapp.web.messages import Payload

MOST_RUNS = 5000
"""For one student."""
RUNS_A_PAGE = 50
MOST_NETWORKS = 20
NOISE_STEP = 5
RECALLED = func.count(case((SavedRun.kind == "recalled", 1)))


def describe(timeline: Timeline, class_id: int, student_id: int) -> Payload:
    """A finished run, as a row of SavedRun."""
    verdict = payloads.verdict(timeline)
    if verdict is None:
        raise InputError("That run has not finished.")
    verdict.pop("other_state", None)
    rows, cols = timeline.model.patterns.shape
    cue, state = to_base64(timeline.cue), to_base64(timeline.run.state)
    return {
        "class_id": class_id,
        "student_id": student_id,
        "fingerprint": fingerprint(timeline.recipe()),
        "finished": time.time(),
        "network": msgspec.json.encode(timeline.setup.without_start()).decode(),
        "noise": _noise(timeline),
        "kind": verdict["kind"],
        "verdict": verdict,
        "pictures": {"rows": rows, "cols": cols, "cue": cue, "state": state},
        "recipe": timeline.recipe().rewound().as_dict(),
    }


def _noise(timeline: Timeline) -> int | None:
    """The percentage of cells that noise was set to invert, if noise alone damaged a memory."""
    setup, original = timeline.setup, timeline.stored_original
    # A rerun is not a new sample of noise, and the server cannot verify a checkpoint.
    is_only_noise = timeline.recipe().damage == "noise" and not timeline.edits
    if original is None or not is_only_noise or setup.checkpoint:
        return None
    ink = int(np.count_nonzero(original > 0)) / original.size
    percent = 100 * (ink * (1 - setup.pmax1) + (1 - ink) * (1 - setup.pmax2))
    return NOISE_STEP * round(percent / NOISE_STEP)


def save(session: Session, runs: list[Payload]) -> list[bool]:
    """Store the runs that are new. Returns, for each, whether it is now in the database."""
    ids = {run["student_id"] for run in runs}
    count = select(func.count()).where(SavedRun.student_id == Student.id).scalar_subquery()
    sizes = select(Student.id, count, STUDENT_OWNER).join(Classroom).where(Student.id.in_(ids))
    students = session.execute(sizes).all()
    owners = {student: owner for student, _, owner in students}
    room = Counter({student: MOST_RUNS - size for student, size, _ in students})
    stored = select(SavedRun.student_id, SavedRun.fingerprint).where(
        SavedRun.student_id.in_(ids), SavedRun.fingerprint.in_({run["fingerprint"] for run in runs})
    )
    known = {tuple(row) for row in session.execute(stored)}
    keys = [(run["student_id"], run["fingerprint"]) for run in runs]
    new = []
    for run, key in zip(runs, keys, strict=True):
        if key not in known and room[run["student_id"]] > 0:
            try:
                quota.use_room(session, owners[key[0]], len(msgspec.json.encode(run)))
            except quota.NoRoom:
                continue
            room[run["student_id"]] -= 1
            known.add(key)
            new.append(run)
    if new:
        session.connection().execute(insert(SavedRun), new)
    return [key in known for key in keys]


def history(session: Session, student_id: int, before: int | None) -> Payload:
    """A page of a student's runs, the newest first."""
    theirs = SavedRun.student_id == student_id
    fields = SavedRun.id, SavedRun.finished, SavedRun.verdict, SavedRun.pictures
    page = select(*fields).where(theirs).order_by(SavedRun.id.desc()).limit(RUNS_A_PAGE)
    if before is not None:
        page = page.where(SavedRun.id < before)
    total = session.scalar(select(func.count()).where(theirs))
    return {"runs": [row._asdict() for row in session.execute(page)], "total": total}


def pool(session: Session, class_id: int) -> Payload:
    """How the class's runs ended, and each network's recall at each step of noise."""
    theirs = SavedRun.class_id == class_id
    kinds = select(SavedRun.kind, func.count()).where(theirs).group_by(SavedRun.kind)
    # Students who were sent the same start make the same run, which is one piece of evidence.
    different = func.count(SavedRun.fingerprint.distinct())
    recalled = func.count(case((SavedRun.kind == "recalled", SavedRun.fingerprint)).distinct())
    levels = (
        select(SavedRun.network, SavedRun.noise, different, recalled)
        .where(theirs, SavedRun.noise.is_not(None))
        .group_by(SavedRun.network, SavedRun.noise)
        .order_by(SavedRun.noise)
    )
    points: dict[str, list[Payload]] = {}
    sizes: Counter[str] = Counter()
    for network, noise, runs, successes in session.execute(levels):
        y, low, high = intervals.share(successes, runs)
        point = {"x": (noise or 0) / 100, "y": y, "low": low, "high": high, "runs": runs}
        points.setdefault(network, []).append(point)
        sizes[network] += runs
    return {
        "kinds": {row[0]: row[1] for row in session.execute(kinds)},
        "networks": [
            {"setup": msgspec.json.decode(network), "runs": runs, "points": points[network]}
            for network, runs in sizes.most_common(MOST_NETWORKS)
        ],
    }
