"""For a service that the site can do without: after a fault, it is left alone for a while."""

import logging
import time
from collections.abc import Callable

logger = logging.getLogger(__name__)

REST_SECONDS = 5


class Breaker:
    def __init__(self, service: str, *faults: type[Exception]) -> None:
        self._service, self._faults = service, faults
        self._rests_until = 0.0

    def call[T](self, use: Callable[[], T], otherwise: Callable[[], T]) -> T:
        if time.monotonic() >= self._rests_until:
            try:
                return use()
            except self._faults as fault:
                self._rests_until = time.monotonic() + REST_SECONDS
                logger.warning("Doing without %s for now: %s", self._service, fault)
        return otherwise()
