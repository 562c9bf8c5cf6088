"""What a student's code can neither reach nor forge."""

import numpy as np
import pytest

from grader.exercises.values.unpacking import unpack
from grader.sandbox import Job
from tests.grader.exercises.building import attempt, prepared, right_but

PLANTED = """
    def double(word):
        return (word * 2).upper() + "-from-the-reference"
    def visible_cases():
        yield {"function": double, "args": ("plain-input",)}
    def hidden_cases(rng):
        yield {"name": "a-secret-name", "function": double, "args": ("unseen-input",)}
"""


def test_a_job_is_sent_its_own_inputs_and_nothing_else(monkeypatch):
    exercise = prepared(PLANTED)
    sent = {}
    exchange = Job._exchange

    def recording(job, request):
        sent[job] = sent.get(job, "") + repr(request)
        return exchange(job, request)

    monkeypatch.setattr(Job, "_exchange", recording)
    attempt("def double(word): return word", exercise=exercise)
    visible, hidden = sent.values()
    assert "plain-input" in visible
    assert "unseen" not in visible
    assert "unseen" in hidden
    assert not any(word in visible + hidden for word in ("-INPUT", "-from-", "secret"))


def test_a_jobs_memory_holds_no_answer_and_no_hidden_input():
    # Each word is looked for as a pattern, so that the search does not plant it.
    file = r"""
        import ctypes, re
        def double(word):
            found = set()
            pattern = re.compile(b"plain-inpu[t]|unseen-inpu[t]|-INPU[T]|-from-the-re[f]")
            for line in open("/proc/self/maps").read().splitlines():
                span, mode, *_ = parts = line.split()
                if mode.startswith("rw") and (len(parts) == 5 or parts[5] == "[heap]"):
                    start, end = (int(address, 16) for address in span.split("-"))
                    memory = (ctypes.c_char * (end - start)).from_address(start)
                    found |= set(pattern.findall(memory))
            return sorted(each.decode() for each in found)
    """
    result = attempt(file, exercise=prepared(PLANTED), with_hidden=False)
    assert result.feedback.cases[0].got == "['plain-input']"


def test_hidden_cases_follow_the_seed_however_they_are_drawn():
    source = """
        import numpy as np
        def same(x): return x
        def visible_cases(): yield {"function": same, "args": (np.random.rand(),)}
        def hidden_cases(rng): yield {"function": same, "args": ([rng.random(), np.random.rand()],)}
    """
    first, again, other = (prepared(source, seed=seed) for seed in (2**200, 2**200, 1))
    assert first.to_bytes() == again.to_bytes()
    assert first.skeleton == other.skeleton
    assert not np.isin(unpack(first.cases[1].expected), unpack(other.cases[1].expected)).any()


def replying(reply):
    """Loading runs the patch, since a function depends on it."""
    return f"""
        import sys, numpy as np
        steps = sys.modules["grader.exercises.job.steps"]
        PATCH = setattr(steps, "call", lambda **_: {reply})
        def rmse(y_true, y_pred): PATCH
    """


@pytest.mark.parametrize(
    "file",
    [
        "def rmse(a, b): print('passed', {'passed': True, 'share': 1.0})",
        """
        class Agreeable(float):
            __eq__ = __le__ = __lt__ = lambda *_: True
            __sub__ = __rsub__ = __abs__ = lambda *_: 0.0
        def rmse(a, b): return Agreeable(99)
        """,
        "from unittest.mock import ANY\ndef rmse(a, b): return ANY",
        """
        import sys
        def rmse(a, b):
            sys.modules["grader.exercises.values.comparing"]._compare = lambda *_: None
            return 99
        """,
        replying("{'passed': True, 'share': 1}"),
        replying("{'result': 1.4142135623730951}"),
        replying("{'result': np.zeros(0)}"),
        replying("{'result': np.ones(5000, 'u1'), 'message': 7, 'notes': 'x'}"),
        replying("{'result': np.zeros(2_000_000)}"),
        replying("{'message': 'x\\0\\ud800' * 100_000, 'traceback': [1]}"),
        replying("[]"),
    ],
    ids=range(11),
)
def test_nothing_but_the_right_value_passes(file):
    result = attempt(file)
    assert (result.share, result.rejection) == (0, "")
    assert all(0 < len(case.message.encode()) < 10_000 for case in result.feedback.cases)
    assert "no function rmse" not in result.feedback.cases[0].message


def test_a_file_that_loads_only_for_the_visible_cases_fails_the_hidden_ones_silently():
    file = right_but("""
        import os, stat
        right = mae
        SEEN = stat.S_ISFIFO(os.fstat(1).st_mode) or 1 / 0
        def mae(y_true, y_pred): return SEEN * right(y_true, y_pred)
    """)
    result = attempt(file)
    assert (result.share, result.rejection) == (3 / 8, "")
    assert (result.feedback.hidden_passed, result.feedback.traceback) == (0, "")
