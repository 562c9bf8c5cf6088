import os
import platform
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from grader.sandbox import Limits, Stop, Stopped
from tests.grader.sandbox.trial import RUNNING, eventually, is_gone

RUN = f"{RUNNING}:run"


def stop_of(job, source):
    with pytest.raises(Stopped) as stopped:
        job.call(RUN, source=source)
    return stopped.value


def test_large_arguments_go_in_and_state_lasts_between_calls(job):
    rows = np.arange(2_000_000.0).reshape(-1, 2)
    job.call(RUN, source="doubled = 2 * rows", rows=rows)
    reply = job.call(RUN, source="reply = {'rows': doubled}")
    np.testing.assert_array_equal(reply["rows"], 2 * rows)


def test_output_is_complete_in_order_and_storable(job):
    source = r"""
import ctypes, os, sys
print("é", end="")
print("2", file=sys.stderr)
os.write(1, b"\0\xff")
ctypes.CDLL(None).printf(b"from C")
"""
    job.call(RUN, source=source)
    assert job.output == "é2\n\ufffd\ufffdfrom C"


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("import time; time.sleep(0.3)", Stop.TIME),
        ("print('x' * 600)", Stop.OUTPUT),
        ("import os; open(os.urandom(8).hex(), 'w').write('x' * 600)", Stop.DISK),
        ("globals().setdefault('kept', []).append(bytes(60_000_000))", Stop.MEMORY),
    ],
)
def test_limits_add_up_across_calls(light_sandbox, source, reason):
    seconds = 0.55 if reason is Stop.TIME else 60
    with light_sandbox.job(Limits(seconds, memory=100_000_000, output=1000, disk=1000)) as job:
        job.call(RUN, source=source)
        assert stop_of(job, source).reason is reason
        assert stop_of(job, "pass").reason is reason
        assert len(job.output) <= 1000


def test_busy_threads_get_the_time_of_one_core(job):
    source = """
import hashlib, threading, time
started, used, rows = time.monotonic(), time.process_time(), bytes(100_000)
def spin():
    while time.process_time() < used + 1:
        hashlib.sha256(rows)  # which lets other threads run
threads = [threading.Thread(target=spin) for _ in range(8)]
[thread.start() for thread in threads], [thread.join() for thread in threads]
time.sleep(0.06)  # on many cores, all that may fall between two inspections
reply = {"seconds": time.monotonic() - started}
"""
    assert job.call(RUN, source=source)["seconds"] > 0.8


@pytest.mark.parametrize(("limit", "allowed"), [(60, 0.2), (0.2, 60)])
def test_a_job_can_be_given_less_time_but_not_more(light_sandbox, limit, allowed):
    with light_sandbox.job(Limits(seconds=limit)) as job:
        job.allow(allowed)
        assert stop_of(job, "import time; time.sleep(10)").reason is Stop.TIME


def test_two_processes_wait_after_jobs_in_a_row(new_sandbox):
    sandbox = new_sandbox()
    assert sandbox.problem() is None
    with sandbox.jobs_in_a_row():
        for _ in range(2):
            with sandbox.job(Limits()) as job:
                folder = Path(job.call(f"{RUNNING}:whereabouts")["scratch"]).parent
        assert eventually(lambda: not any(folder.iterdir()))
    assert eventually(lambda: len(list(folder.iterdir())) == 2)


def test_the_next_jobs_process_rehearses_while_it_waits(new_sandbox, tmp_path, monkeypatch):
    (tmp_path / "actor.py").write_text("def rehearse(): open('rehearsed', 'w').close()")
    monkeypatch.syspath_prepend(tmp_path)
    sandbox = new_sandbox("actor")
    with sandbox.job(Limits()) as job:
        first = job.call(f"{RUNNING}:whereabouts")
    assert eventually(lambda: is_gone(first))
    assert eventually(lambda: any(Path(first["scratch"]).parent.glob("*/rehearsed")))
    with sandbox.job(Limits()) as job:
        assert job.call(f"{RUNNING}:whereabouts")["inherited"] == ["rehearsed"]


def test_threads_stand_still_between_calls(job):
    source = """
import os, threading, time
def tick(file=os.open("ticks", os.O_CREAT | os.O_WRONLY)):
    while os.write(file, b"."):
        time.sleep(0.001)
threading.Thread(target=tick).start()
"""
    ticks = Path(job.call(f"{RUNNING}:whereabouts")["scratch"], "ticks")
    job.call(RUN, source=source)
    time.sleep(0.05)
    paused_at = ticks.stat().st_size
    time.sleep(0.1)
    assert ticks.stat().st_size == paused_at
    job.call(RUN, source="time.sleep(0.1)")
    assert ticks.stat().st_size > paused_at


@pytest.mark.parametrize(
    ("source", "detail"),
    [
        ("raise SystemExit(3)", "it exited with code 3"),
        ("import os; os.abort()", "it was ended by a signal (Aborted)"),
        ("reply = {'rows': 'x' * 5_000_000}", "its reply was too large"),
        ("reply = ['not', 'a', 'dict']", "its reply could not be read"),
    ],
)
def test_a_crash_says_what_happened(job, source, detail):
    stopped = stop_of(job, source)
    assert (stopped.reason, stopped.detail) == (Stop.CRASH, detail)


def test_an_uncaught_exception_is_printed_without_the_sites_paths(job):
    assert stop_of(job, "1 / 0").reason is Stop.CRASH
    assert job.output == "ZeroDivisionError: division by zero\n"


def test_a_job_holds_only_its_own_pipes(light_sandbox, job):
    with light_sandbox.job(Limits()) as second:
        pid = second.call(f"{RUNNING}:whereabouts")["pid"]
        held = [str(each.readlink()) for each in Path(f"/proc/{pid}/fd").iterdir()]
    others = [each for each in held if not each.startswith(("/proc/", "/dev/null"))]
    assert [each.partition(":")[0] for each in others] == ["pipe"] * 4


def test_a_job_has_its_own_surroundings(new_sandbox, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "hidden")
    source = """
import os, sys, tempfile
reply = {
    "environment": dict(os.environ),
    "folders": [os.path.expanduser("~"), tempfile.gettempdir()],
    "random_hashes": sys.flags.hash_randomization,
}
"""
    with new_sandbox().job(Limits()) as job:
        reply, place = job.call(RUN, source=source), job.call(f"{RUNNING}:whereabouts")
        assert os.getpriority(os.PRIO_PROCESS, place["pid"]) == min(os.nice(0) + 5, 19)
    assert "DATABASE_URL" not in reply["environment"]
    assert reply["folders"] == [place["scratch"]] * 2
    assert not reply["random_hashes"]


def test_jobs_run_at_the_same_time_and_keep_apart(light_sandbox):
    def nap(number):
        source = "import time; span = [time.time(), time.sleep(0.5), time.time()]"
        with light_sandbox.job(Limits()) as job:
            job.call(RUN, source=source, number=number)
            return job.call(RUN, source="reply = {'number': number, 'span': span}")

    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(nap, range(4)))
    assert [reply["number"] for reply in replies] == [0, 1, 2, 3]
    assert max(r["span"][0] for r in replies) < min(r["span"][2] for r in replies)


@pytest.mark.skipif(platform.machine() != "x86_64", reason="It is x86 machine code.")
def test_32_bit_system_calls_do_not_slip_past_the_filter(job):
    # Number 20 is getpid to a 32-bit caller, and the permitted writev to a 64-bit one.
    source = """
import ctypes, mmap
page = mmap.mmap(-1, 4096, mmap.MAP_PRIVATE, mmap.PROT_READ | mmap.PROT_WRITE | mmap.PROT_EXEC)
page.write(bytes.fromhex("b814000000 cd80 c3"))  # mov eax, 20; int 0x80; ret
assert ctypes.CFUNCTYPE(ctypes.c_int)(ctypes.addressof(ctypes.c_char.from_buffer(page)))() > 0
"""
    if subprocess.run([sys.executable, "-c", source], check=False).returncode:
        pytest.skip("This kernel has no 32-bit system calls.")
    assert "Bad system call" in stop_of(job, source).detail
