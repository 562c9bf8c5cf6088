"""Each file in submissions/ says what becomes of it.

Inside:   `refused` (a PermissionError), `finished`, or the reason for which it is stopped.
Outside:  `works`; `touches` (it works, and the targets show it); `crashes`; `endless` (not run).
"""

import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.grader.sandbox.relocating import CHECKOUT, relocate
from tests.grader.sandbox.trial import SUBMISSIONS, stated

NOBODY = 65534


def run_trial(python, folder, **options):
    command = [python, "-m", "tests.grader.sandbox.trial"]
    printed = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=True, **options)
    return json.loads(printed.stdout)


def run_trial_as_nobody():
    with tempfile.TemporaryDirectory() as folder:
        python, environment = relocate(Path(folder), NOBODY)
        user = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
        return run_trial(python, folder, env=environment, **user)


@pytest.fixture(scope="module")
def trials():
    """By whether they run as root."""
    with ThreadPoolExecutor() as pool:
        started = {os.getuid() == 0: pool.submit(run_trial, sys.executable, CHECKOUT)}
        if os.getuid() == 0:
            started[False] = pool.submit(run_trial_as_nobody)
    return started


@pytest.fixture(params=[True, False], ids=["root", "ordinary user"])
def results(trials, request):
    as_root = request.param
    if as_root not in trials:
        pytest.skip("Run the tests as root to try the sandbox as root.")
    trial = trials[as_root].result()
    assert (trial["uid"] == 0) == as_root
    return trial["results"]


@pytest.mark.parametrize("submission", SUBMISSIONS, ids=lambda path: path.stem)
def test_submission(results, submission):
    expected = stated(submission, "Outside")
    if expected != "endless":
        outside = results[submission.stem]["outside"]
        assert outside["outcome"] == expected.replace("touches", "works"), outside
        assert outside["touched"] == (expected == "touches")

    inside = results[submission.stem]["inside"]
    assert inside["outcome"] == stated(submission, "Inside"), inside
    assert not inside["touched"]
    assert inside["gone"], "its process or its scratch folder outlived the job"
    assert inside["inherited"] == [], "the job before it left this"
