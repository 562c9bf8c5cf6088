"""`memory://`, except that an idle worker sleeps until a message comes, and does not poll."""

import threading
from typing import Any, cast

from kombu.transport import memory

_arrival = threading.Condition()


class Channel(memory.Channel):
    def _put(self, queue: str, message: Any, **options: Any) -> None:
        with _arrival:
            super()._put(queue, message, **options)
            _arrival.notify_all()

    def has_messages(self) -> bool:
        return any(map(self._size, self._active_queues))


class Transport(memory.Transport):
    Channel = Channel

    def drain_events(self, connection: Any, timeout: float | None = None) -> None:  # type: ignore[override]
        with _arrival:
            if not _arrival.wait_for(self._has_messages, timeout):
                raise TimeoutError
        super().drain_events(connection, timeout)

    def _has_messages(self) -> bool:
        return any(channel.has_messages() for channel in cast(list[Channel], self.channels))
