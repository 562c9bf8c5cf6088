"""Errors and warnings as a student should see them: their own lines, and no server paths."""

import re
import sys
import traceback
import warnings
from pathlib import Path

import grader
from grader.outcomes import InputError
from grader.usercode.job.sources import OWN_FILES

MOST_WARNINGS = 10
_LONGEST_SUMMARY = 400
_LONGEST_DETAIL = 3_000
_MOST_FRAMES = 20

# A search quotes the whole tracebacks of its failed fits.
_LIBRARY_FRAME = re.compile(r'^ *File "(?:/|<frozen).*\n(?: {4}.*\n)*', re.MULTILINE)
_FOLDERS = {*sys.path, sys.prefix, sys.base_prefix, str(Path(grader.__file__).parents[1])}
_SERVER_FOLDER = re.compile(
    "|".join(
        re.escape(f"{folder}/")
        for folder in sorted(_FOLDERS, key=len, reverse=True)
        if folder.startswith("/")
    )
)


def report(error: BaseException, hint: str = "") -> tuple[str, str]:
    """The message, with the hint where there is one, and the traceback."""
    if isinstance(error, InputError):
        return str(error), ""
    trace, headline = _own_traceback(error), summary(error)
    message = "\n".join(filter(None, [headline, hint]))
    return message, "" if trace == headline else trace


def summary(error: BaseException) -> str:
    """One line that names the error."""
    text = _detail(error)
    # What a search's fits failed with says more than that they did.
    if "fits failed" in text and (quoted := re.findall(r"^\w+Error: .*", text, re.MULTILINE)):
        return str(quoted[-1])[:_LONGEST_SUMMARY]
    name = type(error).__name__
    _, _, rest = text.partition(f"{name}:")
    first_line = rest.strip().partition("\n")[0]
    return f"{name}: {first_line}"[:_LONGEST_SUMMARY] if first_line else name


def show_warnings_once() -> None:
    """scikit-learn resets the record of warnings for each fit, so a search repeats them."""
    seen: set[str] = set()

    def show(message: Warning | str, category: type[Warning], *where: object) -> None:
        text = f"{category.__name__}: {_without_server(str(message)).strip()}"
        kind = re.sub(r"[-+.\de]*\d", "", text)
        if kind not in seen and len(seen) < MOST_WARNINGS:
            seen.add(kind)
            print(text[:_LONGEST_SUMMARY], file=sys.stderr)

    warnings.showwarning = show  # type: ignore[assignment]


def _own_traceback(error: BaseException) -> str:
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename in OWN_FILES]
    lines = traceback.format_list(frames[-_MOST_FRAMES:])
    heading = ["Traceback (most recent call last):\n"] if lines else []
    return "".join([*heading, *lines, _detail(error)[:_LONGEST_DETAIL]]).rstrip()


def _detail(error: BaseException) -> str:
    # Made from the traceback too, so that Python can suggest what a misspelt name meant.
    described = traceback.TracebackException.from_exception(error, lookup_lines=False)
    return _without_server("".join(described.format_exception_only()))


def _without_server(text: str) -> str:
    return _SERVER_FOLDER.sub("", _LIBRARY_FRAME.sub("", text))
