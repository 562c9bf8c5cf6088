"""Lets a few requests work at a time, while others wait for a slow client's upload or a plot."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from challenges.feedback.easel import STEP_ASIDE
from challenges.outages import release_connection


def taking_turns(site: WSGIApplication, at_once: int, polls_at_once: int = 1) -> WSGIApplication:
    """Polls have a line of their own. They are short and wait for nothing, so several at a time
    would only take the interpreter from each other, and from uploads and workers."""
    requests, polls = threading.Semaphore(at_once), threading.Semaphore(polls_at_once)

    def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        is_poll = environ["REQUEST_METHOD"] == "GET" and "HTTP_HX_REQUEST" in environ
        turns = polls if is_poll else requests
        environ["wsgi.input"] = _Body(environ["wsgi.input"], turns)
        environ[STEP_ASIDE] = partial(_stepping_aside, turns)
        with turns:
            response = site(environ, start_response)
            release_connection()  # Django would keep it until a download's last byte has left
        return response

    return application


@contextmanager
def _stepping_aside(turns: threading.Semaphore) -> Iterator[None]:
    # A pool has only as many connections as there are turns.
    release_connection()
    turns.release()
    try:
        yield
    finally:
        turns.acquire()


class _Body:
    """Gives up the request's turn for as long as a read waits."""

    def __init__(self, stream: IO[bytes], turns: threading.Semaphore) -> None:
        self._stream, self._turns = stream, turns

    def read(self, size: int) -> bytes:
        with _stepping_aside(self._turns):
            return self._stream.read(size)

    def readline(self, size: int) -> bytes:
        with _stepping_aside(self._turns):
            return self._stream.readline(size)
