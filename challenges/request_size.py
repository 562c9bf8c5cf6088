"""Refusing an oversized request before its body is read."""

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


def check_length(request: HttpRequest) -> None:
    declared = request.META.get("CONTENT_LENGTH", "")
    if not declared and "HTTP_TRANSFER_ENCODING" in request.META:
        raise LengthRequired("Send the request with a Content-Length, and not in chunks.")
    length = int(declared) if declared.isdecimal() else 0
    if length <= _ORDINARY_REQUEST:
        return
    slug = request.resolver_match.kwargs.get("slug") if request.resolver_match else None
    if challenge := Challenge.objects.filter(slug=slug).first():
        limit = largest_upload(challenge)
    else:
        limit = _THREE_TABLES if may_teach(request.user) else _ORDINARY_REQUEST
    if length > limit + _FORM_OVERHEAD:
        raise TooLarge(f"That is more than the limit of {megabytes(limit)}. Send a smaller file.")
