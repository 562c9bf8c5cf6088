import json
import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

import pytest

from grader.sandbox import Limits, SandboxError
from tests.grader.sandbox.relocating import CHECKOUT
from tests.grader.sandbox.trial import RUNNING, eventually

RUN, WHERE = f"{RUNNING}:run", f"{RUNNING}:whereabouts"

SITE = f"""
import json
from grader.sandbox import Limits, Sandbox
with Sandbox(["{RUNNING}"]).job(Limits()) as job:
    job.call("{RUN}", source="open('rows', 'w').close()")
    print(json.dumps(job.call("{WHERE}")), flush=True)
    job.call("{RUN}", source="import time; time.sleep(60)")
"""


def is_dead(pid):
    """An orphan stays a zombie in a container whose first process reaps nothing."""
    try:
        return "zombie" in Path(f"/proc/{pid}/status").read_text()
    except FileNotFoundError, ProcessLookupError:
        return True


def children(pid):
    parents = {}
    for status in Path("/proc").glob("[0-9]*/status"):
        with suppress(OSError):
            parents[int(status.parent.name)] = status.read_text()
    return [child for child, text in parents.items() if f"PPid:\t{pid}\n" in text]


def test_a_killed_server_is_the_sites_fault_and_is_replaced(new_sandbox):
    sandbox = new_sandbox()
    with sandbox.job(Limits()) as job:
        first = job.call(WHERE)
        job.call(RUN, source="open('rows', 'w').close()")
        threading.Timer(0.1, os.kill, [first["server"], signal.SIGKILL]).start()
        with pytest.raises(SandboxError):
            job.call(RUN, source="import time; time.sleep(60)")
    assert eventually(lambda: is_dead(first["pid"]) and is_dead(first["server"]))

    with sandbox.job(Limits()) as job:
        assert job.call(WHERE)["server"] != first["server"]
    assert eventually(lambda: not Path(first["scratch"]).parent.exists())


def test_a_new_server_leaves_a_live_ones_folders_alone(job, new_sandbox):
    scratch = Path(job.call(WHERE)["scratch"])
    assert new_sandbox().problem() is None
    assert scratch.exists()


def test_nothing_outlives_a_killed_site():
    with subprocess.Popen(
        [sys.executable, "-c", SITE], cwd=CHECKOUT, stdout=subprocess.PIPE
    ) as site:
        place = json.loads(site.stdout.readline())
        started = [place["server"], *children(place["server"])]
        site.kill()
    assert place["pid"] in started
    assert eventually(lambda: all(map(is_dead, started)))
    assert not Path(place["scratch"]).parent.exists()


def test_closing_leaves_no_process_folder_or_descriptor(new_sandbox):
    before = set(Path("/proc/self/fd").iterdir())
    sandbox = new_sandbox()
    with sandbox.job(Limits()) as job:
        place = job.call(WHERE)
    sandbox.close()
    assert is_dead(place["server"])
    assert not Path(place["scratch"]).parent.exists()
    assert set(Path("/proc/self/fd").iterdir()) <= before


def test_closing_ends_a_server_that_misses_the_signal(new_sandbox, tmp_path, monkeypatch):
    (tmp_path / "deaf.py").write_text("import signal as s; s.signal(s.SIGTERM, s.SIG_IGN)")
    monkeypatch.syspath_prepend(tmp_path)
    sandbox = new_sandbox("deaf")
    with sandbox.job(Limits()) as job:
        server = job.call(WHERE)["server"]
    closing = threading.Thread(target=sandbox.close)
    closing.start()
    closing.join(10)
    if stuck := closing.is_alive():
        os.kill(server, signal.SIGKILL)
    assert not stuck


def test_a_jobs_data_never_enters_the_servers_memory(job):
    job.call(RUN, source="print(rows); open(rows, 'w'); reply = {'r': rows}", rows="planted-rows")
    place = job.call(WHERE)
    assert holds(place["pid"], b"planted-rows")
    assert not holds(place["server"], b"planted-rows")


def holds(pid, needle):
    with Path(f"/proc/{pid}/mem").open("rb", buffering=0) as memory:
        for line in Path(f"/proc/{pid}/maps").read_text().splitlines():
            span, mode, *_ = line.split()
            start, end = (int(address, 16) for address in span.split("-"))
            if mode.startswith("rw") and needle in os.pread(memory.fileno(), end - start, start):
                return True
    return False
