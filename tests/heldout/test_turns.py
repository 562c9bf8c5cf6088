import threading
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import pytest

from heldout.turns import taking_turns

POLL = {"REQUEST_METHOD": "GET", "HTTP_HX_REQUEST": "true"}
UPLOAD = {"REQUEST_METHOD": "POST", "HTTP_HX_REQUEST": "true"}


class Gate:
    """Holds whoever reads it."""

    def __init__(self):
        self.reached, self.opened = threading.Event(), threading.Event()

    def read(self, size):
        self.reached.set()
        assert self.opened.wait(20)
        return b""


def site(environ, start_response):
    environ["wsgi.input"].read(1)
    environ.get("work", BytesIO()).read(1)
    return [b"answered"]


@pytest.mark.parametrize(
    ("first", "held_by", "second", "gets_past"),
    [
        (UPLOAD, "work", UPLOAD, False),
        (POLL, "work", POLL, False),
        (UPLOAD, "wsgi.input", UPLOAD, True),
        (POLL, "work", UPLOAD, True),
        (UPLOAD, "work", POLL, True),
    ],
)
def test_a_request_waits_only_for_work_in_its_own_line(first, held_by, second, gets_past):
    application, gate = taking_turns(site, at_once=1), Gate()
    with ThreadPoolExecutor() as pool:
        pool.submit(application, first | {"wsgi.input": BytesIO(), held_by: gate}, None)
        assert gate.reached.wait(20)
        answer = pool.submit(application, second | {"wsgi.input": BytesIO()}, None)
        if gets_past:
            answer.result(20)
        else:
            with pytest.raises(TimeoutError):
                answer.result(0.1)
        gate.opened.set()
    assert answer.result() == [b"answered"]
