"""Call a file's functions on cases, in as few jobs as their faults allow."""

import time
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from grader.exercises.exercise import Case
from grader.sandbox import Job, Limits, Sandbox, Stop, Stopped
from grader.usercode.replies import (
    LONGEST_OUTPUT,
    Fault,
    Reply,
    raise_any_fault,
    read_notes,
    safe_text,
)
from grader.usercode.stops import explain_stop

_STEPS = "grader.exercises.job.steps"
PRELOAD = (_STEPS, "grader.exercises.job.collecting", "grader.exercises.job.warmup")

_ADVICE = {
    Stop.TIME: "Look for a loop that never ends.",
    Stop.MEMORY: "Look for an array or a list that grows too large.",
    Stop.OUTPUT: "Print less.",
    Stop.DISK: "A function needs to save nothing.",
    Stop.CRASH: "",
}


@dataclass(frozen=True)
class Program:
    """What a job loads. Nothing else but each case's function and arguments enters it."""

    file: bytes
    filename: str
    functions: tuple[str, ...]
    files: Mapping[str, bytes]
    forbidden: tuple[str, ...] = ()
    is_reference: bool = False
    seed: int = 0
    """For the randomness that the code leaves unseeded."""
    quiet: bool = False


class Forbidden(Fault):
    """The code called what the exercise rules out."""


Judge = Callable[[Case, bytes | Fault], None]
"""Gets each case once, with its packed result or its fault."""


class Run:
    """All cases share `limits.seconds`. A case that ends its job costs the rest a new one."""

    def __init__(self, sandbox: Sandbox, program: Program, limits: Limits) -> None:
        self._sandbox, self._program, self._limits = sandbox, program, limits
        self._deadline: float | None = None
        self._slow: set[str] = set()
        """The functions that have run out of time."""
        self.output = ""
        self.notes: tuple[str, ...] = ()

    def call(self, cases: Sequence[Case], judge: Judge) -> None:
        """Raises Fault if the file cannot be loaded, and whatever `judge` raises."""
        waiting = deque(cases)
        self._use_job(waiting, judge)
        while waiting:
            if self._seconds_left() > 0:
                self._use_job(waiting, judge)
            else:
                judge(waiting.popleft(), Fault("The cases before it used up the time."))

    def _use_job(self, waiting: deque[Case], judge: Judge) -> None:
        with self._sandbox.job(self._limits) as job:
            is_first = self._deadline is None
            # The clock starts only now, since a first job may have waited for the fork server.
            self._deadline = self._deadline or time.monotonic() + self._limits.seconds
            try:
                if (fault := self._load(job)) is None:
                    self._call_until_stopped(job, waiting, judge)
                elif is_first:
                    raise fault
                else:
                    while waiting:
                        judge(waiting.popleft(), fault)
            finally:
                self.output = safe_text(self.output + job.output, LONGEST_OUTPUT)

    def _load(self, job: Job) -> Fault | None:
        job.allow(self._seconds_left())
        try:
            reply = job.call(f"{_STEPS}:load", program=self._program, room=self._limits.output // 2)
            self.notes = self.notes or read_notes(reply)
            raise_any_fault(reply)
        except Stopped as stopped:
            reason = stop_message(stopped.reason, self._limits)
            return Fault(f"The file could not be loaded. {reason}")
        except Fault as fault:
            return fault
        return None

    def _call_until_stopped(self, job: Job, waiting: deque[Case], judge: Judge) -> None:
        while waiting and self._seconds_left() > 0:
            case = waiting.popleft()
            job.allow(seconds := self._seconds_for(case, len(waiting)))
            try:
                reply = job.call(f"{_STEPS}:call", function=case.function, arguments=case.arguments)
            except Stopped as stopped:
                judge(case, self._stop_fault(stopped.reason, seconds))
                if stopped.reason is Stop.TIME:
                    self._hold_back(case.function, waiting)
                return
            judge(case, _read_result(reply))

    def _seconds_left(self) -> float:
        return (self._deadline or 0) - time.monotonic()

    def _seconds_for(self, case: Case, later: int) -> float:
        """Half of what is left. Once a function has hung, its other cases share alike."""
        return self._seconds_left() / (
            1 + (later if case.function in self._slow else min(later, 1))
        )

    def _hold_back(self, function: str, waiting: deque[Case]) -> None:
        """The other functions' cases go first."""
        self._slow.add(function)
        reordered = sorted(waiting, key=lambda case: case.function in self._slow)
        waiting.clear()
        waiting.extend(reordered)

    def _stop_fault(self, reason: Stop, seconds: float) -> Fault:
        if reason is not Stop.TIME:
            return Fault(stop_message(reason, self._limits))
        return Fault(
            f"It was stopped after {seconds:.2g} s, its share of the time limit of "
            f"{self._limits.seconds:g} s. {_ADVICE[reason]}"
        )


def stop_message(reason: Stop, limits: Limits) -> str:
    return f"{explain_stop(reason, limits)} {_ADVICE[reason]}".strip()


def _read_result(reply: Reply) -> bytes | Fault:
    try:
        raise_any_fault(reply)
    except Fault as fault:
        return (
            Forbidden(fault.message, fault.traceback) if reply.get("forbidden") is True else fault
        )
    if isinstance(packed := reply.get("result"), np.ndarray):
        return packed.tobytes()
    return Fault("The run gave no result. Leave the grader's own code as it is.")
