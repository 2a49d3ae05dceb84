"""Turning newcomers away when the server is full, so that those inside notice nothing.

Each page hands out a signed ticket. Its holder may reload, reconnect or move to another worker.
"""

import secrets
from collections.abc import Sized

from flask import Flask, Response, current_app, render_template, request
from flask.typing import ResponseReturnValue
from itsdangerous import TimestampSigner

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp.server import event_loop
from hopfield_lab.webapp.server.clock import Clock
from hopfield_lab.webapp.web import cookies

TICKET_SECONDS = 6 * 3600
RETRY_SECONDS = 12
# When everyone reconnects at once, their old connections are still counted for a while.
ROOM_FOR_HOLDERS = 3
# Unless it is given a capacity, a server is full at the first figure, or from the second on if its
# clock runs this late. How many it can serve depends on the computer, and on what they all do.
MOST_TABS = 5000
FEWEST_TABS = 500
OVERLOAD_DELAY = 0.25


class Capacity:
    def __init__(self, capacity: int | None, tabs: Sized, clock: Clock) -> None:
        # The other sockets are for pages that are loading, and for tabs that poll.
        self.most_tabs = min(capacity or MOST_TABS, event_loop.socket_allowance() * 2 // 3)
        self.turned_away = 0
        self._when_overloaded = min(capacity or FEWEST_TABS, self.most_tabs)
        self._tabs = tabs
        self._clock = clock

    def check(self) -> None:
        """Refuse the present request if there is no room for its sender."""
        is_overloaded = self._clock.delay > OVERLOAD_DELAY
        if len(self._tabs) < (self._when_overloaded if is_overloaded else self.most_tabs):
            return
        holds_ticket = _signer().validate(cookies.read("ticket"), TICKET_SECONDS)
        if not holds_ticket or len(self._tabs) >= self.most_tabs * ROOM_FOR_HOLDERS:
            self.turned_away += 1
            raise InputError(
                "The lab is full. You will be let in as soon as there is room.", code="full"
            )

    def register(self, app: Flask) -> None:
        @app.before_request
        def keep_out() -> None:
            if request.endpoint != "healthz":
                self.check()

        app.after_request(_hand_out_ticket)


def full_page() -> ResponseReturnValue:
    # A different wait for each, so that a crowd does not come back all at once.
    wait = str(RETRY_SECONDS // 2 + secrets.randbelow(RETRY_SECONDS))
    return render_template("full.html"), 503, {"Retry-After": wait, "Refresh": wait}


def _signer() -> TimestampSigner:
    return TimestampSigner(current_app.config["SECRET_KEY"], salt="ticket")


def _hand_out_ticket(response: Response) -> Response:
    if response.status_code == 200 and response.mimetype == "text/html":
        cookies.write("ticket", _signer().sign("").decode(), TICKET_SECONDS)
    return response
