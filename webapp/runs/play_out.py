"""Making a run in one go, with nobody watching."""

from hopfield_lab.webapp import server
from hopfield_lab.webapp.runs.timeline import Timeline

SLICE_UPDATES = 64


def play_out(timeline: Timeline) -> None:
    """Go on until the run ends or fills its log, giving way to other students all along."""
    while not (timeline.run.stop or timeline.is_full()):
        timeline.advance(updates=SLICE_UPDATES)
        server.sleep()
