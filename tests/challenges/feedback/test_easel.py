import threading
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from types import SimpleNamespace

import pytest

from challenges.feedback.easel import Easel
from challenges.refusals import OverLimit
from heldout.turns import taking_turns

REQUEST = SimpleNamespace(META={})


def test_the_picture_unused_for_longest_makes_room():
    easel, drawn = Easel(kept_bytes=25, most_waiting=1), []
    for key in "abacab":
        easel.drawn(REQUEST, key, lambda key=key: drawn.append(key) or bytes(10))
    assert drawn == ["a", "b", "c", "b"]


def test_a_failed_drawing_gives_its_place_back():
    easel = Easel(kept_bytes=25, most_waiting=1)
    with pytest.raises(ZeroDivisionError):
        easel.drawn(REQUEST, "a", lambda: 1 / 0)
    assert easel.drawn(REQUEST, "a", lambda: b"a") == b"a"


def test_a_full_line_turns_drawings_away_and_holds_up_nothing_else():
    easel, began, may_end = Easel(100, most_waiting=1), threading.Event(), threading.Event()

    def slowly():
        began.set()
        assert may_end.wait(20)
        return b"slow"

    def site(environ, start_response):
        draw = slowly if environ["key"] == "slow" else lambda: b"quick"
        return [easel.drawn(SimpleNamespace(META=environ), environ["key"], draw)]

    application = taking_turns(site, at_once=1)
    with ThreadPoolExecutor() as pool:

        def ask(key):
            environ = {"REQUEST_METHOD": "GET", "wsgi.input": BytesIO(), "key": key}
            return pool.submit(application, environ, None)

        ask("kept").result(20)
        slow = ask("slow")
        assert began.wait(20)
        assert ask("kept").result(10) == [b"quick"]
        with pytest.raises(OverLimit):
            ask("new").result(10)
        may_end.set()
        assert (slow.result(20), ask("new").result(20)) == ([b"slow"], [b"quick"])
