"""Making a run in one go, with nobody watching."""

from hopfield_lab.webapp.runs.timeline import Timeline
from hopfield_lab.webapp.server.fair_share import give_way

SLICE_UPDATES = 64


def play_out(timeline: Timeline) -> None:
    """Go on until the run ends or fills its log, giving way to other students all along."""
    while not (timeline.run.stop or timeline.is_full()):
        timeline.advance(updates=SLICE_UPDATES)
        give_way()
