"""Faults of the database, the disk or the file store. They pass, and are no request's or job's."""

import errno
import logging
import time
from http import HTTPStatus

from django.db import InterfaceError, OperationalError, connection
from django.http import HttpRequest, HttpResponse, JsonResponse

logger = logging.getLogger(__name__)

_CHECK_SECONDS = 2
_FULL = (errno.ENOSPC, errno.EDQUOT)


def is_outage(error: BaseException) -> bool:
    if isinstance(error, OperationalError | InterfaceError):
        return True
    if isinstance(error, OSError):
        return error.errno in _FULL
    # By name, since only a server installs botocore.
    kinds = {f"{kind.__module__}.{kind.__name__}" for kind in type(error).__mro__}
    if "botocore.exceptions.ClientError" in kinds:
        status = vars(error)["response"].get("ResponseMetadata", {}).get("HTTPStatusCode", 0)
        return bool(status >= HTTPStatus.INTERNAL_SERVER_ERROR)
    return bool(
        kinds & {"botocore.exceptions.ConnectionError", "botocore.exceptions.HTTPClientError"}
    )


def release_connection() -> None:
    """Back to its pool, or away if it is broken."""
    if not connection.in_atomic_block:
        connection.close_if_unusable_or_obsolete()


def drop_dead_connections() -> None:
    """For ever. Left to itself after a restart of PostgreSQL, a pool finds them one by one with
    a growing pause between, while requests time out."""
    while pool := getattr(connection, "pool", None):
        if not pool.closed:
            pool.check()
        time.sleep(_CHECK_SECONDS)


def unavailable(request: HttpRequest, error: Exception) -> HttpResponse:
    """Without the site's own page, which needs the database."""
    logger.error("Could not answer a request: %s", error)  # Django's next line has its address
    detail = "The site cannot reach or write its data just now. Try again in a moment."
    if request.path_info.startswith("/api/"):
        return JsonResponse({"detail": detail}, status=HTTPStatus.SERVICE_UNAVAILABLE)
    return HttpResponse(detail, "text/plain", status=HTTPStatus.SERVICE_UNAVAILABLE)
