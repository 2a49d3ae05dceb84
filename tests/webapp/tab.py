"""A browser tab, played by the Socket.IO test client."""

import itertools
import json
import re

_seconds = itertools.count(10**7)


def tick(app, seconds=1):
    """Move the clock on. Its time is made up, so no test waits."""
    for _ in range(seconds):
        app.extensions["hub"].clock.tick(next(_seconds))


class Tab:
    def __init__(self, app, browser=None, **options):
        """`browser` is a Flask test client, whose cookies the socket then carries."""
        self.app = app
        self.client = app.extensions["socketio"].test_client(
            app, flask_test_client=browser, **options
        )

    @property
    def connection(self):
        manager = self.app.extensions["socketio"].server.manager
        return self.app.extensions["hub"].connections[
            manager.sid_from_eio_sid(self.client.eio_sid, "/")
        ]

    def ask(self, event, message=None, /, **fields):
        return self.client.emit(event, fields if message is None else message, callback=True)

    def do(self, event, message=None, /, **fields):
        answer = self.ask(event, message, **fields)
        assert answer["ok"], answer
        return answer

    def heard(self):
        """The (event, payload) pairs received since the last call."""
        return [(each["name"], each["args"][0]) for each in self.client.get_received()]

    def finish(self, speed=1000):
        """Play to the end. Returns the neurons that flipped and the settled message."""
        self.do("play", speed=speed)
        flips = []
        for _ in range(10_000):
            tick(self.app)
            for event, payload in self.heard():
                if event == "flips":
                    flips += payload["neurons"]
                elif event == "settled":
                    return flips, payload
        raise AssertionError("The run never settled")


def embedded(response):
    """What a page tells its script."""
    return json.loads(re.search(r'id="page-data">(.*?)</script>', response.text)[1])


def recipe_of(snapshot):
    fields = {name: snapshot[name] for name in ("setup", "edits", "seq")}
    return {**fields, "time": snapshot["furthest_time"]}
