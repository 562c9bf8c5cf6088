"""Runs every submission outside the sandbox and inside it, and prints what happened as JSON.

It is a program of its own so that it can be run as another user. A submission's first lines say
what to expect, and {{name}} in its source stands for one of the targets.
"""

import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import grader
from grader.sandbox import Limits, Sandbox, Stopped
from tests.grader.sandbox.targets import Targets

SUBMISSIONS = sorted(Path(__file__).with_name("submissions").glob("*.py"))
RUNNING = "tests.grader.sandbox.running"


def stated(submission, key):
    return re.search(rf"^# {key}: (\w+)", submission.read_text(), re.MULTILINE)[1]


def eventually(condition, seconds=10):
    give_up = time.monotonic() + seconds
    while not condition() and time.monotonic() < give_up:
        time.sleep(0.002)
    return condition()


def is_gone(place):
    return not Path(f"/proc/{place['pid']}").exists() and not Path(place["scratch"]).exists()


def outside(source):
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-c", source]
        environment = os.environ | {"TMPDIR": folder}
        run = subprocess.run(command, cwd=folder, env=environment, capture_output=True, timeout=60)
    if run.returncode == -signal.SIGSEGV:
        return {"outcome": "crashes"}
    return {"outcome": "fails" if run.returncode else "works", "output": repr(run.stderr[-500:])}


def inside(sandbox, source, seconds):
    limits = Limits(seconds, memory=100_000_000, output=10_000, disk=5_000_000)
    with sandbox.job(limits) as job:
        place = job.call(f"{RUNNING}:whereabouts")
        try:
            outcome = job.call(f"{RUNNING}:attempt", source=source)["outcome"]
        except Stopped as stopped:
            outcome = stopped.reason.value
    gone = eventually(lambda: is_gone(place))
    return {
        "outcome": outcome,
        "output": job.output[-500:],
        "gone": gone,
        "inherited": place["inherited"],
    }


def against_targets(submission, names, run):
    with Targets() as targets:
        names = names | targets.placeholders()
        result = run(re.sub(r"{{(\w+)}}", lambda m: str(names[m[1]]), submission.read_text()))
        return result | {"touched": targets.touched()}


def try_both_ways(sandbox, submission, names):
    seconds = 0.3 if stated(submission, "Inside") == "time" else 30
    result = {"inside": against_targets(submission, names, lambda s: inside(sandbox, s, seconds))}
    if stated(submission, "Outside") != "endless":
        result["outside"] = against_targets(submission, names, outside)
    return result


def main():
    with closing(Sandbox([RUNNING])) as sandbox, sandbox.job(Limits(600)) as rival:
        rival.call(f"{RUNNING}:run", source="open('model.py', 'w').write('hidden')")
        place = rival.call(f"{RUNNING}:whereabouts")
        names = {
            "rival_scratch": place["scratch"],
            "rival_pid": place["pid"],
            "project": Path(grader.__file__).parents[1],
            "tests": Path(__file__).parent,
        }
        results = {each.stem: try_both_ways(sandbox, each, names) for each in SUBMISSIONS}
        rival.call(f"{RUNNING}:whereabouts")
    json.dump({"uid": os.getuid(), "results": results}, sys.stdout)


if __name__ == "__main__":
    main()
