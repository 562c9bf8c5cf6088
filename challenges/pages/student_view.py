"""An instructor's look at the pages without their own links. It grants and removes no right."""

from django.http import HttpRequest

from challenges.models import Challenge

_KEY = "as_student"


def enter(request: HttpRequest, challenge: Challenge) -> None:
    request.session[_KEY] = challenge.pk


def is_on(request: HttpRequest) -> bool:
    return _KEY in request.session


def leave(request: HttpRequest) -> None:
    request.session.pop(_KEY, None)
