"""What a bundle's files are called, and which names and sizes it may hold."""

import re
from collections.abc import Collection, Iterable

from grader.outcomes import InputError
from grader.wording import megabytes, quote

MANIFEST = "challenge.toml"
DESCRIPTION = "description.md"
STARTER = "starter.py"
METRIC = "metric.py"
TRAIN, TEST, SOLUTION = "train.csv", "test.csv", "solution.csv"
KEYS = "split.csv"
ATTACHMENTS, BASELINES = "files/", "baselines/"

SIZE_LIMIT = 500_000_000
MAX_FILES = 1_000
_LONGEST_NAME = 255

# What git, editors and operating systems leave in a folder.
_CLUTTER = re.compile(
    r"(?i)(^|/)(\.(?!\.?(/|$))|~\$|(__MACOSX|__pycache__|thumbs\.db|desktop\.ini)(/|$))"
)
_UNSAFE = re.compile(r"(^|/)\.{0,2}(/|$)|^[A-Za-z]:|[\\\x00-\x1f\x7f\ud800-\udfff]")


def is_clutter(name: str) -> bool:
    return bool(_CLUTTER.search(name))


def check_names(names: Iterable[str]) -> None:
    """Each must stay inside its folder, and be a file of its own on any system."""
    seen: set[str] = set()
    for name in names:
        if _UNSAFE.search(name) or len(name.encode()) > _LONGEST_NAME:
            raise InputError(
                f"{quote(name)} is no safe name for a file inside the folder. "
                "Give it a short, plain name."
            )
        if name.casefold() in seen:
            raise InputError(f"Two files are called {quote(name)}. Rename or remove one.")
        seen.add(name.casefold())


def check_sizes(sizes: Collection[int]) -> None:
    if len(sizes) > MAX_FILES:
        raise too_many_files()
    if sum(sizes) > SIZE_LIMIT:
        raise InputError(
            f"The files are larger than the limit of {megabytes(SIZE_LIMIT)} in all, packed or "
            "unpacked. Leave out what is not needed."
        )


def too_many_files() -> InputError:
    return InputError(
        f"There are more than the limit of {MAX_FILES:,} files. Leave out what is not needed."
    )


def refuse_link(name: str) -> InputError:
    return InputError(f"{quote(name)} is a link or a special file. Put the file itself there.")
