"""The server's rounds: hanging up on clients that only take up room, and logging the load."""

import ctypes
import gc
import itertools
import logging
import platform
import time
from contextlib import suppress

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp.server import event_loop
from hopfield_lab.webapp.sockets import engine
from hopfield_lab.webapp.sockets.hub import Hub
from hopfield_lab.webapp.storage import pattern_store

ROUND_SECONDS = 10
ROUNDS_A_REPORT = 6
FEWEST_DEPARTURES = 100
MOST_QUEUED = 5000
"""A tab's own run waits for it, but what is sent to its class cannot."""

GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3
LARGE_BLOCK_BYTES = 2_000_000

log = logging.getLogger(__name__)


def _return_large_blocks() -> None:
    """Left to itself, glibc keeps up to 64 MB of freed arrays for each thread that has made any."""
    if GLIBC:
        for setting in (M_TRIM_THRESHOLD, M_MMAP_THRESHOLD):
            GLIBC.mallopt(setting, LARGE_BLOCK_BYTES)


class Housekeeping:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._strangers: set[object] = set()
        self._since = time.monotonic(), time.process_time()

    def run_forever(self) -> None:
        _return_large_blocks()
        for count in itertools.count(1):
            event_loop.sleep(ROUND_SECONDS)
            self.clear_out()
            self.free_memory()
            if count % ROUNDS_A_REPORT == 0:
                self.report()
                self.note_open_sets()

    def clear_out(self) -> None:
        """Strangers have opened a connection but no lab. They get one round's grace."""
        sockets = engine.all_sockets(self._hub.socketio.server)
        strangers = sockets - {tab.socket for tab in self._hub.connections.values()}
        deaf = {each for each in sockets if engine.unsent_messages(each) > MOST_QUEUED}
        for socket in deaf | (strangers & self._strangers):
            engine.hang_up(socket)
            event_loop.sleep()
        self._strangers = strangers

    def free_memory(self) -> None:
        """The libraries leave cycles behind each connection, which only a full collection frees.

        That stalls everyone for a time that grows with their number, so it waits for as many to go.
        """
        self._hub.networks.cache.forget_idle()
        self._hub.people.forget_settled()
        if self._hub.departures > max(len(self._hub.connections), FEWEST_DEPARTURES):
            self._hub.departures = 0
            gc.collect()
        if GLIBC:
            event_loop.off_loop(GLIBC.malloc_trim, 0)  # returns the gaps between small blocks

    def note_open_sets(self) -> None:
        """A set that is open in a tab must not be deleted as unused."""
        with suppress(InputError):
            pattern_store.note_sets(self._hub.db, self._hub.networks.sets_in_memory(), time.time())

    def report(self) -> None:
        hub, now, cpu = self._hub, time.monotonic(), time.process_time()
        tabs = hub.connections.values()
        log.info(
            "tabs=%d playing=%d cpu=%.0f%% worst_delay=%.0fms requests=%d refused=%d failed=%d",
            len(tabs),
            sum(tab.player.playing for tab in tabs),
            100 * (cpu - self._since[1]) / (now - self._since[0]),
            1000 * hub.clock.worst_delay,
            hub.counts["requests"],
            hub.counts["refused"],
            hub.counts["failed"],
        )
        if hub.capacity.turned_away:
            log.warning("Full, with %d tabs: turned away %d", len(tabs), hub.capacity.turned_away)
        self._since, hub.clock.worst_delay, hub.capacity.turned_away = (now, cpu), 0, 0
        hub.counts.clear()
