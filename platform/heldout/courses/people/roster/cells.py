"""What a roster's cells say, less what spreadsheets and registrars' systems wrap them in."""

import re
import unicodedata
from collections.abc import Iterator

from grader.outcomes import InputError
from grader.wording import listing, quote
from heldout.courses.models import Enrolment
from heldout.courses.people.identifying import DETAILS, LABELS, Details

LONGEST = {name: getattr(Enrolment._meta.get_field(name), "max_length", 0) for name in DETAILS}

_UNSEEN = re.compile(r"[\x00-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")
_KEPT_AS_TEXT = re.compile(r"""="(.*)"|'([\d=+@-].*)""")
_GAP = re.compile(r"NA|[Nn]/[Aa]|#N/A|[Nn]a[Nn]|NULL|null|None|<NA>|[-–—?.]+")
_ROUNDED = re.compile(r"\d[.,]\d+[Ee][+-]?\d+|\dE\+\d+")
_AS_NUMBER = re.compile(r"(\d+)[.,]00?")
_ADDRESS = re.compile(r"[^\s<>,;:()]+@[^\s<>,;:()]+")
_LEFT = re.compile(
    r"drop|withdr|cancel|inactiv|suspend|delet|remov|unenrol|(de|un)-?register"
    r"|(?<!from )(?<!from the )wait|\bnot (enrol|regist|curr|activ)|^(d|dd|dw|w|wd|wl|no|n|false)$",
    re.IGNORECASE,
)
_PRESENT = re.compile(
    r"enrol|regist|activ|current|audit|invited|added|^(e|r|re|rw|yes|y|true|)$", re.IGNORECASE
)
_STAFF = re.compile(r"teach|instructor|assistant|\bta\b|grader|observer|designer|manager", re.I)


def tidy(cell: str) -> str:
    text = _UNSEEN.sub("", " ".join(unicodedata.normalize("NFC", cell).split())).strip()
    if wrapped := _KEPT_AS_TEXT.fullmatch(text):
        return wrapped[1] or wrapped[2] or ""
    return text


def name_in(row: dict[str, str]) -> str:
    """As "Last, First" where the halves are known, so that lists sort as a registrar's do."""
    halves = (row.get("last_name"), row.get("first_name"))
    return row.get("name") or ", ".join(filter(None, halves))


def details_in(row: dict[str, str]) -> Details:
    values = {name: "" if _GAP.fullmatch(text := row.get(name, "")) else text for name in DETAILS}
    values["name"] = name_in(row)
    for name, text in values.items():
        if len(text) > LONGEST[name]:
            raise InputError(f"Its {LABELS[name]} is longer than {LONGEST[name]} characters.")
    for name in ("student_id", "login", "canvas_id"):
        values[name] = _identifier(values[name], LABELS[name])
    if email := values["email"]:
        if len(addresses := _ADDRESS.findall(email)) != 1:
            raise InputError(
                f"{quote(email)} is not one email address. Mend it, or empty the cell."
            )
        values["email"] = addresses[0]
    return Details(**values)


def has_left(row: dict[str, str]) -> bool:
    dropped = row.get("dropped", "")
    is_ticked = dropped.lower() not in ("", "no", "n", "false", "0") and not _GAP.fullmatch(dropped)
    return is_ticked or bool(_LEFT.search(row.get("status", "")))


def status_notes(statuses: set[str]) -> Iterator[str]:
    """Registrars have many words, so the instructor sees how each was taken."""
    if left := sorted(filter(_LEFT.search, statuses)):
        yield f"Taken as dropped: {listing(left)}."
    if unknown := sorted(each for each in statuses - set(left) if not _PRESENT.search(each)):
        yield f"Taken as enrolled, since these statuses are unknown: {listing(unknown)}."


def is_staff(row: dict[str, str]) -> bool:
    return bool(_STAFF.search(row.get("role", "")))


def _identifier(text: str, label: str) -> str:
    if _ROUNDED.fullmatch(text):
        raise InputError(
            f"A spreadsheet has rounded its {label} to {quote(text)}. "
            "Export the roster again, and upload it without opening it."
        )
    return whole[1] if (whole := _AS_NUMBER.fullmatch(text)) else text
