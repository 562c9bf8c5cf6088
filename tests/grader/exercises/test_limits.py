"""A case that hangs or ends its job costs that case."""

import time

import pytest

from tests.grader.exercises.building import RIGHT, attempt, right_but


def failing(when, how):
    return RIGHT.replace("    return np", f"    if {when}:\n        {how}\n    return np")


FAULTS = {
    "while True: pass": "its share of the time limit of 2 s",
    "import os; os._exit(0)": "ended abruptly",
    "import ctypes; ctypes.string_at(0)": "ended abruptly",
    "np.ones(10**10)": "memory limit of 2000 MB",
    "import os; os.write(1, b'x' * 10**6); os.close(1); np.ones(10**10)": "",
    "exit()": "Take out exit()",
}


@pytest.mark.parametrize("how", FAULTS)
def test_a_fault_in_a_visible_case_leaves_the_others(how):
    result = attempt(failing("len(y_true) == 2", how), seconds=2)
    assert result.failed == ("small",)
    assert FAULTS[how] in result.feedback.cases[0].message


@pytest.mark.parametrize("how", [*FAULTS, "print(y_true); raise ValueError(y_true)", "return len"])
def test_a_fault_in_a_hidden_case_changes_only_the_count(how):
    result = attempt(failing("len(y_true) == 50", how), seconds=2)
    assert result.failed == ("noise",)
    assert vars(result.feedback) == vars(attempt(RIGHT).feedback) | {"hidden_passed": 2}


def test_native_printing_in_hidden_cases_is_harmless():
    assert attempt(failing("len(y_true) > 9", "import os; os.write(1, b'x' * 10**6)")).share == 1


def test_a_function_that_always_hangs_leaves_the_others_within_the_limit():
    started = time.monotonic()
    result = attempt(failing("True", "while True: pass"), seconds=2)
    assert time.monotonic() - started < 2 * 2 + 1.5
    assert result.failed == ("small", "perfect", "noise", "noise (2)")


def test_a_slow_case_may_take_more_than_an_equal_share():
    assert (
        attempt(failing("len(y_true) == 2", "import time; time.sleep(1.2)"), seconds=3).share == 1
    )


def test_a_file_that_hangs_while_it_loads_is_rejected():
    file = right_but("import time\nN = time.sleep(60)\ndef mae(a, b): return N")
    assert "time limit of 0.5 s" in attempt(file, seconds=0.5).rejection
