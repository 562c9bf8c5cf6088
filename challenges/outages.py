"""Faults of the database, the disk or the file store. They pass, and are no request's or job's."""

import errno
import logging
from http import HTTPStatus

from django.db import InterfaceError, OperationalError, connection
from django.http import HttpRequest, HttpResponse, JsonResponse

logger = logging.getLogger(__name__)

_FULL = (errno.ENOSPC, errno.EDQUOT)


def is_outage(error: BaseException) -> bool:
    if isinstance(error, OperationalError | InterfaceError):
        return True
    if isinstance(error, OSError):
        return error.errno in _FULL
    # By name, since only a server installs botocore.
    kinds = {f"{kind.__module__}.{kind.__name__}" for kind in type(error).__mro__}
    return bool(
        kinds & {"botocore.exceptions.ConnectionError", "botocore.exceptions.HTTPClientError"}
    )


def release_connection() -> None:
    """Back to its pool, or away if it is broken."""
    if not connection.in_atomic_block:
        connection.close_if_unusable_or_obsolete()


def unavailable(request: HttpRequest, error: Exception) -> HttpResponse:
    """Without the site's own page, which needs the database."""
    logger.error("Could not answer a %s to %s: %s", request.method, _route(request), error)
    detail = "The site cannot reach or write its data just now. Try again in a moment."
    if request.path_info.startswith("/api/"):
        return JsonResponse({"detail": detail}, status=HTTPStatus.SERVICE_UNAVAILABLE)
    return HttpResponse(detail, "text/plain", status=HTTPStatus.SERVICE_UNAVAILABLE)


def _route(request: HttpRequest) -> str:
    """Not the path, which may hold an invitation."""
    return request.resolver_match.route if request.resolver_match else "an unknown address"
