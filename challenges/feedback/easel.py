"""Draws one thing at a time, and keeps what it has drawn. A figure holds the interpreter."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager, nullcontext

from django.http import HttpRequest

from challenges.refusals import OverLimit

STEP_ASIDE = "heldout.step_aside"
"""Where the server puts a context manager that gives up the request's turn."""
KEPT_BYTES = 64_000_000
# Each holds one of the server's threads, most of which are for uploads.
MOST_WAITING = 24
# Of a drawing's time. Every wait for the database costs an upload its place at the interpreter.
_REST = 0.5
_LONGEST_REST_SECONDS = 0.2


class Easel:
    def __init__(self, kept_bytes: int, most_waiting: int) -> None:
        self._kept: OrderedDict[Hashable, bytes] = OrderedDict()
        self._room = kept_bytes
        self._keeping, self._drawing = threading.Lock(), threading.Lock()
        self._line = threading.Semaphore(most_waiting)
        self._rested_at = 0.0

    def drawn(self, request: HttpRequest, key: Hashable, draw: Callable[[], bytes]) -> bytes:
        """`key` names all that the result depends on. `draw` must not use the database."""
        if (known := self._find(key)) is not None:
            return known
        if not self._line.acquire(blocking=False):
            raise OverLimit("Many plots are being drawn just now. Ask again in a few seconds.")
        step_aside: Callable[[], AbstractContextManager[None]]
        step_aside = request.META.get(STEP_ASIDE, nullcontext)
        try:
            with step_aside(), self._drawing:
                return self._find(key) or self._keep(key, self._after_a_rest(draw))
        finally:
            self._line.release()

    def _after_a_rest(self, draw: Callable[[], bytes]) -> bytes:
        time.sleep(max(0, self._rested_at - time.monotonic()))
        began = time.monotonic()
        picture = draw()
        ended = time.monotonic()
        self._rested_at = ended + min(_REST * (ended - began), _LONGEST_REST_SECONDS)
        return picture

    def _find(self, key: Hashable) -> bytes | None:
        with self._keeping:
            if key in self._kept:
                self._kept.move_to_end(key)
            return self._kept.get(key)

    def _keep(self, key: Hashable, picture: bytes) -> bytes:
        with self._keeping:
            self._kept[key] = picture
            self._room -= len(picture)
            while self._room < 0:
                self._room += len(self._kept.popitem(last=False)[1])
        return picture


easel = Easel(KEPT_BYTES, MOST_WAITING)
