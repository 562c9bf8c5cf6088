import os
import sys
from contextlib import closing

import pytest

from grader.sandbox import Limits, Sandbox
from tests.grader.sandbox.trial import RUNNING


@pytest.fixture(scope="session", autouse=True)
def _needs_landlock():
    if sys.platform != "linux":
        pytest.skip("The sandbox needs Linux.")
    from grader.sandbox.confinement import landlock

    if not landlock.version() and not os.environ.get("CI"):
        pytest.skip("This kernel has no Landlock.")


@pytest.fixture(scope="session")
def light_sandbox():
    with closing(Sandbox([RUNNING])) as sandbox:
        yield sandbox


@pytest.fixture
def job(light_sandbox):
    with light_sandbox.job(Limits()) as job:
        yield job


@pytest.fixture
def new_sandbox():
    made = []

    def make(*preload, hidden=()):
        made.append(Sandbox([RUNNING, *preload], hidden))
        return made[-1]

    yield make
    for sandbox in made:
        sandbox.close()
