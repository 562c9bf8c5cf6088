"""Read the texts that a job sends back. A user's code can make them anything."""

import re
from collections.abc import Mapping

LONGEST_MESSAGE = 2_000
LONGEST_TRACEBACK = 10_000
LONGEST_OUTPUT = 100_000
MOST_NOTES = 10

# Databases refuse NUL and surrogates, and a terminal would obey the other control characters.
_UNSAFE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")

Reply = Mapping[str, object]


class Fault(Exception):
    """An error that is the student's to mend."""

    def __init__(self, message: str, traceback: str = "") -> None:
        self.message, self.traceback = message, traceback


def safe_text(value: object, longest: int) -> str:
    if not isinstance(value, str):
        return ""
    text = value if len(value) <= longest else value[: longest - 1] + "…"
    return _UNSAFE.sub("", re.sub(r"\r\n?", "\n", text))


def read_notes(reply: Reply) -> tuple[str, ...]:
    notes = reply.get("notes")
    if not isinstance(notes, list):
        return ()
    return tuple(filter(None, (safe_text(note, LONGEST_MESSAGE) for note in notes[:MOST_NOTES])))


def raise_any_fault(reply: Reply) -> None:
    if message := safe_text(reply.get("message"), LONGEST_MESSAGE):
        raise Fault(message, safe_text(reply.get("traceback"), LONGEST_TRACEBACK))
