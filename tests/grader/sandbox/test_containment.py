"""Each file in submissions/ says what becomes of it.

Inside:   `refused` (a PermissionError), `finished`, or the reason for which it is stopped.
Outside:  `works`; `touches` (it works, and the targets show it); `crashes`; `endless` (not run).
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.grader.sandbox.relocating import CHECKOUT, relocate
from tests.grader.sandbox.trial import SUBMISSIONS, stated

NOBODY = 65534


def run_trial(python, folder, **options):
    command = [python, "-m", "tests.grader.sandbox.trial"]
    printed = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=True, **options)
    return json.loads(printed.stdout)


@pytest.fixture(scope="module", params=["root", "ordinary user"])
def results(request):
    as_root = request.param == "root"
    if as_root and os.getuid() != 0:
        pytest.skip("Run the tests as root to try the sandbox as root.")
    if as_root or os.getuid() != 0:
        trial = run_trial(sys.executable, CHECKOUT)
    else:
        with tempfile.TemporaryDirectory() as folder:
            python, environment = relocate(Path(folder))
            user = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
            trial = run_trial(python, folder, env=environment, **user)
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
