"""Socket.IO's Redis queue, by which a message to a room reaches the tabs on other workers.

The library's own Redis manager needs every socket monkey-patched, makes each sender wait for
Redis, and does not make up for lost messages. This one talks to Redis off the loop.
"""

import itertools
import logging
from collections import deque
from collections.abc import Iterator
from typing import Any

import redis
import socketio
from redis.backoff import NoBackoff
from redis.retry import Retry

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp.server import event_loop
from hopfield_lab.webapp.sockets.engine import Rooms, hang_up

MOST_WAITING = 10_000
LARGEST_BATCH = 200
RETRY_SECONDS = 0.5
QUIET_SECONDS = 0.5
SETTLING_SECONDS = 1.5
"""Long enough for every worker to find Redis again."""
CATCH_UP = b"catch up"

log = logging.getLogger(__name__)


class RedisQueue(socketio.PubSubManager, Rooms):  # type: ignore[misc]
    name = "redis"

    def __init__(self, address: str) -> None:
        super().__init__()
        self._outbox: deque[bytes | str] = deque(maxlen=MOST_WAITING)
        self._sending = self._catching_up = self._is_lost = False
        try:
            self._redis = redis.Redis.from_url(
                address,
                socket_timeout=3,
                socket_connect_timeout=3,
                health_check_interval=5,
                retry=Retry(NoBackoff(), 0),  # a silent reconnection would hide lost messages
            )
            self._redis.ping()
        except (ValueError, TypeError):
            raise InputError("--redis must look like redis://:password@host:6379.") from None
        except redis.RedisError as error:
            raise InputError("Cannot use Redis: {cause}", cause=str(error)) from error

    def _publish(self, data: dict[str, Any]) -> None:
        # Only its own worker moves a tab between rooms, so this is about one that has left.
        if data["method"] != "leave_room":
            self._post(self.json.dumps(data))

    def _post(self, message: bytes | str) -> None:
        self._outbox.append(CATCH_UP if len(self._outbox) == MOST_WAITING else message)
        if not self._sending:
            self._sending = True
            event_loop.spawn(self._send_all)

    def _send_all(self) -> None:
        while self._outbox:
            pipeline = self._redis.pipeline(transaction=False)
            for _ in range(min(len(self._outbox), LARGEST_BATCH)):
                pipeline.publish(self.channel, self._outbox.popleft())
            try:
                event_loop.off_loop(pipeline.execute)
                self._report(None)
            except redis.RedisError as error:
                self._report(error)
                event_loop.sleep(RETRY_SECONDS)
                self._outbox.clear()
                self._outbox.append(CATCH_UP)
        self._sending = False

    def _listen(self) -> Iterator[bytes]:
        for attempt in itertools.count():
            subscription = self._redis.pubsub(ignore_subscribe_messages=True)
            try:
                event_loop.off_loop(subscription.subscribe, self.channel)
                if attempt:
                    self._post(CATCH_UP)
                while True:
                    for message in event_loop.off_loop(_next_messages, subscription):
                        if message != CATCH_UP:
                            yield message
                        elif not self._catching_up:
                            self._catching_up = True
                            event_loop.spawn(self._catch_up)
            except redis.RedisError as error:
                self._report(error)
                subscription.close()
                event_loop.sleep(RETRY_SECONDS)

    def _report(self, error: Exception | None) -> None:
        if error and not self._is_lost:
            # The text of a refusal quotes the message, which may hold a student's name.
            cause = type(error).__name__ if isinstance(error, redis.ResponseError) else error
            log.warning("Redis is lost, so news stays within this worker: %s", cause)
        if self._is_lost and not error:
            log.warning("Redis is back")
        self._is_lost = error is not None

    def _catch_up(self) -> None:
        """Messages were lost. A page that connects again reads its whole class afresh."""
        event_loop.sleep(SETTLING_SECONDS)
        self._catching_up = False
        for socket in self.sockets_in_shared_rooms():
            hang_up(socket)
            event_loop.sleep(0.002)


def _next_messages(subscription: Any) -> list[bytes]:
    """Wait a while for one message, and take any others that have come."""
    messages: list[bytes] = []
    while len(messages) < LARGEST_BATCH:
        if not (heard := subscription.get_message(timeout=0 if messages else QUIET_SECONDS)):
            break
        messages.append(heard["data"])
    return messages
