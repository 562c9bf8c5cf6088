"""One call of a custom metric, in a job of its own."""

import math
import threading
from dataclasses import dataclass
from pathlib import Path

from grader.custom.sheet import Sheet
from grader.metrics.metric import Array
from grader.outcomes import MetricFault
from grader.sandbox import Limits, Sandbox, SandboxError, Stop, Stopped
from grader.wording import megabytes

LIMITS = Limits(seconds=20)

_JOB = "grader.custom.job.calling"
_LONGEST_OBJECTION = 500
_LONGEST_FAULT = 10_000

_lock = threading.Lock()
_hidden: set[Path] = set()
# Never the sandbox of students' code. Its fork server starts with the first job.
_sandbox = Sandbox([_JOB])


@dataclass(frozen=True)
class Result:
    """All are empty where the metric returned NaN or infinity."""

    value: float | None = None
    objection: str = ""
    """The text of a ParticipantVisibleError."""
    fault: str = ""
    """What went wrong, an objection included. For the instructor alone."""
    stopped: bool = False
    """Whether the fault is that it passed a limit or crashed."""


def hide(folder: Path) -> None:
    """Keep metrics from reading this folder, even if it lies among the libraries."""
    global _sandbox
    with _lock:
        if folder not in _hidden:
            _hidden.add(folder)
            _sandbox.close()
            _sandbox = Sandbox([_JOB], sorted(_hidden))


def run_metric(source: str, sheet: Sheet, predictions: Array) -> Result:
    """Raises MetricFault if the sandbox fails, which neither code nor predictions can cause."""
    own_rows = predictions.take(sheet.rows, axis=0)
    try:
        with _sandbox.job(LIMITS) as job:
            reply = job.call(f"{_JOB}:call", source=source, sheet=sheet, predictions=own_rows)
    except Stopped as stopped:
        return Result(fault=_explain(stopped), stopped=True)
    except SandboxError as error:
        raise MetricFault(
            f"A custom metric runs only in the sandbox, which is not available. {error}"
        ) from error
    value = reply.get("value")
    return Result(
        value if isinstance(value, float) and math.isfinite(value) else None,
        str(reply.get("objection", ""))[:_LONGEST_OBJECTION],
        str(reply.get("fault", ""))[:_LONGEST_FAULT],
    )


def _explain(stopped: Stopped) -> str:
    match stopped.reason:
        case Stop.TIME:
            return (
                f"It passed the time limit of {LIMITS.seconds:g} s. Work on whole columns, not "
                "row by row."
            )
        case Stop.MEMORY:
            return f"It passed the memory limit of {megabytes(LIMITS.memory)}. Make smaller arrays."
        case Stop.OUTPUT | Stop.DISK:
            return "It printed or saved too much. A metric needs only to return its number."
        case Stop.CRASH:
            return f"It ended without a Python error: {stopped.detail}."
