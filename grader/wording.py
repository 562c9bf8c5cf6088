"""The parts that messages are made of. Each is bounded, whatever a file holds."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice

from grader.outcomes import InputError

EXAMPLES = 3
_LISTED = 12
_LONGEST = 40


def shorten(text: str) -> str:
    shown = "".join(char if char.isprintable() else " " for char in text[:_LONGEST])
    return shown + "…" * (len(text) > _LONGEST)


def quote(text: str) -> str:
    return f'"{shorten(text)}"'


def listing(names: Iterable[str]) -> str:
    shown = [quote(name) for name in islice(names, _LISTED + 1)]
    return ", ".join(shown[:_LISTED]) + ", …" * (len(shown) > _LISTED)


def count(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def rough(number: float, digits: int = 4) -> str:
    """To so many significant digits, without an exponent where that fits."""
    return f"{float(f'{number:.{digits}g}'):,.12g}"


def megabytes(size: int) -> str:
    return f"{size / 1e6:.1f}".removesuffix(".0") + " MB"


@contextmanager
def blaming(file: str) -> Iterator[None]:
    """Say which of several files is at fault."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{file}: {error}") from error
