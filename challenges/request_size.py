"""Refusing an oversized request before its body is read."""

from collections.abc import Callable, Mapping
from typing import Any

from django.http import HttpRequest

from challenges.access import may_teach
from challenges.models import Challenge
from challenges.refusals import LengthRequired, TooLarge
from challenges.submitting import largest_upload
from grader.tables.table import TABLE_LIMIT
from grader.wording import megabytes

_ORDINARY_REQUEST = 10**6
_FORM_OVERHEAD = 2**14
_THREE_TABLES = 3 * TABLE_LIMIT + _ORDINARY_REQUEST


def _of_challenge(address: Mapping[str, Any]) -> int | None:
    challenge = Challenge.objects.filter(slug=address.get("slug")).first()
    return largest_upload(challenge) if challenge else None


# Each knows some addresses by their arguments. The apps above this one add their own.
UPLOAD_LIMITS: list[Callable[[Mapping[str, Any]], int | None]] = [_of_challenge]


def check_length(request: HttpRequest) -> None:
    declared = request.META.get("CONTENT_LENGTH", "")
    if not declared and "HTTP_TRANSFER_ENCODING" in request.META:
        raise LengthRequired("Send the request with a Content-Length, and not in chunks.")
    length = int(declared) if declared.isdecimal() else 0
    if length <= _ORDINARY_REQUEST:
        return
    address = request.resolver_match.kwargs if request.resolver_match else {}
    limit = next(filter(None, (find(address) for find in UPLOAD_LIMITS)), None)
    limit = limit or (_THREE_TABLES if may_teach(request.user) else _ORDINARY_REQUEST)
    if length > limit + _FORM_OVERHEAD:
        raise TooLarge(f"That is more than the limit of {megabytes(limit)}. Send a smaller file.")
