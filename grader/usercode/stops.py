"""Why a job was stopped, in words."""

from grader.sandbox import Limits, Stop
from grader.wording import megabytes


def explain_stop(reason: Stop, limits: Limits) -> str:
    """What to do about a limit depends on the kind of work, and is the caller's to add."""
    match reason:
        case Stop.TIME:
            return f"The run passed the time limit of {limits.seconds:g} s."
        case Stop.MEMORY:
            return f"The run passed the memory limit of {_size(limits.memory)}."
        case Stop.OUTPUT:
            return f"The run printed more than the limit of {_size(limits.output)}."
        case Stop.DISK:
            return f"The run wrote more than the limit of {_size(limits.disk)} to files."
        case Stop.CRASH:
            return (
                "The run ended abruptly, without a Python error. Look for a call that ends the "
                "process, or a library that crashes."
            )


def _size(size: int) -> str:
    return megabytes(size) if size >= 1_000_000 else f"{size / 1000:g} kB"
