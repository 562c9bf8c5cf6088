"""Text files, the same whichever system saved them."""

import re
import unicodedata
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from contextlib import suppress

from grader.outcomes import InputError

_LONGEST_SLUG = 50


def read_text(raw: bytes, name: str) -> str:
    """Tried in turn, since formulas and code mislead a detector that expects prose."""
    utf16 = raw.startswith((BOM_UTF16_LE, BOM_UTF16_BE))
    for encoding in ["utf-16"] if utf16 else ["utf-8-sig", "cp1252"]:
        with suppress(UnicodeError):
            if "\0" not in (text := raw.decode(encoding)):
                return plain_lines(text)
    raise InputError(f"{name} cannot be read as text. Save it as UTF-8.")


def plain_lines(text: str) -> str:
    return re.sub(r"\r\n?", "\n", text)


def slug_of(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall("[a-z0-9]+", letters))[:_LONGEST_SLUG].rstrip("-")
